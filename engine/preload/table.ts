import { unreadable } from './cause.ts';

/** A file is saved in one transaction, which locks every sale in it. */
export const MAX_SALES = 20_000;
const MAX_COLUMNS = 200;
/** Leaves room for a title and instructions. */
export const HEADER_WITHIN_ROWS = 50;

/** A cell with no usable value, and why. */
type Unusable = { unusable: 'merged_cell' | 'not_one_value' };

/** A workbook's number whose format may show it as something else than its digits. */
type Formatted = { number: number; format: string };

/** `undefined` is a key that a JSON sale leaves out. */
export type Cell = string | number | boolean | Date | Formatted | Unusable | null | undefined;

/** `row` is the number that a spreadsheet shows beside it. */
export type Row = { row: number; cells: Cell[] };

/** A file's cells under its own headers. JSON has no `headerRow`. */
export type Table = { headerRow: number | null; headers: string[]; rows: Row[]; separator?: string };

/** How many of these headers are known. */
export type Recognise = (headers: string[]) => number;

/** One known name alone could be a title, or a product's. */
export const KNOWN_IN_A_HEADER = 2;

export const isUnusable = (cell: Cell): cell is Unusable => cell instanceof Object && 'unusable' in cell;

export const isFormatted = (cell: Cell): cell is Formatted => cell instanceof Object && 'format' in cell;

export const isBlank = (cell: Cell): boolean => cell === null || cell === undefined || cell === '';

/** For headers and examples. A sale's values are read by their column's kind. */
export function textOf(cell: Cell): string {
  if (cell instanceof Date) return cell.toJSON()?.slice(0, 16).replace('T', ' ') ?? '';
  if (isFormatted(cell)) return String(cell.number);
  return isUnusable(cell) ? '' : String(cell ?? '');
}

/** A row of names that we do not know is still the header, for an operator to match: the fullest one without a number. */
function likeness({ cells }: Row, next: Row | undefined): number {
  const filled = cells.filter((cell) => !isBlank(cell));
  const areNames = filled.every((cell) => typeof cell === 'string' && /\p{L}|#/u.test(cell));
  return areNames && filled.length > 1 && next?.cells.length === cells.length ? filled.length : 0;
}

export type Header = Row & { known: number; likeness: number };

/** The first that names the most columns. */
export const bestOf = <Found extends Header>(headers: Found[]): Found | undefined =>
  headers.toSorted((a, b) => b.known - a.known || b.likeness - a.likeness)[0];

export function findHeader(rows: Row[], recognise: Recognise): Header | undefined {
  const candidates = rows.slice(0, HEADER_WITHIN_ROWS).flatMap((row, at) => {
    const known = recognise(row.cells.slice(0, MAX_COLUMNS).map(textOf));
    if (known >= KNOWN_IN_A_HEADER) return { ...row, known, likeness: 0 };
    const guess = { ...row, known: 0, likeness: likeness(row, rows[at + 1]) };
    return guess.likeness > 0 ? guess : [];
  });
  return bestOf(candidates);
}

/** Takes rows that are not blank, and drops those above the header. */
export function tableOf(padded: Row[], recognise: Recognise): Table {
  // Excel pads rows with thousands of empty cells if a far column was ever formatted.
  const rows = padded.map(({ row, cells }) => {
    checkColumns(cells.findLastIndex((cell) => !isBlank(cell)) + 1);
    return { row, cells: cells.slice(0, MAX_COLUMNS) };
  });
  const header = findHeader(rows, recognise);
  if (!header) throw unreadable('no_header');
  return {
    headerRow: header.row,
    headers: header.cells.map(textOf),
    rows: rows.filter(({ row }) => row > header.row),
  };
}

export function checkSales(count: number): void {
  if (count > MAX_SALES) throw unreadable('too_many_sales', { maximum: MAX_SALES });
}

export function checkColumns(count: number): void {
  if (count > MAX_COLUMNS) throw unreadable('too_many_columns', { maximum: MAX_COLUMNS });
}
