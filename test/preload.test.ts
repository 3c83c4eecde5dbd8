import { readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { execaNode } from 'execa';
import iconv from 'iconv-lite';
import { MAX_FILE_BYTES } from '../engine/preload/preload.ts';
import { startStack } from './support/stack.ts';

const HEADER = 'id,title,price,currency,stock,starts_at,ends_at';
const WINDOW = '2020-01-01 10:00,2099-01-01 10:00';

describe('preload', function () {
  this.timeout(90_000);
  let stack;
  before(async () => {
    stack = await startStack();
  });
  after(() => stack?.stop());

  const post = (contents, query = '') =>
    stack.admin.post(
      `/api/admin/preload?name=sales.csv&timeZone=Asia/Shanghai${query}`,
      Buffer.from(contents),
    );
  const upload = async (contents, query?) => (await post(contents, query)).body;
  const sale = async (id) => (await stack.admin.get(`/api/admin/sales/${id}`)).body;
  const actions = (report) => report.sales.map(({ action }) => action);
  const places = (report) => report.faults.map(({ row, column }) => `${row} ${column}`);

  it('previews the template, loads it, and then finds nothing to change', async () => {
    const template = readFileSync('examples/sales.csv');
    const preview = await upload(template, '&dryRun=true');
    expect(preview).to.deep.include({ applied: false, faults: [] });
    expect(actions(preview)).to.deep.equal(Array(5).fill('create'));
    expect(await sale('longjing')).to.include({ code: 'not_found' });

    expect(await upload(template)).to.deep.equal({ ...preview, applied: true });
    expect(await sale('longjing')).to.include({
      title: '明前龙井 250 克',
      priceMinor: 8990,
      startsAt: '2030-03-01T12:00:00.000Z',
      waitlist: true,
    });
    expect(await sale('runner-41')).to.include({ groupId: 'runner', challenge: true });
    expect(await sale('camera')).to.include({ mode: 'raffle' });
    expect(actions(await upload(template))).to.deep.equal(Array(5).fill('unchanged'));
  });

  it('has the template in Chinese too', async () => {
    const termsOf = async (file) =>
      (await upload(readFileSync(file, 'utf8').replace(/\n(?=.)/g, '\nnew-'), '&dryRun=true')).sales.map(
        ({ fields }) => ({ ...fields, title: undefined }),
      );
    expect(await termsOf('examples/sales.zh-CN.csv'))
      .to.have.length(5)
      .and.deep.equal(await termsOf('examples/sales.csv'));
  });

  it('puts a sale on offer, and does not undo its orders when loaded again', async () => {
    await upload(`${HEADER}\nagain,Pot,5,CNY,10,${WINDOW}`);
    expect((await stack.buyer('buyer-1').buy('again')).body.status).to.equal('ordered');
    const report = await upload(`${HEADER}\nagain,Teapot,5,CNY,10,${WINDOW}`);
    expect(report.sales).to.deep.equal([
      {
        row: 2,
        id: 'again',
        action: 'update',
        currency: 'CNY',
        fields: { title: { from: 'Pot', to: 'Teapot' } },
        warnings: [],
      },
    ]);
    expect(await sale('again')).to.include({ title: 'Teapot', sold: 1, remaining: 9 });
  });

  it('applies what its preview showed, or shows it again', async () => {
    await stack.createSale({ id: 'seen', stock: 200 });
    const sheet = 'id,stock\nseen,300';
    const preview = await upload(sheet, '&dryRun=true');
    await stack.admin.patch('/api/admin/sales/seen', { stock: 350 });

    const again = await upload(sheet, `&expect=${preview.fingerprint}`);
    expect(again).to.include({ applied: false, outdated: true });
    expect(again.sales[0].fields).to.deep.equal({ stock: { from: 350, to: 300 } });
    expect(await sale('seen')).to.include({ stock: 350 });

    await stack.buyer('buyer-1').buy('seen');
    expect(await upload(sheet, `&expect=${again.fingerprint}`), 'an order is no change').to.include({
      applied: true,
    });
    expect(await sale('seen')).to.include({ stock: 300 });
  });

  it('marks what a file would take from a live sale, and times in the past', async () => {
    await stack.createSale({ id: 'live', stock: 10, endsAt: '2099-01-01T00:00:00Z' });
    const warningsOf = async (sheet) =>
      (await upload(sheet, '&dryRun=true')).sales[0].warnings.map(({ field, code }) => `${field} ${code}`);
    expect(await warningsOf('id,stock,ends_at\nlive,11,2099-02-01 10:00')).to.deep.equal([]);
    expect(await warningsOf('id,stock,ends_at\nlive,9,2098-01-01 10:00')).to.deep.equal([
      'stock lowers_live_stock',
      'endsAt shortens_live_sale',
    ]);
    expect(await warningsOf('id,starts_at\nlive,2098-01-01 10:00')).to.deep.equal([
      'startsAt shortens_live_sale',
    ]);
    expect(await warningsOf(`${HEADER}\nold,Pot,5,CNY,10,2020-01-01 10:00,2020-01-02 10:00`)).to.deep.equal([
      'startsAt in_the_past',
      'endsAt in_the_past',
    ]);
  });

  it('keeps what a file leaves out, and resets what it leaves empty', async () => {
    await stack.createSale({
      id: 'yen',
      currency: 'JPY',
      sku: 'A-1',
      maxPerBuyer: 3,
      payWithinSeconds: 60,
      waitlist: true,
    });
    expect((await upload('id,price,sku,max_per_buyer\nyen,"1,800",,')).applied).to.equal(true);
    expect(await sale('yen')).to.include({
      priceMinor: 1800,
      sku: null,
      maxPerBuyer: 1,
      payWithinSeconds: 60,
      waitlist: true,
    });
    await upload('[{ "id": "yen", "payWithinSeconds": null }]');
    expect(await sale('yen')).to.include({ priceMinor: 1800, payWithinSeconds: null });
    expect(places(await upload('id,currency\nyen,CNY'))).to.deep.equal(['2 price']);
  });

  it("lists the file's faults and the ledger's together, and writes nothing", async () => {
    await upload(`${HEADER}\nbusy,Pot,5,CNY,10,${WINDOW}`);
    await Promise.all(['buyer-1', 'buyer-2'].map((buyer) => stack.buyer(buyer).buy('busy')));
    const good = `good,Cup,5,CNY,1,${WINDOW}`;
    const tooFew = `busy,Pot,5,CNY,1,${WINDOW}`;

    const report = await upload([HEADER, good, tooFew, `bad,Cup,cheap,CNY,many,${WINDOW}`, good].join('\n'));
    expect(places(report)).to.deep.equal(['3 stock', '4 stock', '4 price', '5 id']);
    expect(report.faults[0].detail).to.include('2');
    expect(report.faults[3].detail).to.equal('"good" is also in row 2');

    expect(await upload([HEADER, good, tooFew].join('\n'))).to.include({ applied: false });
    expect(await upload(`${HEADER},colour\n${good},red`)).to.include({ applied: false });
    expect(await sale('good')).to.include({ code: 'not_found' });
  });

  const causes = (report) => report.faults.map(({ column, code, params }) => [column, code, params]);

  it("gives the code and figures of each fault, whether the sheet's, the schema's or the ledger's", async () => {
    await upload(`${HEADER}\ntaken,Pot,5,CNY,10,${WINDOW}`);
    await stack.buyer('buyer-1').buy('taken');
    const rows = [
      `taken,Pot,5,CNY,0,${WINDOW},`,
      `cells,Cup,19.9,JPY,5.000,${WINDOW},0`,
      `dear,Cup,99999999999,CNY,1,${WINDOW},`,
      'backwards,Cup,5,CNY,1,2030-01-02 10:00,2030-01-01 10:00,',
      `taken,Pot,5,CNY,10,${WINDOW},`,
    ];
    expect(causes(await upload([`${HEADER},max_per_buyer,colour`, ...rows].join('\n')))).to.deep.equal([
      ['colour', 'unknown_column', {}],
      ['stock', 'below_taken', { minimum: 1 }],
      ['stock', 'ambiguous_number', { value: '5.000', asThousands: 5000, asDecimals: 5 }],
      ['max_per_buyer', 'too_small', { minimum: 1 }],
      ['price', 'too_many_decimals', { value: '19.9', currency: 'JPY', decimals: 0 }],
      ['price', 'price_too_high', { maximumMinor: 1e12, currency: 'CNY' }],
      ['ends_at', 'not_after_start', {}],
      ['id', 'repeated_id', { value: 'taken', firstRow: 2 }],
    ]);
  });

  it("keeps the code and figures of what the reader's process finds", async () => {
    expect((await upload('id,title\na,Tea\nb,"Pot\n')).faults).to.deep.equal([
      {
        row: null,
        column: null,
        code: 'broken_quotes',
        params: { row: 3 },
        detail: 'Row 3 has a quotation mark (") that is not closed, or text after the closing one.',
      },
    ]);
    expect(causes(await upload('[{ "id": "a", "stock": [1] }]'))[0]).to.deep.equal([
      'stock',
      'not_one_value',
      {},
    ]);
    const workbook = await upload(readFileSync('test/fixtures/faulty.xlsx'));
    expect(causes(workbook)).to.deep.include(['group_id', 'merged_cell', {}]);
  });

  it('loads thousands of sales at once, and refuses a file that is too large', async () => {
    const rows = Array.from(
      { length: 3000 },
      (_, index) => `bulk-${index},Cup,5,CNY,${index},2099-01-01 10:00,2099-01-02 10:00`,
    );
    expect((await upload([HEADER, ...rows].join('\n'))).sales).to.have.length(3000);
    expect(await sale('bulk-2999')).to.include({ stock: 2999, remaining: 2999 });
    expect((await post(Buffer.alloc(MAX_FILE_BYTES + 1))).status).to.equal(413);
  });

  describe('the command', () => {
    let folder;
    before(async () => {
      folder = await mkdtemp(join(tmpdir(), 'seckill-preload-'));
    });
    after(() => rm(folder, { recursive: true }));

    const run = (...words) =>
      execaNode('scripts/seckill.ts', ['preload', ...words], {
        nodeOptions: ['--import', 'tsx'],
        env: { ...stack.env, TZ: 'America/Lima' },
        reject: false,
      });

    it('names the options that a file needs, and loads it once they are given', async () => {
      const path = join(folder, 'sales.csv');
      await writeFile(path, iconv.encode(`${HEADER}\ngbk,茶壶,5,CNY,10,${WINDOW}`, 'gbk'));
      const options = ['--encoding', 'gbk', '--time-zone', 'Asia/Shanghai'];

      const undecodable = await run(path);
      expect(undecodable.exitCode).to.equal(1);
      expect(undecodable.stderr).to.include('--encoding');
      expect((await run(path, '--encoding', 'gbk')).stderr).to.match(
        /row 2, column starts_at: .*--time-zone/,
      );
      expect((await run(path, ...options, '--dry-run')).stdout).to.match(
        /create +gbk +title "茶壶", price 5\.00, .* starts_at 2020-01-01 10:00\+08:00, .*\n +warning: .*past.*\nDry run: 1 to create/,
      );
      expect(await sale('gbk')).to.include({ code: 'not_found' });

      const loaded = await run(path, ...options);
      expect(loaded.exitCode).to.equal(0);
      expect(loaded.stdout).to.include('1 created, 0 changed, 0 unchanged.');
      expect(await sale('gbk')).to.include({ title: '茶壶', startsAt: '2020-01-01T02:00:00.000Z' });
    });

    it('loads an export once it is given what that lacks, which it names once for all rows', async () => {
      const file = 'test/fixtures/shopify.csv';
      expect((await run(file)).stderr)
        .to.match(/row 1, each of the columns Vendor, Option1 Name, Option2 Name: .*--ignore-unknown/)
        .and.match(/rows 2, 4-6, column currency: .*--set/);
      const lacking = ['currency=USD', 'starts_at=2030-03-01 10:00Z', 'ends_at=2030-03-01 12:00Z'];
      const options = [
        '--ignore-unknown',
        '--map',
        'Vendor=description',
        ...lacking.flatMap((pair) => ['--set', pair]),
      ];
      expect((await run(file, ...options)).stdout)
        .to.include('Passed over 2 rows with only a picture: 3, 7')
        .and.include('4 created');
      expect(await sale('runner-9-blue')).to.include({
        groupId: 'runner',
        option: '9 / Blue',
        description: 'Peak',
      });
    });

    it('says when the file is not there', async () => {
      const { exitCode, stderr } = await run(join(folder, 'missing.csv'));
      expect(exitCode).to.equal(1);
      expect(stderr).to.match(/Cannot read .*missing\.csv/);
    });
  });
});
