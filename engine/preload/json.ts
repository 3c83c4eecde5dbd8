import { unreadable } from './cause.ts';
import { columnOf } from '../../core/sheet-columns.ts';
import { type Cell, checkColumns, checkSales, type Table } from './table.ts';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isEarlyStart = (value: unknown): value is { audience: string; startsAt: string } =>
  isObject(value) && typeof value.audience === 'string' && typeof value.startsAt === 'string';

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw unreadable('not_json', { parserMessage: (error as Error).message.replace(/\s+/g, ' ') });
  }
}

function cellOf(header: string, value: unknown): Cell {
  // As in the API, this null means no window at all, where an empty cell means the default one.
  if (value === null && columnOf(header)?.kind === 'window') return 'none';
  if (Array.isArray(value) && columnOf(header)?.kind === 'starts' && value.every(isEarlyStart))
    return value.map(({ audience, startsAt }) => `${audience} ${startsAt}`).join(';');
  if (typeof value === 'object' && value !== null) return { unusable: 'not_one_value' };
  return typeof value === 'string' ? value.trim() : (value as Cell);
}

/** Reads a list of sales, bare or under "sales" or "items". A sale's row is its place in the list. */
export function readJson(text: string): Table {
  const json = parse(text);
  const sales = isObject(json) ? (json.sales ?? json.items ?? [json]) : json;
  if (!Array.isArray(sales) || !sales.every(isObject)) throw unreadable('not_a_list');
  const headers = [...new Set(sales.flatMap((sale) => Object.keys(sale)))];
  checkSales(sales.length);
  checkColumns(headers.length);
  const rows = sales.map((sale, index) => ({
    row: index + 1,
    cells: headers.map((header) => (Object.hasOwn(sale, header) ? cellOf(header, sale[header]) : undefined)),
  }));
  return { headerRow: null, headers, rows };
}
