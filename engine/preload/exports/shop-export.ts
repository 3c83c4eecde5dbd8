import type { Reading } from '../../../core/api/preload.ts';
import { keyOf } from '../../../core/sheet-columns.ts';
import { type Cell, isBlank, type Row } from '../table.ts';

export type Reason = Reading['passedOver'][number]['reason'];

/** A row that is one thing to sell. A variant's `parent` is the row with what the variants of its product share. */
export type Product = { own: Row; parent?: Row };

/** How a shop system's export of its products becomes sales. */
export type ShopExport = {
  name: NonNullable<Reading['exportOf']>;
  matches(file: ExportFile): boolean;
  /** For each row, its product or why it is passed over. */
  products(rows: Row[], file: ExportFile): (Product | Reason)[];
  /** For each of our columns: the headers that it is read from, the main one first, and how. */
  columns: Record<string, { from: string[]; read?: (product: Product, file: ExportFile) => Cell }>;
};

export const firstFilled = (cells: Cell[]): Cell => cells.find((cell) => !isBlank(cell)) ?? '';

/** Finds cells by their headers. */
export class ExportFile {
  readonly headers: string[];
  readonly #places = new Map<string, number>();

  constructor(headers: string[]) {
    this.headers = headers;
  }

  /** -1 if the file has no such column. */
  placeOf(name: string): number {
    const place = this.#places.get(name) ?? this.headers.findIndex((header) => keyOf(header) === keyOf(name));
    this.#places.set(name, place);
    return place;
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.placeOf(name) >= 0);
  }

  /** The first of these columns that the row fills. */
  cell(row: Row | undefined, ...names: string[]): Cell {
    return firstFilled(names.map((name) => row?.cells[this.placeOf(name)]));
  }

  /** The variant's own, or else its product's. */
  shared({ own, parent }: Product, ...names: string[]): Cell {
    return firstFilled([this.cell(own, ...names), this.cell(parent, ...names)]);
  }
}
