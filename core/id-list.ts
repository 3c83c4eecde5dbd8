// A file of user ids, as the command and the console load it into an audience.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { CsvError, type Options, parse } from 'csv-parse/browser/esm/sync';
import { hasLostDigits, unguarded } from './sheet-codes.ts';
import { keyOf } from './sheet-columns.ts';
import type { SheetFaultArguments, SheetFaultCode } from './sheet-fault.ts';

export const MAX_LIST_BYTES = 200 * 2 ** 20;
const MAX_ID_LENGTH = 128;
/** Leaves room for a title. */
const HEADER_WITHIN_ROWS = 10;
/** In a file with a header. Without one a `|` is part of an id, as in `auth0|42`. */
const SEPARATORS = [',', ';', '\t', '|'];
/** Surest first: beside a `user_id`, a plain `id` numbers something else. */
const ID_HEADERS = [
  /^((user|buyer|customer|member)ids?|uid|(用户|买家|客户|会员)(id|编号))$/,
  /^(ids?|sub|openid|编号)$/,
];
/** These may be the ids only where the file has nothing else. */
const LONE_HEADERS =
  /^((user|buyer|customer|member)s?|username|e?mail(address)?|phone|mobile|用户名?|会员|账号|邮箱|手机号码?)$/;
const WORKBOOKS = ['PK\u0003\u0004', '\u00d0\u00cf\u0011\u00e0'];

export type IdList = {
  /** Each once, in the file's order. */
  ids: string[];
  repeats: number;
  /** That of the column which was read. Null if the file has ids from its first line. */
  header: string | null;
};

export type IdListOptions = { column?: string; encoding?: string };

/** The first thing that is wrong with a file. `row` is null for a fault of the whole. */
export class IdListFault extends Error {
  readonly row: number | null;
  readonly code: SheetFaultCode;
  readonly params: Record<string, unknown>;

  constructor(row: number | null, ...[code, params]: SheetFaultArguments) {
    super(code);
    this.row = row;
    this.code = code;
    this.params = params ?? {};
  }
}

function decode(bytes: Uint8Array, named: string): string {
  if (WORKBOOKS.includes(String.fromCharCode(...bytes.subarray(0, 4))))
    throw new IdListFault(null, 'not_a_text_list');
  const encoding = getBOMEncoding(bytes) ?? named;
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    throw error instanceof RangeError
      ? new IdListFault(null, 'unknown_encoding', { encoding })
      : new IdListFault(null, 'wrong_encoding', { encoding });
  }
}

/** Empty lines are kept, so that a row's place is its number. */
const split = (text: string, options: Options): string[][] =>
  parse(text, { trim: true, relax_quotes: true, relax_column_count: true, ...options });

/** The places in a row that may head the ids. */
function idColumns(cells: string[], column: string | undefined): number[] {
  const keys = cells.map(keyOf);
  const where = (matches: (key: string) => boolean): number[] =>
    keys.flatMap((key, at) => (matches(key) ? at : []));
  if (column !== undefined) return where((key) => key === keyOf(column));
  const patterns = cells.filter(Boolean).length === 1 ? [...ID_HEADERS, LONE_HEADERS] : ID_HEADERS;
  return (
    patterns.map((pattern) => where((key) => pattern.test(key))).find((places) => places.length > 0) ?? []
  );
}

type Header = { row: number; cells: string[]; places: number[]; separator: string };

function findHeader(text: string, column: string | undefined): Header | undefined {
  const top = text.slice(0, 65_536);
  const found = SEPARATORS.flatMap((separator) => {
    const rows = split(top, { delimiter: separator, to: HEADER_WITHIN_ROWS, skip_records_with_error: true });
    return rows.map((cells, at) => ({ row: at + 1, cells, places: idColumns(cells, column), separator }));
  });
  return found.filter(({ places }) => places.length > 0).sort((a, b) => b.cells.length - a.cells.length)[0];
}

function idOf(cell: string, row: number): string {
  if (hasLostDigits(cell)) throw new IdListFault(row, 'lost_digits', { value: cell });
  if (cell.length > MAX_ID_LENGTH || /[\p{Cc}\p{Cf}]|^#(N\/A|\w+[!?]|DIV\/0!)$/u.test(cell))
    throw new IdListFault(row, 'not_a_user_id', { value: cell.slice(0, MAX_ID_LENGTH) });
  return unguarded(cell);
}

function idsOf(text: string, column: string | undefined): IdList {
  const header = findHeader(text, column);
  if (!header && column !== undefined) throw new IdListFault(null, 'not_in_file', { header: column });
  if (header && header.places.length > 1)
    throw new IdListFault(header.row, 'which_column', { names: header.cells.filter(Boolean) });

  const hasColumns = header !== undefined && header.cells.length > 1;
  const rows = split(text, { delimiter: hasColumns ? header.separator : SEPARATORS.slice(0, -1) });
  const place = header?.places[0] ?? 0;
  const name = header?.cells[place] ?? null;
  const ids: string[] = [];
  for (let row = (header?.row ?? 0) + 1; row <= rows.length; row++) {
    const cells = rows[row - 1] as string[];
    const filled = cells.filter(Boolean);
    if (filled.length === 0) continue;
    if (!header && filled.length > 1)
      throw new IdListFault(row, 'which_column', { names: filled.slice(0, 20) });
    if (header && cells.findLastIndex(Boolean) >= header.cells.length)
      throw new IdListFault(row, 'too_many_cells', { cells: cells.length, headers: header.cells.length });
    const cell = header ? cells[place] : filled[0];
    if (!cell) throw new IdListFault(row, 'no_user_id');
    if (cell !== name) ids.push(idOf(cell, row));
  }
  if (ids.length === 0) throw new IdListFault(null, 'no_user_ids');
  const distinct = [...new Set(ids)];
  return { ids: distinct, repeats: ids.length - distinct.length, header: name };
}

/** Reads one id a line, or one column of a CSV file with a header. Throws `IdListFault`. */
export function readIdList(bytes: Uint8Array, { column, encoding = 'UTF-8' }: IdListOptions = {}): IdList {
  if (bytes.length > MAX_LIST_BYTES)
    throw new IdListFault(null, 'file_too_large', { maxBytes: MAX_LIST_BYTES });
  const text = decode(bytes, encoding).replace(/\r+\n?/g, '\n');
  // JSON, whose quotation marks and brackets would pass for ids.
  if (/^\s*(\[|\{\s*")/.test(text)) throw new IdListFault(null, 'not_a_text_list');
  try {
    return idsOf(text, column);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new IdListFault(null, 'broken_quotes', { row: Number(error.records) + 1 });
  }
}
