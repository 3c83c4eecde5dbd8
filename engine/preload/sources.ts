// Where in a file each of our columns comes from: its header, a shop system's layout, or the operator's word.
import { type Column, columnOf, isText, keyOf, requiredFields } from '../../core/sheet-columns.ts';
import { ExportFile, firstFilled, type Product, type ShopExport } from './exports/shop-export.ts';
import { shopify } from './exports/shopify.ts';
import { wooCommerce } from './exports/woocommerce.ts';
import type { Matching } from './matching.ts';
import { type Cell, isBlank, KNOWN_IN_A_HEADER, type Recognise } from './table.ts';

export type Source = {
  column: Column;
  /** What it is read from, the main one first. None for a value that the operator has set. */
  headers: string[];
  cellOf(product: Product): Cell;
};

export const exportOf = (file: ExportFile): ShopExport | undefined =>
  [shopify, wooCommerce].find((shop) => shop.matches(file));

export const recogniser =
  (matching: Matching): Recognise =>
  (headers) => {
    const fields = new Set(headers.flatMap((header) => columnOf(header)?.field ?? []));
    // One name that the operator has given settles which row is the header, even against a row of our own names.
    const named = headers.filter((header) => matching.names(header)).length * headers.length;
    return fields.size + KNOWN_IN_A_HEADER * named + (exportOf(new ExportFile(headers)) ? headers.length : 0);
  };

/** A row of a CSV file may end early. */
const cellAt = (cells: Cell[], at: number): Cell => (at < cells.length ? cells[at] : '');

const inPlace = (column: Column, header: string, at: number): Source => ({
  column,
  headers: [header],
  cellOf: ({ own, parent }) =>
    parent && isText(column) ? firstFilled([own.cells[at], parent.cells[at]]) : cellAt(own.cells, at),
});

function exported(shop: ShopExport, file: ExportFile, products: Product[]): Source[] {
  return Object.entries(shop.columns)
    .flatMap(([name, { from, read }]) => {
      const column = columnOf(name) as Column;
      const headers = from.flatMap((header) => file.headers[file.placeOf(header)] ?? []);
      const cellOf = (product: Product): Cell =>
        read ? read(product, file) : file.cell(product.own, ...from);
      return headers.length > 0 ? { column, headers, cellOf } : [];
    })
    .filter(
      // An export has every column, also those that the shop does not keep, such as its stock.
      ({ column, cellOf }) =>
        !requiredFields.includes(column.field) || !products.every((product) => isBlank(cellOf(product))),
    );
}

/** The header as it was typed, or else all that are spelt like it. */
function placesOf(name: string, headers: string[]): number[] {
  const where = (matches: (header: string) => boolean): number[] =>
    headers.flatMap((header, at) => (matches(header) ? at : []));
  return headers.includes(name)
    ? where((header) => header === name)
    : where((header) => keyOf(header) === keyOf(name));
}

/** `known` are the headers that have a meaning, even if the operator has overruled it. */
export function sourcesOf(
  file: ExportFile,
  products: Product[],
  matching: Matching,
): { sources: Source[]; known: Set<string> } {
  const { headers } = file;
  const shop = exportOf(file);
  const theirs = Object.values(shop?.columns ?? {}).flatMap(({ from }) =>
    from.flatMap((name) => headers[file.placeOf(name)] ?? []),
  );
  const known = new Set([
    ...theirs,
    ...headers.filter((header) => columnOf(header) || matching.names(header)),
  ]);

  const byHeader = headers.flatMap((header, at) => {
    const column = columnOf(header);
    return column && !theirs.includes(header) && !matching.names(header) ? inPlace(column, header, at) : [];
  });
  // A column of ours that someone has added to an export says more than the export's own.
  const byExport = (shop ? exported(shop, file, products) : []).filter(
    ({ column, headers: [main = ''] }) =>
      !matching.skips(main) && !byHeader.some((added) => added.column.field === column.field),
  );
  const sources = [
    ...[...byExport, ...byHeader].filter(({ column }) => !matching.decides(column.field)),
    ...matching.mapped.flatMap(({ header, column }) =>
      placesOf(header, headers).map((at) => inPlace(column, headers[at] as string, at)),
    ),
    ...matching.fixed.map(({ column, value }) => ({ column, headers: [], cellOf: () => value })),
  ];
  return { sources, known };
}
