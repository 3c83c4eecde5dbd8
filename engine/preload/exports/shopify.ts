// A product's first row has its title and first variant. Further variants and pictures follow under the same handle.
import { hash } from 'node:crypto';
import { DROP_ID } from '../../../core/api/fields.ts';
import { unguarded } from '../../../core/sheet-codes.ts';
import { isBlank, type Row, textOf } from '../table.ts';
import type { ExportFile, Product, ShopExport } from './shop-export.ts';

// Where there are two names, Shopify has renamed the column.
const HANDLE = ['Handle', 'URL handle'];
const PRICE = ['Variant Price', 'Price'];
const LIST_PRICE = ['Variant Compare At Price', 'Compare-at price'];
const SKU = ['Variant SKU', 'SKU'];
const OPTIONS = ['Option1 Value', 'Option2 Value', 'Option3 Value'];
const PICTURE = ['Image Src', 'Product image URL'];
const VARIANT_PICTURE = ['Variant Image', 'Variant image URL'];
/** The option of a product that has none. */
const NO_OPTION = 'Default Title';

const handleOf = (row: Row, file: ExportFile): string => unguarded(textOf(file.cell(row, ...HANDLE)));

const optionOf = ({ own }: Product, file: ExportFile): string =>
  OPTIONS.map((name) => unguarded(textOf(file.cell(own, name))))
    .filter((value) => value !== '' && value !== NO_OPTION)
    .join(' / ');

/** The same for the same name in every export. A mark stands for what an id cannot hold, such as `红色`. */
function idOf(name: string): string {
  const plain = name.toLowerCase().replace(/[ ./]+/g, '-');
  if (name === '' || DROP_ID.test(plain)) return plain;
  const kept = (plain.match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 55);
  return [kept, hash('sha256', name).slice(0, 8)].filter(Boolean).join('-');
}

export const shopify: ShopExport = {
  name: 'Shopify',
  matches: (file) => file.has(...HANDLE) && file.has('Option1 Value', 'Variant Price'),

  products(rows, file) {
    const parents = new Map<string, Row>();
    for (const row of rows.toReversed()) {
      if (!isBlank(file.cell(row, 'Title'))) parents.set(handleOf(row, file), row);
    }
    return rows.map((own) =>
      isBlank(file.cell(own, 'Title', ...OPTIONS, ...PRICE, ...SKU)) && !isBlank(file.cell(own, ...PICTURE))
        ? 'picture'
        : { own, parent: parents.get(handleOf(own, file)) },
    );
  },

  columns: {
    id: {
      from: HANDLE,
      read(product, file) {
        const [handle, option] = [handleOf(product.own, file), optionOf(product, file)];
        return idOf(handle && option ? `${handle} ${option}` : handle);
      },
    },
    title: { from: ['Title'], read: (product, file) => file.shared(product, 'Title') },
    price: { from: PRICE },
    stock: { from: ['Variant Inventory Qty', 'Inventory quantity'] },
    description: {
      from: ['Body (HTML)', 'Description'],
      read: (product, file) => file.shared(product, 'Body (HTML)', 'Description'),
    },
    image_url: {
      from: [...PICTURE, ...VARIANT_PICTURE],
      // The pictures down the rows are the product's gallery, and have nothing to do with the variants beside them.
      read: ({ own, parent = own }, file) =>
        file.cell(own, ...VARIANT_PICTURE) || file.cell(parent, ...PICTURE),
    },
    list_price: {
      from: LIST_PRICE,
      read: ({ own }, file) =>
        /[1-9]/.test(textOf(file.cell(own, ...LIST_PRICE))) ? file.cell(own, ...LIST_PRICE) : '',
    },
    sku: { from: SKU },
    group_id: {
      from: HANDLE,
      read: (product, file) => optionOf(product, file) && idOf(handleOf(product.own, file)),
    },
    option: { from: OPTIONS, read: optionOf },
  },
};
