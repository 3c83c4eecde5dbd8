// A variable product has a row that is not for sale. Each variation names it under Parent, by SKU or as `id:12`.
import { type Cell, isBlank, type Row, textOf } from '../table.ts';
import { type ExportFile, firstFilled, type Product, type ShopExport } from './shop-export.ts';

const ATTRIBUTES = Array.from({ length: 10 }, (_, at) => `Attribute ${at + 1} value(s)`);

const isOfType = (row: Row, file: ExportFile, ...types: string[]): boolean =>
  textOf(file.cell(row, 'Type'))
    .split(',')
    .some((type) => types.includes(type.trim()));

function optionOf({ own }: Product, file: ExportFile): string {
  if (!isOfType(own, file, 'variation')) return '';
  const values = ATTRIBUTES.map((name) => textOf(file.cell(own, name)).replaceAll('\\,', ','));
  return values.filter(Boolean).join(' / ');
}

/** The export writes a line break as `\n`. */
const withLineBreaks = (cell: Cell): Cell => (typeof cell === 'string' ? cell.replaceAll('\\n', '\n') : cell);

export const wooCommerce: ShopExport = {
  name: 'WooCommerce',
  matches: (file) => file.has('Type') && file.has('Name') && file.has('Regular price'),

  products(rows, file) {
    const parents = new Map(
      rows
        .filter((row) => isOfType(row, file, 'variable'))
        .flatMap((row) =>
          [`id:${textOf(file.cell(row, 'ID'))}`, textOf(file.cell(row, 'SKU'))].map(
            (key) => [key, row] as const,
          ),
        ),
    );
    parents.delete('');
    return rows.map((own) => {
      if (isOfType(own, file, 'variable')) return 'parent';
      if (isOfType(own, file, 'grouped', 'external')) return 'not_for_sale';
      return { own, parent: parents.get(textOf(file.cell(own, 'Parent'))) };
    });
  },

  columns: {
    id: { from: ['ID'] },
    // A variation's own name repeats its attributes.
    title: { from: ['Name'], read: ({ own, parent = own }, file) => file.cell(parent, 'Name') },
    price: { from: ['Sale price', 'Regular price'] },
    stock: { from: ['Stock'] },
    starts_at: { from: ['Date sale price starts'] },
    ends_at: { from: ['Date sale price ends'] },
    description: {
      from: ['Description', 'Short description'],
      read: (product, file) => withLineBreaks(file.shared(product, 'Description', 'Short description')),
    },
    image_url: { from: ['Images'], read: (product, file) => file.shared(product, 'Images') },
    list_price: {
      from: ['Regular price'],
      read: ({ own }, file) => (isBlank(file.cell(own, 'Sale price')) ? '' : file.cell(own, 'Regular price')),
    },
    sku: { from: ['SKU'] },
    group_id: {
      from: ['Parent'],
      read: ({ own, parent }, file) =>
        isOfType(own, file, 'variation')
          ? firstFilled([file.cell(parent, 'ID'), textOf(file.cell(own, 'Parent')).replace(/^id:/, '')])
          : '',
    },
    option: { from: ATTRIBUTES, read: optionOf },
  },
};
