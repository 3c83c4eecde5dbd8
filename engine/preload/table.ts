import { columnOf } from './columns.ts';

/** A file is saved in one transaction, which locks every sale in it. */
export const MAX_SALES = 20_000;
const MAX_COLUMNS = 200;
/** Leaves room for a title and instructions. */
export const HEADER_WITHIN_ROWS = 50;

/** An `Error` is a cell with no usable value. `undefined` is a key that a JSON sale leaves out. */
export type Cell = string | number | boolean | Date | Error | null | undefined;

/** `row` is the number that a spreadsheet shows beside it. */
export type Row = { row: number; cells: Cell[] };

export type Table = { headerRow: number | null; headers: string[]; rows: Row[]; separator?: string };

/** A file or a cell that cannot be read. The message is for the person who keeps the sheet. */
export class Unreadable extends Error {}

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
  if (!header) {
    throw new Unreadable(
      'No header row was found. It must name the columns: id, title, price, currency, stock, starts_at, ends_at.',
    );
  }
  const repeatsHeader = ({ cells }: Row): boolean => header.cells.every((name, at) => name === cells[at]);
  return {
    headerRow: header.row,
    headers: header.cells.map((cell) => (cell instanceof Error ? '' : String(cell ?? ''))),
    rows: rows.filter((row) => row.row > header.row && !repeatsHeader(row)),
  };
}

export function checkSales(count: number): void {
  if (count > MAX_SALES) {
    throw new Unreadable(`The file has more than ${MAX_SALES.toLocaleString('en')} sales. Split it up.`);
  }
}

export function checkColumns(count: number): void {
  if (count > MAX_COLUMNS) throw new Unreadable(`The file has more than ${MAX_COLUMNS} columns.`);
}
