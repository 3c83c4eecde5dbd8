import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { IdListFault, readIdList } from '../core/id-list.ts';
import { CURRENCIES } from '../core/money.ts';
import { Unreadable } from '../engine/preload/cause.ts';
import { Numbers } from '../engine/preload/numbers.ts';
import { Times } from '../engine/preload/times.ts';
import { GOOD_CELLS, readFully, workbookParts, zipped } from './support/sheets.ts';

/** `FUZZ_SEED` and `FUZZ_RUNS` look further. A failure prints its seed and its smallest input. */
const runs = (usual) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? usual),
});

const madeOf = (pieces, maxLength) =>
  fc
    .array(
      fc.oneof(
        { weight: 9, arbitrary: fc.constantFrom(...pieces) },
        fc.string({ unit: 'binary', maxLength: 2 }),
      ),
      { maxLength },
    )
    .map((parts) => parts.join(''));

/** `text` with a few stretches replaced. */
const damaged = (text, pieces) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(6), madeOf(pieces, 2)), { minLength: 1, maxLength: 4 })
    .map((edits) =>
      edits.reduce((sum, [at, cut, put]) => sum.slice(0, at) + put + sum.slice(at + cut), text),
    );

/** Gives undefined for a named fault. Any other error fails the test. */
async function valueOf(read) {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Unreadable || error instanceof IdListFault) return undefined;
    throw error;
  }
}

describe('any input gives a value or a named fault', function () {
  this.timeout(300_000);
  const DIGITS = ['0', '1', '9', '000', '12', '2027', '99999999999999999999'];

  it('as a number', async () => {
    const text = madeOf([...DIGITS, '.', ',', ' ', "'", '-', 'e', '¥', '元', '１'], 7);
    const cell = fc.oneof(text, fc.double());
    const property = fc.asyncProperty(
      cell,
      text,
      fc.constantFrom(...CURRENCIES),
      async (value, sample, currency) => {
        const numbers = new Numbers([sample], ',');
        const [count = 0, minor = 0] = [
          await valueOf(() => numbers.count(value)),
          await valueOf(() => numbers.amount(value, currency)),
        ];
        expect(Number.isInteger(count) && count >= 0 && Number.isSafeInteger(minor) && minor >= 0).to.equal(
          true,
        );
      },
    );
    await fc.assert(property, runs(2000));
  });

  it('as a time', async () => {
    const pieces = [...DIGITS, '24', '-', '/', ':', '.', ' ', 'T', 'Z', '+', 'pm', '下午', '年', 'Mar'];
    const forms = [
      '2027-03-28T02:30:00.250+01:00',
      '2027年3月1日 下午3点',
      '3/25/2027 10:00 PM',
      '9999-12-31 23:59',
    ];
    const cell = fc.oneof(fc.date({ noInvalidDate: false }), ...forms.map((form) => damaged(form, pieces)));
    const property = fc.asyncProperty(cell, fc.boolean(), async (value, isEnd) => {
      const instant = await valueOf(() => new Times([], 'Europe/Berlin').instant(value, isEnd));
      if (instant) expect(new Date(instant).toISOString()).to.equal(instant);
    });
    await fc.assert(property, runs(2000));
  });

  it('as a workbook', async () => {
    const cells = {
      id: [7, '000'],
      ...GOOD_CELLS,
      price: [19.9, '0.00'],
      starts_at: [46_388, 'yyyy-mm-dd'],
      waitlist: true,
    };
    const parts = workbookParts([Object.keys(cells), Object.values(cells)]);
    const pieces = [
      ...DIGITS,
      '<',
      '>',
      '"',
      '/',
      '-',
      'e99',
      '&#x110000;',
      ' t="d"',
      '<mergeCell ref="A1:B9"/>',
    ];
    const part = fc
      .constantFrom(...Object.keys(parts))
      .chain((name) => damaged(parts[name], pieces).map((xml) => ({ [name]: xml })));
    const number = fc.tuple(fc.constantFrom('7', '19.9', '46388'), fc.double()).map(([old, value]) => ({
      'xl/worksheets/sheet1.xml': parts['xl/worksheets/sheet1.xml'].replace(`<v>${old}<`, `<v>${value}<`),
    }));
    const property = fc.asyncProperty(fc.oneof(part, number), async (edit) => {
      await valueOf(() => readFully(zipped({ ...parts, ...edit })));
    });
    await fc.assert(property, runs(300));
  });

  it('as an export or a list of ids', async () => {
    const pieces = [
      ...DIGITS,
      '"',
      ',',
      ';',
      '\n',
      '\r',
      "'",
      '<p>',
      '</li>',
      'variation',
      'user_id',
      '{"',
      '[',
    ];
    const files = ['shopify.csv', 'woocommerce.csv', 'sales.csv'].map((name) =>
      readFileSync(`test/fixtures/${name}`, 'utf8'),
    );
    const property = fc.asyncProperty(
      fc.oneof(...files.map((file) => damaged(file, pieces)), madeOf(pieces, 20)),
      async (file) => {
        await valueOf(() => readFully(file, { ignoreUnknown: true }));
        await valueOf(() => readIdList(Buffer.from(file)));
      },
    );
    await fc.assert(property, runs(300));
  });
});
