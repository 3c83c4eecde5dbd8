import { unreadable } from './cause.ts';
import { columnOf } from './columns.ts';

/** A file is saved in one transaction, which locks every sale in it. */
export const MAX_SALES = 20_000;
const MAX_COLUMNS = 200;
/** Leaves room for a title and instructions. */
export const HEADER_WITHIN_ROWS = 50;

/** A cell with no usable value, and why. */
type Unusable = { unusable: 'merged_cell' | 'not_one_value' };

/** `undefined` is a key that a JSON sale leaves out. */
export type Cell = string | number | boolean | Date | Unusable | null | undefined;

/** `row` is the number that a spreadsheet shows beside it. */
export type Row = { row: number; cells: Cell[] };

export type Table = { headerRow: number | null; headers: string[]; rows: Row[]; separator?: string };

export const isUnusable = (cell: Cell): cell is Unusable => cell instanceof Object && 'unusable' in cell;

export const isBlank = (cell: Cell): boolean => cell === null || cell === undefined || cell === '';

const fieldsIn = ({ cells }: Row): Set<string> =>
  new Set(cells.flatMap((cell) => (typeof cell === 'string' ? (columnOf(cell)?.field ?? []) : [])));

/** The first of the top rows that names the most columns. One name alone could be a title. */
export function findHeader(rows: Row[]): (Row & { known: number }) | undefined {
  return rows
    .slice(0, HEADER_WITHIN_ROWS)
    .map((row) => ({ ...row, known: fieldsIn(row).size }))
    .filter(({ known }) => known >= 2)
    .sort((a, b) => b.known - a.known)[0];
}

/** Takes rows that are not blank. Drops those above the header, and the header's repeats. */
export function tableOf(padded: Row[]): Table {
  // Excel pads rows with thousands of empty cells if a far column was ever formatted.
  const rows = padded.map(({ row, cells }) => {
    checkColumns(cells.findLastIndex((cell) => !isBlank(cell)) + 1);
    return { row, cells: cells.slice(0, MAX_COLUMNS) };
  });
  const header = findHeader(rows);
  if (!header) throw unreadable('no_header');
  const repeatsHeader = ({ cells }: Row): boolean => header.cells.every((name, at) => name === cells[at]);
  return {
    headerRow: header.row,
    headers: header.cells.map((cell) => (isUnusable(cell) ? '' : String(cell ?? ''))),
    rows: rows.filter((row) => row.row > header.row && !repeatsHeader(row)),
  };
}

export function checkSales(count: number): void {
  if (count > MAX_SALES) throw unreadable('too_many_sales', { maximum: MAX_SALES });
}

export function checkColumns(count: number): void {
  if (count > MAX_COLUMNS) throw unreadable('too_many_columns', { maximum: MAX_COLUMNS });
}
