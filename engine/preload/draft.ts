import { checked } from '../../core/api/faults.ts';
import type { PreloadReport } from '../../core/api/preload.ts';
import { SaleInput } from '../../core/api/sales.ts';
import { Refusal } from '../../core/refusal.ts';
import { type Cause, refusalCause, sheetCause, Unreadable } from './cause.ts';
import type { Cells } from './cells.ts';
import { type Column, columns, type Field, requiredFields } from '../../core/sheet-columns.ts';
import type { SaleRow, Sheet } from './sheet.ts';

export type Fault = PreloadReport['faults'][number];

type Given = { header: string; column: Column; value?: unknown };

/** One row of a file: the fields that it sets, and what is wrong with it. */
export class Draft {
  readonly row: number;
  /** Of its amounts. Known once it has been laid over what is stored. */
  currency = '';
  readonly #cells: Cells;
  readonly #given = new Map<Field, Given>();
  readonly #faults = new Map<string | null, Cause>();

  constructor({ row, cells, fault }: SaleRow, layout: Sheet['columns'], reader: Cells) {
    this.row = row;
    this.#cells = reader;
    if (fault) this.#faults.set(null, fault);
    if (cells.length === 0) return;
    for (const [at, { header, column }] of layout.entries()) {
      const cell = cells[at];
      if (cell === undefined || this.#given.has(column.field)) continue;
      const entry: Given = { header, column };
      this.#given.set(column.field, entry);
      entry.value = this.#attempt(column.field, () => reader.read(column, cell));
    }
    if (!this.#given.has('id') && layout.some(({ column }) => column.field === 'id'))
      this.fault('id', sheetCause('missing_column'));
  }

  get id(): string | undefined {
    return this.#given.get('id')?.value as string | undefined;
  }

  get faults(): Fault[] {
    return [...this.#faults].map(([column, cause]) => ({ row: this.row, column, ...cause }));
  }

  /** Keeps the first fault of each field, under the header that the file has for it. */
  fault(field: string | null, cause: Cause): void {
    const known = columns.find((column) => column.field === field);
    const header = known ? (this.#given.get(known.field)?.header ?? known.names[0]) : null;
    if (!this.#faults.has(header)) this.#faults.set(header, cause);
  }

  /** The stored sale with this row laid over it. Undefined if the row has a fault. */
  over(stored: SaleInput | undefined): SaleInput | undefined {
    const sale: Record<string, unknown> = { ...stored };
    for (const [field, { value }] of this.#given) sale[field] = value;
    for (const field of requiredFields) {
      if (!(field in sale)) this.fault(field, sheetCause('needed_for_new_sale'));
    }
    for (const field of ['priceMinor', 'listPriceMinor'] as const) {
      const amount = sale[field] as string | number | null | undefined;
      if (amount === undefined || amount === null) continue;
      // Without a currency an amount cannot be read. That is the currency's fault, so the schema gets a stand-in.
      sale[field] =
        typeof sale.currency === 'string' ? this.#amount(field, amount, sale.currency, stored) : 0;
    }
    delete sale.id;
    this.currency = String(sale.currency);
    const parsed = checked(SaleInput, sale);
    if (!(parsed instanceof Refusal)) return this.#faults.size === 0 ? parsed : undefined;
    // A cell that could not be read is missing here, which is no second fault.
    const telling = parsed.faults.filter(({ code }) => this.#faults.size === 0 || code !== 'required');
    for (const fault of telling) this.fault(fault.field, refusalCause(fault));
    return undefined;
  }

  #amount(field: Field, value: string | number, currency: string, stored: SaleInput | undefined): unknown {
    const kind = this.#given.get(field)?.column.kind;
    if (kind === 'amount')
      return this.#attempt(field, () => this.#cells.numbers.amount(value, currency)) ?? 0;
    if (!kind && currency !== stored?.currency) this.fault(field, sheetCause('needed_for_new_currency'));
    return value;
  }

  #attempt(field: Field, read: () => unknown): unknown {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.fault(field, error.cause);
      return undefined;
    }
  }
}
