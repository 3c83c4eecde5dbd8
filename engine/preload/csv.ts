import { CsvError, parse } from 'csv-parse/sync';
import { unreadable } from './cause.ts';
import {
  bestOf,
  type Recognise,
  checkSales,
  findHeader,
  HEADER_WITHIN_ROWS,
  isBlank,
  type Row,
  type Table,
  tableOf,
} from './table.ts';

const SEPARATORS = [',', ';', '\t', '|', '，'];

function split(text: string, separator: string): { rows: Row[]; brokenRow?: number } {
  const rows: Row[] = [];
  try {
    parse(text, {
      delimiter: separator,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      on_record(cells, { records, empty_lines }): null {
        if (!cells.every(isBlank)) rows.push({ row: records + empty_lines, cells });
        checkSales(rows.length - HEADER_WITHIN_ROWS);
        return null;
      },
    });
    return { rows };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return { rows, brokenRow: Number(error.records) + Number(error.empty_lines) + 1 };
  }
}

/** The separator is the one that makes the best header, so commas in titles and prices cannot mislead. */
export function readCsv(original: string, recognise: Recognise): Table {
  const text = original.replace(/\r+\n?/g, '\n');
  const top = text.split('\n', 4 * HEADER_WITHIN_ROWS).join('\n');
  const headers = SEPARATORS.flatMap((separator) => {
    const header = findHeader(split(top, separator).rows, recognise);
    return header ? { ...header, separator } : [];
  });
  const separator = bestOf(headers)?.separator ?? ',';
  const { rows, brokenRow } = split(text, separator);
  if (brokenRow) throw unreadable('broken_quotes', { row: brokenRow });
  return { ...tableOf(rows, recognise), separator };
}
