import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { execa } from 'execa';
import { eventually } from './support/eventually.ts';
import { startReceiver } from './support/receiver.ts';
import { startStack } from './support/stack.ts';

const SECKILL = fileURLToPath(new URL('../scripts/seckill.ts', import.meta.url));

describe('seckill rehearse', () => {
  let stack;
  let receiver;
  let folder;

  before(async () => {
    folder = mkdtempSync(join(tmpdir(), 'seckill-rehearse-'));
    receiver = await startReceiver();
    stack = await startStack({ env: receiver.env });
  });
  after(async () => {
    await stack?.stop();
    await receiver?.stop();
    rmSync(folder, { recursive: true });
  });

  /** With no URL of a service: it must do with HTTP alone. */
  function rehearse(args, settings = {}) {
    const { SECKILL_ADMIN_TOKEN, SECKILL_JWT_SECRET } = stack.env;
    const env = { SECKILL_ADMIN_TOKEN, SECKILL_JWT_SECRET, PORT: new URL(stack.url).port, ...settings };
    const command = ['--import', import.meta.resolve('tsx'), SECKILL, 'rehearse', ...args.split(' ')];
    return execa(process.execPath, command, { cwd: folder, env, extendEnv: false, reject: false });
  }

  async function expectNothingLeft() {
    expect((await stack.admin.get('/api/admin/sales')).body.items).to.deep.equal([]);
    expect(await stack.db('events')).to.deep.equal([]);
    expect(await stack.db('movements')).to.deep.equal([]);
    await eventually(async () => expect(await stack.db('claims')).to.deep.equal([]));
    expect(receiver.attempts).to.deep.equal([]);
  }

  const firstOrder = () => eventually(async () => (await stack.db('claims').first()) ?? false);

  it('sells out to a crowd with repeat clickers, reports, and leaves nothing behind', async () => {
    const { stdout, stderr, exitCode } = await rehearse(
      '--buyers 200 --stock 50 --connections 20 --repeat-clickers 25 --json',
    );
    expect(exitCode, stderr).to.equal(0);
    const report = JSON.parse(stdout);
    expect(report).to.deep.include({
      ok: true,
      buyers: 200,
      orders: 50,
      admitted: 50,
      outcomes: { ordered: 50, sold_out: 150 },
    });
    expect(report.refusals, 'each losing clicker is refused five times')
      .to.have.property('sold_out')
      .above(250);
    expect(report.audit.drops).to.have.length(1);
    expect(report.soldOutAfterSeconds).to.be.above(0).and.at.most(report.seconds);
    expect(report.latency.winners.p99Ms).to.be.at.least(report.latency.winners.p50Ms).and.above(0);
    expect(stderr).to.include('200 of 200 buyers, 50 orders');
    await expectNothingLeft();
  });

  it('runs a queue at its pace, and has every buyer read the result', async () => {
    const { stdout, stderr, exitCode } = await rehearse(
      '--queue 4 --orders-per-second 20 --buyers 100 --stock 50 --connections 20 --json',
    );
    expect(exitCode, stdout + stderr).to.equal(0);
    const report = JSON.parse(stdout);
    expect(report).to.deep.include({ ok: true, buyers: 100, admitted: 100, orders: 50 });
    expect(report.outcomes.ordered).to.equal(50);
    expect(report.queue.servedAfterSeconds).to.be.above(1);
    expect(report.queue.shuffledAfterSeconds).to.be.above(0);
    await expectNothingLeft();
  }).timeout(120_000);

  it('takes tokens from a file, and reports as text', async () => {
    const tokens = Array.from({ length: 12 }, (_, index) => stack.token(`buyer-${index}`));
    writeFileSync(join(folder, 'tokens.txt'), `\uFEFF${tokens.join('\r\n')}\r\n\r\n`);
    const settings = { SECKILL_JWT_SECRET: '', PORT: '' };
    const { stdout, stderr, exitCode } = await rehearse(
      `--url ${stack.url} --tokens tokens.txt --stock 20 --poll --fresh`,
      settings,
    );
    expect(exitCode, stderr).to.equal(0);
    expect(stdout)
      .to.match(/^Orders +12 of 20 units/m)
      .and.match(/^Sold out +no$/m)
      .and.match(/^Audit +passed$/m);
    await expectNothingLeft();
  });

  it('is hidden from buyers while it runs, and cleans up after Ctrl-C', async () => {
    const running = rehearse('--buyers 1000 --per-second 20 --connections 10 --json');
    await firstOrder();
    expect((await stack.client().get('/api/sales')).body.items).to.deep.equal([]);
    running.kill('SIGINT');
    expect(JSON.parse((await running).stdout).buyers).to.be.within(1, 999);
    await expectNothingLeft();
  });

  it('fails when the audit does', async () => {
    const running = rehearse('--buyers 1000 --per-second 20 --connections 10');
    await stack
      .db('claims')
      .where('id', (await firstOrder()).id)
      .update({ quantity: 2 });
    running.kill('SIGINT');
    const { stdout, exitCode } = await running;
    expect(stdout)
      .to.match(/^Audit +FAILED$/m)
      .and.match(/^Audit, stock: /m);
    expect(exitCode).to.equal(1);
    await expectNothingLeft();
  });

  const wrong = 'not-the-secret-of-this-deployment-0123456789';
  for (const [args, settings, message] of [
    ['--tokens header.txt', {}, 'Line 1 of header.txt is not a token'],
    ['--tokens one.txt --buyers 2', {}, 'each of 2 buyers needs one'],
    ['--buyers 1', { SECKILL_JWT_SECRET: '' }, 'tokens must come from a file'],
    ['--buyers 1', { SECKILL_JWT_SECRET: wrong }, "The first buyer's token does not work"],
    ['--buyers 1', { SECKILL_ADMIN_TOKEN: wrong }, 'was answered with 401'],
    ['--seconds 3601', {}, '--seconds can be at most 3600'],
    ['--url URL/sale', {}, '--url must be an address'],
  ] as const) {
    it(`says: ${message}`, async () => {
      writeFileSync(join(folder, 'header.txt'), `token\n${stack.token('buyer-1')}`);
      writeFileSync(join(folder, 'one.txt'), stack.token('buyer-1'));
      const { stderr, exitCode } = await rehearse(args.replace('URL', stack.url), settings);
      expect(stderr).to.include(message).and.not.include('    at ');
      expect(exitCode).to.equal(1);
      await expectNothingLeft();
    });
  }
});
