import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { GOOD_CELLS, read, readFully, refusalOf, sheet, workbookParts, zipped } from './support/sheets.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');
const LACKING = ['currency=USD', 'starts_at=2030-03-01 10:00', 'ends_at=2030-03-01 12:00'];
const inOneStep = { ignoreUnknown: true, set: LACKING };
const valuesOf = ({ sales }, fields) =>
  sales.map((sale) => fields.split(' ').map((field) => sale[field] ?? null));

describe("reading a shop's export", () => {
  const shopify = fixture('shopify.csv');
  const wooCommerce = fixture('woocommerce.csv');

  it("makes a group of Shopify's variants, and counts the rows that are only pictures", async () => {
    const found = await readFully(shopify, inOneStep);
    expect(found.faults).to.eql([]);
    expect(valuesOf(found, 'id title groupId option sku stock priceMinor listPriceMinor imageUrl')).to.eql([
      ['mug', '-50% Mug', null, null, '00123', 12, 900, null, 'https://shop.example/mug.jpg'],
      [
        'runner-8-5-blue',
        'Trail Runner',
        'runner',
        '8.5 / Blue',
        'RUN-85B',
        4,
        7990,
        12_900,
        'https://shop.example/runner.jpg',
      ],
      [
        'runner-9-blue',
        'Trail Runner',
        'runner',
        '9 / Blue',
        'RUN-9B',
        0,
        7990,
        12_900,
        'https://shop.example/runner.jpg',
      ],
      [
        'runner-9-d72657ba',
        'Trail Runner',
        'runner',
        '9 / 红色',
        'RUN-9R',
        7,
        8490,
        null,
        'https://shop.example/runner-red.jpg',
      ],
    ]);
    const text = 'Light\n\nFor rough ground.\n\n• 240 g\n• Vegan';
    expect(valuesOf(found, 'description').flat()).to.eql(['Glazed & fired', text, text, text]);
    expect(found.reading).to.deep.include({
      exportOf: 'Shopify',
      unused: ['Vendor', 'Option1 Name', 'Option2 Name'],
      passedOver: [{ reason: 'picture', rows: [3, 7] }],
    });
  });

  it("knows Shopify's newer headers too", async () => {
    const header =
      'URL handle,Title,Description,Vendor,Option1 name,Option1 value,Option2 name,Option2 value,SKU,' +
      'Inventory quantity,Price,Compare-at price,Product image URL,Variant image URL';
    expect(await read(shopify.replace(/.*/, header), inOneStep)).to.eql(await read(shopify, inOneStep));
  });

  it("makes a group of WooCommerce's variations, at their sale price where they have one", async () => {
    const found = await readFully(wooCommerce, inOneStep);
    expect(found.faults).to.eql([]);
    expect(
      valuesOf(found, 'id title groupId option sku stock priceMinor listPriceMinor description imageUrl'),
    ).to.eql([
      [
        '11',
        'Parka',
        '10',
        'S',
        'PARKA-S',
        3,
        8000,
        12_000,
        'Warm.\nVery warm.',
        'https://shop.example/parka.jpg',
      ],
      ['12', 'Parka', '10', 'M', null, 5, 12_000, null, 'Runs small.', 'https://shop.example/parka-m.jpg'],
      ['20', 'Cap', null, null, 'CAP', 9, 1500, null, 'A cap.', null],
    ]);
    expect(found.reading.passedOver).to.eql([
      { reason: 'parent', rows: [2] },
      { reason: 'not_for_sale', rows: [6] },
    ]);
  });

  it("names the unknown columns, what is lacking, and a fault under the export's own header", async () => {
    const { faults } = await readFully(wooCommerce.replace(',9,,15,', ',parent,,15,'));
    expect(
      faults.filter(({ row }) => row === 1 || row === 5).map(({ column, code }) => `${column} ${code}`),
    ).to.eql([
      'Type unknown_column',
      'Attribute 1 name unknown_column',
      'Stock not_a_count',
      ...['currency', 'starts_at', 'ends_at'].map((column) => `${column} needed_for_new_sale`),
    ]);
  });

  it('lets the operator overrule an export', async () => {
    const map = ['Vendor=title', 'Variant Price=list_price', '=group_id', 'Body (HTML)='];
    const found = await read(shopify, { ...inOneStep, map, set: [...LACKING, 'price=5'] });
    expect(valuesOf(found, 'id title priceMinor listPriceMinor groupId description')[2]).to.eql([
      'runner-9-blue',
      'Peak',
      500,
      7990,
      null,
      null,
    ]);
  });
});

describe('matching the columns of any other file', () => {
  const theirs =
    'Spring list\nArtikel;Bezeichnung;VK=brutto;Menge;price\nA-1;Tasse, blau, klein;9,90;4;7,00\n';
  const map = ['artikel=sku', 'Bezeichnung=title', 'VK=brutto=price', 'Menge=库存'];
  const set = [...LACKING, 'id=cup', 'description=a=b'];

  it('finds a header that it does not know, to be matched', async () => {
    const { faults, reading } = await readFully(theirs);
    expect(faults.map(({ code }) => code)).to.eql(['no_header']);
    expect(reading.headers.slice(0, 2)).to.eql([
      { name: 'Artikel', example: 'A-1' },
      { name: 'Bezeichnung', example: 'Tasse, blau, klein' },
    ]);
  });

  it('reads what is mapped in place of a column of that name, and says so', async () => {
    const found = await readFully(theirs, { map, set });
    expect(found.faults).to.eql([]);
    expect(valuesOf(found, 'id sku title priceMinor stock description')).to.eql([
      ['cup', 'A-1', 'Tasse, blau, klein', 990, 4, 'a=b'],
    ]);
    expect(found.reading.unused).to.eql(['price']);
  });

  it('refuses a match that it cannot make', async () => {
    expect((await read(theirs, { map: [...map, 'Farbe=option'] })).faults).to.eql([
      'null null: The file has no column "Farbe".',
    ]);
    expect(await refusalOf(read(theirs, { map: 'Menge=amount' }))).to.include('"amount" is not a column');
    expect(await refusalOf(read(theirs, { set: 'stock' }))).to.include('"stock" has no "="');
    expect(await refusalOf(read(theirs, { map, set: 'price_minor=5' }))).to.include('given more than once');
    expect((await read(theirs, { map, set: [...set, 'max_per_buyer=x'] })).faults.join()).to.include(
      'max_per_buyer: "x"',
    );
  });

  it('passes over a second header, whichever of the two is matched', async () => {
    const file = 'id\ttitle\tprice\tnum\n编号\t宝贝名称\t价格\t宝贝数量\ncup\t茶杯\t39.9\t100\n';
    for (const matches of [['num=stock'], ['宝贝名称=title', '宝贝数量=stock']]) {
      const found = await read(file, { map: matches, set: LACKING });
      expect(found.faults).to.eql([]);
      expect(valuesOf(found, 'id title stock')).to.eql([['cup', '茶杯', 100]]);
    }
    expect((await read(sheet({ id: 'stock', title: 'Name' }))).sales).to.have.length(1);
  });
});

describe('what exports put around a value', () => {
  const readings = [
    ['title', "'-50% mug", '-50% mug'],
    ['title', "'90s jacket", "'90s jacket"],
    ['sku', "'00123", '00123'],
    ['sku', "'1E+5", '1E+5'],
    ['stock', "'12", 12],
    ['description', '<p>Glazed &amp; fired.</p>\\n<ul><li>350 ml</li></ul>', 'Glazed & fired.\n\n• 350 ml'],
    ['description', 'Use <b> if 2 < 3 &amp; so on', 'Use <b> if 2 < 3 &amp; so on'],
    ['imageUrl', 'https://a.example/1.jpg,https://a.example/2.jpg', 'https://a.example/1.jpg'],
    ['imageUrl', '/1.png | /2.png', '/1.png'],
    [
      'imageUrl',
      'https://a.example/w_6,h_6/https://b.example/1',
      'https://a.example/w_6,h_6/https://b.example/1',
    ],
  ];
  for (const [field, cell, value] of readings) {
    it(`reads the ${field} ${cell}`, async () =>
      expect((await read(sheet({ [field]: cell }))).sales[0][field]).to.equal(value));
  }

  it('leaves the texts of JSON as they are', async () => {
    const texts = { title: "'-50%", description: '<p>Tea</p>' };
    expect((await read(JSON.stringify([{ id: 'tea', ...GOOD_CELLS, ...texts }]))).sales[0]).to.include(texts);
  });

  it("reads a workbook's SKU as the sheet shows it or not at all, beside a chart on its own sheet", async () => {
    const skus = [123, [123, '00000'], true, [123, '000-000'], 1.1];
    const header = ['id', 'sku', ...Object.keys(GOOD_CELLS)];
    const rows = skus.map((sku, at) => [
      `a${at}`,
      sku,
      ...Object.values({ ...GOOD_CELLS, price: [19.9, '0.00'] }),
    ]);
    const { sales, faults } = await readFully(zipped(workbookParts([header, ...rows])));
    expect(valuesOf({ sales: sales.slice(0, 3) }, 'sku priceMinor')).to.eql([
      ['123', 1990],
      ['00123', 1990],
      ['TRUE', 1990],
    ]);
    expect(faults.map(({ row, code }) => `${row} ${code}`)).to.eql([
      '5 stored_as_number',
      '6 stored_as_number',
    ]);
  });
});
