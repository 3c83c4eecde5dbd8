import type { Reading } from '../../core/api/preload.ts';
import { groupBy } from '../../core/collections.ts';
import { type Column, columnOf, isNotes } from '../../core/sheet-columns.ts';
import { type Cause, sheetCause } from './cause.ts';
import type { Fault } from './draft.ts';
import { ExportFile, type Product, type Reason } from './exports/shop-export.ts';
import type { Matching } from './matching.ts';
import { exportOf, recogniser, type Source, sourcesOf } from './sources.ts';
import { type Cell, isBlank, KNOWN_IN_A_HEADER, type Row, type Table, textOf } from './table.ts';
import { unescaped } from './unescape.ts';

/** A row with a fault of its own may have no cells. */
export type SaleRow = Row & { fault?: Cause };

/** A file in our terms: a row for each sale, with a cell for each of `columns`. `faults` are those of its header. */
export type Sheet = {
  columns: { header: string; column: Column }[];
  rows: SaleRow[];
  faults: Fault[];
  reading: Reading;
  separator?: string;
};

const EXAMPLE_LENGTH = 40;

/** The header once more, or right below it, the same in another language. */
function isHeaderAgain({ headers, rows }: Table, row: Row): boolean {
  if (headers.every((header, at) => header === textOf(row.cells[at]))) return true;
  if (row !== rows[0]) return false;
  const texts = row.cells.map(textOf);
  return texts.filter(columnOf).length >= KNOWN_IN_A_HEADER && !texts.some((text) => /^[\d.,]+$/.test(text));
}

function headerFaults(table: Table, sources: Source[], products: Product[], unknown: string[]): Fault[] {
  const row = table.headerRow;
  const repeats = sources.flatMap((source) => {
    const first = sources.find(({ column }) => column.field === source.column.field) as Source;
    // Different sales of a JSON file may spell one field differently.
    const clashes =
      first !== source &&
      products.some((it) => first.cellOf(it) !== undefined && source.cellOf(it) !== undefined);
    const cause = sheetCause('repeated_column', { header: first.headers[0] as string });
    return clashes ? { row, column: source.headers[0] as string, ...cause } : [];
  });
  const hasId = sources.some(({ column }) => column.field === 'id');
  return [
    ...(hasId ? [] : [{ row, column: 'id', ...sheetCause('missing_column') }]),
    ...unknown.map((column) => ({ row, column, ...sheetCause('unknown_column') })),
    ...repeats,
  ];
}

/** What keeps all the rows from being read. The headers are still reported, for the operator to match. */
function fileFault({ headerRow, headers }: Table, matching: Matching): Cause | undefined {
  const missing = matching.missingFrom(headers);
  if (missing !== undefined) return sheetCause('not_in_file', { header: missing });
  const isKnown = headerRow === null || recogniser(matching)(headers) >= KNOWN_IN_A_HEADER;
  return isKnown ? undefined : sheetCause('no_header');
}

function saleRow({ row, cells }: Row, headers: string[], values: Cell[], matching: Matching): SaleRow {
  // An unquoted "1,800" pushes the rest of its row to the right.
  if (cells.length > headers.length)
    return {
      row,
      cells: [],
      fault: sheetCause('too_many_cells', { cells: cells.length, headers: headers.length }),
    };
  const stray = matching.ignoreUnknown
    ? -1
    : headers.findIndex((header, at) => header === '' && !isBlank(cells[at]));
  return {
    row,
    cells: values,
    fault: stray < 0 ? undefined : sheetCause('cell_without_header', { position: stray + 1 }),
  };
}

function passedOver(skipped: [Reason, Row][]): Reading['passedOver'] {
  const byReason = groupBy(skipped, ([reason]) => reason);
  return [...byReason].map(([reason, group]) => ({ reason, rows: group.map(([, { row }]) => row) }));
}

export function sheetOf(table: Table, matching: Matching): Sheet {
  const { headers, separator } = table;
  const isJson = table.headerRow === null;
  const file = new ExportFile(headers);
  const shop = exportOf(file);
  const again = new Set(isJson ? [] : table.rows.filter((row) => isHeaderAgain(table, row)));
  const body = table.rows.filter((row) => !again.has(row));
  const sorted = shop?.products(body, file) ?? body.map((own): Product | Reason => ({ own }));
  const products = sorted.filter((product) => typeof product !== 'string');
  const { sources, known } = sourcesOf(file, products, matching);

  const named = headers.flatMap((name, at) => {
    const example = body.find(({ cells }) => !isBlank(cells[at]))?.cells[at];
    return name === '' ? [] : { name, example: textOf(example).slice(0, EXAMPLE_LENGTH).toWellFormed() };
  });
  const unused = named
    .map(({ name }) => name)
    .filter((name) => !sources.some((source) => source.headers.includes(name)));
  const reading: Reading = {
    exportOf: shop?.name ?? null,
    headers: named,
    columns: sources.map(({ column, headers: [header = null] }) => ({ name: column.names[0], header })),
    unused,
    passedOver: passedOver([
      ...[...again].map((row): [Reason, Row] => ['header', row]),
      ...sorted.flatMap((reason, at): [Reason, Row][] =>
        typeof reason === 'string' ? [[reason, body[at] as Row]] : [],
      ),
    ]),
  };
  const fault = fileFault(table, matching) ?? (products.length === 0 ? sheetCause('no_sales') : undefined);
  if (fault) return { columns: [], rows: [], faults: [{ row: null, column: null, ...fault }], reading };

  const valuesOf = (product: Product): Cell[] =>
    sources.map((source) => {
      const cell = source.cellOf(product);
      const isEscaped =
        typeof cell === 'string' && source.headers.length > 0 && (!isJson || shop !== undefined);
      return isEscaped ? unescaped(cell, source.column, shop !== undefined) : cell;
    });
  const unknown = matching.ignoreUnknown ? [] : unused.filter((name) => !known.has(name) && !isNotes(name));
  return {
    columns: sources.map(({ column, headers: [header = column.names[0]] }) => ({ header, column })),
    rows: products.map((product) => saleRow(product.own, headers, valuesOf(product), matching)),
    faults: headerFaults(table, sources, products, unknown),
    reading,
    separator,
  };
}
