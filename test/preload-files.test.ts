import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { strToU8, unzipSync, zipSync } from 'fflate';
import iconv from 'iconv-lite';
import { toMajor } from '../core/money.ts';
import { SaleFields } from '../core/api/sales.ts';
import { columns } from '../core/sheet-columns.ts';
import { readApart } from '../engine/preload/read-apart.ts';
import { MAX_SALES } from '../engine/preload/table.ts';
import { read, refusalOf, sheet } from './support/sheets.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const clean = fixture('sales.csv').toString();

describe('reading a preload file', function () {
  this.timeout(60_000);
  const defaults = {
    currency: 'CNY',
    maxPerBuyer: 1,
    maxAttempts: 3,
    mode: 'first_come',
    challenge: false,
    rehearsal: false,
    earlyAccess: [],
    rewardLosses: false,
  };
  const sales = [
    {
      ...defaults,
      id: 'phone',
      title: 'Phone, 128 GB',
      priceMinor: 199_990,
      stock: 1800,
      sku: '00123',
      waitlist: true,
      startsAt: '2027-03-01T02:00:00.000Z',
      endsAt: '2027-03-25T04:30:00.000Z',
    },
    {
      ...defaults,
      id: 'tea',
      title: '明前龙井 🍵',
      priceMinor: 1990,
      stock: 50,
      sku: 'TEA-250',
      waitlist: false,
      startsAt: '2027-03-02T12:00:00.000Z',
      endsAt: '2027-03-02T14:00:00.000Z',
    },
  ];
  const partedBy = (separator) => clean.replace(/,(?! )/g, separator);
  const withHeader = (header) => clean.replace(/.*/, header);

  const forms = {
    'clean CSV': clean,
    'a byte-order mark and CRLF': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
    'mixed line ends': clean.replace('\n', '\r'),
    'semicolons, 19,90 and 1.800': partedBy(';').replaceAll('.90', ',90').replace('1800', '1.800'),
    tabs: partedBy('\t').replaceAll('"', ''),
    'spaces after the commas': partedBy(', '),
    "Excel's sep= line": `sep=|\n${partedBy('|')}`,
    'a title above the header': `March sales; draft, do not share\n\n${clean}`,
    'empty rows': clean.replaceAll('\n', '\n,,,,,,,,\n\n'),
    'empty columns': clean.replace(/^(.+)$/gm, ',$1,,'),
    'a thousand empty columns': clean.replaceAll('\n', `${','.repeat(1000)}\n`),
    '2027/3/1 10:00': clean.replace(/2027-03-0?/g, '2027/3/'),
    'American dates that one of them settles': clean.replace(/2027-03-0?(\d+)/g, '3/$1/2027'),
    'formatted numbers': clean
      .replace('1999.90', '"¥1,999.90"')
      .replace('1800', '"1,800"')
      .replace('19.90', '19.9元'),
    'headers in another case': withHeader('ID,Title,PRICE,Currency,Stock *,Starts At,endsAt,SKU,Wait list'),
    'Chinese headers': withHeader('编号,商品名称,秒杀价（元）,币种,库存,开始时间,结束时间,货号,候补'),
    'JSON as the API has it': JSON.stringify({ sales }),
    'xlsx from openpyxl': fixture('openpyxl.xlsx'),
    'xlsx from LibreOffice, with formulas, 1904 dates and other sheets': fixture('libreoffice.xlsx'),
  };
  for (const [form, contents] of Object.entries(forms)) {
    it(`gives the same sales for ${form}`, async () => {
      expect(await read(contents)).to.deep.equal({ sales, faults: [] });
    });
  }

  it('has a column for every field of a sale', () => {
    // An empty `pay_within_seconds` says that.
    const fields = Object.keys(SaleFields.shape).filter((field) => field !== 'payWithinByDefault');
    expect(columns.map(({ field }) => field)).to.include.members(fields);
  });

  it('reads other encodings by their mark or when told, and otherwise names the option', async () => {
    const text = clean.replace(' 🍵', '');
    for (const marked of ['utf-8', 'utf-16le', 'utf-16be']) {
      const bytes = iconv.encode(text, marked, { addBOM: true });
      for (const encoding of [undefined, 'gbk'])
        expect(await read(bytes, { encoding }), marked).to.deep.equal(await read(text));
    }
    for (const encoding of ['gbk', 'utf-16']) {
      const bytes = iconv.encode(text, encoding, { addBOM: false });
      expect(await read(bytes, { encoding })).to.deep.equal(await read(text));
      expect(await refusalOf(read(bytes))).to.include('--encoding');
    }
    expect(await refusalOf(read(clean, { encoding: 'klingon' }))).to.include('"klingon" is not an encoding');
  });

  const readings = [
    [{ price: '1,800' }, { priceMinor: 180_000 }],
    [{ price: '1 234,5' }, { priceMinor: 123_450 }],
    [
      { price: '1,00,000.50', currency: 'inr' },
      { priceMinor: 10_000_050, currency: 'INR' },
    ],
    [{ price: '19,90 €', currency: 'EUR' }, { priceMinor: 1990 }],
    [{ price: '¥1,800', currency: 'JPY' }, { priceMinor: 1800 }],
    [{ price: '1.800', currency: 'KWD' }, { priceMinor: 1800 }],
    [{ stock: '１８００' }, { stock: 1800 }],
    [{ stock: '0' }, { stock: 0 }],
    [{ stock: '1.800' }, { stock: 1800 }],
    [
      { price: '$9.990', list_price: '10.000', currency: 'CLP' },
      { priceMinor: 9990, listPriceMinor: 10_000 },
    ],
    [{ starts_at: '2027年3月1日下午3点' }, { startsAt: '2027-03-01T07:00:00.000Z' }],
    [{ starts_at: 'March 1, 2027 12:05 AM' }, { startsAt: '2027-02-28T16:05:00.000Z' }],
    [{ starts_at: '01.03.2027 10:00 GMT+1' }, { startsAt: '2027-03-01T09:00:00.000Z' }],
    [{ starts_at: '2027-03-01T10:00:00.250-0330' }, { startsAt: '2027-03-01T13:30:00.250Z' }],
    [{ ends_at: '2027-03-01 24:00' }, { endsAt: '2027-03-01T16:00:00.000Z' }],
    [{ sku: '=""00123""' }, { sku: '00123' }],
    [{ description: '好，'.repeat(300) }, { description: '好，'.repeat(300) }],
    [{ title: '=1+1 <b>' }, { title: '=1+1 <b>' }],
    [{ pay_within_seconds: 'none' }, { payWithinSeconds: null }],
    [
      { mode: '抽签', group_id: 'shoe', challenge: 'Y' },
      { mode: 'raffle', groupId: 'shoe', challenge: true },
    ],
    [
      {
        模式: '排队',
        排队开放时间: '2026-12-31 23:00',
        每秒订单数: '50',
        未中签加权: '是',
        限定人群: 'vip',
        规格: '42',
      },
      {
        mode: 'queue',
        queueOpensAt: '2026-12-31T15:00:00.000Z',
        ordersPerSecond: 50,
        rewardLosses: true,
        audience: 'vip',
        option: '42',
      },
    ],
    [{ '# margin': '12%', Notes: 'ask finance' }, { title: 'Tea' }],
  ];
  for (const [cells, fields] of readings) {
    it(`reads ${JSON.stringify(cells).slice(0, 60)}`, async () => {
      const reading = await read(sheet(cells));
      expect(reading.faults).to.deep.equal([]);
      expect(reading.sales[0]).to.include(fields);
    });
  }

  it('reads early access from a cell, and from the list that the API has', async () => {
    const earlyAccess = [
      { audience: 'vip', startsAt: '2026-12-31T01:00:00.000Z' },
      { audience: 'campaign:gala', startsAt: '2026-12-31T07:00:00.000Z' },
    ];
    const files = [
      sheet({ early_access: 'vip 2026-12-31 09:00; campaign:gala=Dec 31, 2026 3:00 PM' }),
      sheet({ 优先购: 'vip：2026年12月31日 9点\ncampaign:gala　2026/12/31 15:00；' }),
      JSON.stringify([{ ...sales[0], earlyAccess }]),
    ];
    for (const file of files)
      expect((await read(file)).sales[0].earlyAccess, file).to.deep.equal(earlyAccess);
  });

  const refusals = [
    [{ early_access: 'vip' }, '2 early_access: "vip" is not an audience and its start'],
    [{ early_access: '2026-12-31 09:00' }, '2 early_access: "2026-12-31 09:00" is not an audience'],
    [{ early_access: 'vip 2028-01-01 09:00' }, '2 early_access: must be before'],
    [{ orders_per_second: '5' }, '2 orders_per_second: '],
    [{ stock: '5.000' }, '2 stock: "5.000" could mean 5000 or 5'],
    [{ price: '1.999' }, '2 price: "1.999" could mean 1999 or 1.999'],
    [{ stock: '1,000', price: '19,90' }, '2 stock: "1,000" could mean 1000 or 1'],
    [{ stock: '1,80' }, '2 stock: "1,80" is not a whole number'],
    [{ stock: '1,0000' }, '2 stock: "1,0000" is not a whole number'],
    [{ price: `1${' '.repeat(200)}0` }, '2 price: is too long'],
    [{ stock: '-1' }, '2 stock: "-1" is not a whole number'],
    [{ stock: '' }, '2 stock: is empty'],
    [{ price: '19.9', currency: 'JPY' }, '2 price: "19.9" has too many decimals: JPY has none'],
    [{ price: '$19.90' }, '2 price: "$19.90" is not a price in CNY'],
    [{ price: '2万' }, '2 price: "2万" is not a price in CNY'],
    [{ currency: 'yuan' }, '2 currency: "yuan" must be an ISO 4217 code'],
    [{ currency: '', list_price: '9.90' }, '2 currency: is empty'],
    [{ starts_at: 'soon', visible_at: '2027-01-01 00:00' }, '2 starts_at: "soon" is not a time'],
    [{ price: '1.2.3' }, '2 price: "1.2.3" is not a price'],
    [{ starts_at: '03/04/2027' }, '2 starts_at: "03/04/2027" could be day/month or month/day'],
    [{ starts_at: '2027-02-30 10:00' }, '2 starts_at: "2027-02-30 10:00" is not a real date'],
    [{ starts_at: '2027-03-01 10:00 CST' }, '2 starts_at: "2027-03-01 10:00 CST" is not a time'],
    [{ ends_at: '2027-03-01' }, '2 ends_at: "2027-03-01" needs a time of day'],
    [{ ends_at: '2026-03-01 10:00' }, '2 ends_at: must be after the start'],
    [{ sku: '1.23E+17' }, '2 sku: "1.23E+17" has lost digits'],
    [{ id: 'Big Sale' }, '2 id: "Big Sale" must be 1 to 64 of a-z'],
    [{ max_per_buyer: '0' }, '2 max_per_buyer: "0" must be at least 1'],
    [{ waitlist: 'maybe' }, '2 waitlist: "maybe" is not yes or no'],
    [{ max_per_byer: '2' }, '1 max_per_byer: is not a known column'],
    [{ 'list price (cents)': '2' }, '1 list price (cents): is not a known column'],
    [{ 库存: '2' }, '1 库存: means the same as the column "stock"'],
  ];
  for (const [cells, fault] of refusals) {
    it(`refuses ${JSON.stringify(cells).slice(0, 60)}`, async () => {
      const { faults } = await read(sheet(cells));
      expect(faults.map((found) => found.slice(0, fault.length))).to.deep.equal([fault]);
    });
  }

  it('reads every price exactly', async () => {
    const price = fc.record({
      minor: fc.integer({ min: 0, max: 1e12 }),
      currency: fc.constantFrom('CNY', 'JPY', 'KWD'),
    });
    const prices = fc.sample(price, { seed: 1, numRuns: 500 });
    const reading = await read(
      sheet(...prices.map(({ minor, currency }) => ({ price: toMajor(minor, currency), currency }))),
    );
    expect(reading.sales.map(({ priceMinor }) => priceMinor)).to.deep.equal(prices.map(({ minor }) => minor));
  });

  it('refuses the hours that Berlin skips and repeats', async () => {
    const times = ['2027-03-28 02:30', '2027-10-31 02:30', '2027-10-31 02:30+01:00', '2027-03-28 03:00'];
    const { faults } = await read(sheet(...times.map((time) => ({ starts_at: time }))), {
      timeZone: 'Europe/Berlin',
    });
    expect(faults).to.have.length(2);
    expect(faults[0]).to.match(/^2 starts_at: .* does not exist in Europe\/Berlin/);
    expect(faults[1]).to.match(/^3 starts_at: .* happens twice in Europe\/Berlin/);
  });

  it('names the option when a time has no zone', async () => {
    expect((await read(clean, { timeZone: null })).faults[0]).to.match(/^2 starts_at: .*--time-zone/);
    expect(await refusalOf(read(clean, { timeZone: 'Mars/Olympus' }))).to.include('is not a time zone');
  });

  it('numbers rows as a spreadsheet does, and never takes an unquoted 1,800 for 1', async () => {
    const { faults } = await read('March\n\nid,description,stock,sku\na,"two\nlines",1,\n\nb,,1,800,\n');
    expect(faults.find((fault) => fault.includes('cells'))).to.match(
      /^6 null: has 5 cells, but the header has 4/,
    );
    expect(await refusalOf(read('id,title\na,Tea\nb,"Pot\nc,Cup\n'))).to.match(/^Row 3 has a quotation mark/);
  });

  it('names the cells of a workbook that hold no usable value', async () => {
    const { faults } = await read(fixture('faulty.xlsx'));
    expect(
      faults.filter((fault) => !fault.includes('new sale')).map((fault) => fault.split(/[.(]\D/)[0]),
    ).to.deep.equal([
      '2 sku: was turned into a date',
      '2 max_per_buyer: holds a formula with no result ',
      '3 stock: is empty',
      '3 sku: "123456789012345700" has lost digits by being stored as a number',
      '3 max_per_buyer: holds a formula with no result ',
      '3 group_id: is merged with the cell above',
    ]);
  });

  it("refuses a workbook's end that is a day alone, and takes one that shows midnight", async () => {
    const parts = unzipSync(fixture('openpyxl.xlsx'));
    const atMidnight = (format) => {
      const edited = (name, edit) => ({ [name]: Buffer.from(edit(Buffer.from(parts[name]).toString())) });
      const files = {
        ...parts,
        ...edited('xl/styles.xml', (xml) => xml.replace(/formatCode="y[^"]*"/g, `formatCode="${format}"`)),
        ...edited('xl/worksheets/sheet1.xml', (xml) => xml.replace(/<v>(46\d{3})\.\d+</g, '<v>$1<')),
      };
      return read(Buffer.from(zipSync(files)));
    };
    expect((await atMidnight('yyyy-mm-dd')).faults.join()).to.include('needs a time of day');
    expect((await atMidnight('yyyy-mm-dd h:mm')).faults.join()).not.to.include('needs a time of day');
  });

  it('says why a whole file cannot be read', async () => {
    expect(await refusalOf(read(''))).to.include('No header row');
    expect(await refusalOf(read('id,title\n'))).to.include('no sales');
    expect(await refusalOf(read('[{"id": '))).to.include('not valid JSON');
    expect(await refusalOf(read('[1]', { name: 'a.json' }))).to.include('must be a list of sales');
    expect(await refusalOf(read(fixture('openpyxl.xlsx').subarray(0, 999)))).to.include('damaged');
    expect(await refusalOf(read(Buffer.from('d0cf11e0a1b11ae1', 'hex')))).to.include('old xls');
    expect(await refusalOf(read(`id,stock\n${'a,1\n'.repeat(MAX_SALES + 1)}`))).to.include(
      'more than 20,000 sales',
    );
  });

  it('refuses a small workbook that would fill the memory', async () => {
    const parts = unzipSync(fixture('openpyxl.xlsx'));
    const withSheet = (xml) => ({
      name: 'a.xlsx',
      bytes: Buffer.from(zipSync({ ...parts, 'xl/worksheets/sheet1.xml': xml }, { level: 1 })),
    });
    expect(await refusalOf(readApart(withSheet(new Uint8Array(65 * 2 ** 20))))).to.include(
      'unpacks to more than',
    );
    const farCell =
      '<worksheet><sheetData><row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData></worksheet>';
    expect(await refusalOf(readApart(withSheet(strToU8(farCell))))).to.include('too big to read');
  });
});
