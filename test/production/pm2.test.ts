import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { freePort } from '../../scripts/services/ports.ts';
import { clientOf } from '../support/client.ts';
import { bareEnv, useFolders } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { expectNoCounterFell, scrape } from '../support/metrics.ts';
import { saleInput, startStack } from '../support/stack.ts';
import { whileBuying } from './shoppers.ts';

const checkout = join(import.meta.dirname, '../..');
const ecosystem = join(checkout, 'ecosystem.config.cjs');

describe('Under pm2', function () {
  this.timeout(240_000);
  let stack;
  let url;
  let admin;
  let pm2;

  // Before the folders go: pm2 finds its daemon through one.
  after(() => pm2('kill').finally(() => stack.stop()));
  const newFolder = useFolders();

  const processes = async () => JSON.parse((await pm2('jlist')).stdout);
  const servers = async () => (await processes()).filter(({ name }) => name === 'seckill-server');
  const openSale = (id) => admin.put(`/api/admin/sales/${id}`, saleInput({ stock: 1_000_000 }));

  before(async () => {
    stack = await startStack({ servers: 0, workers: 0, env: { PORT: String(await freePort()) } });
    url = `http://127.0.0.1:${stack.env.PORT}`;
    // A new connection for each call, so that pm2 deals them out among the servers.
    const client = clientOf(url, stack.env.SECKILL_ADMIN_TOKEN);
    admin = { ...client, get: (path) => client.get(path, { connection: 'close' }) };

    const cwd = newFolder();
    const settings = Object.entries(stack.env).map(([name, value]) => `${name}=${String(value)}\n`);
    writeFileSync(join(cwd, '.env'), settings.join(''));
    const env = { ...bareEnv, PM2_HOME: newFolder(), PM2_DISCRETE_MODE: '1', PM2_DISABLE_VERSION_CHECK: '1' };
    pm2 = (...args) => execa(join(checkout, 'node_modules/.bin/pm2'), args, { cwd, env, extendEnv: false });
    await pm2('start', ecosystem);
  });

  it('is ready when the start returns', async () => {
    expect((await admin.get('/readyz')).body).to.eql({
      ready: true,
      redis: true,
      mysql: true,
      rabbitmq: true,
    });
    const metrics = await scrape(admin);
    expect(metrics.sum('processes', { role: 'worker' })).to.equal(2);
    expect(metrics.sum('processes', { role: 'server' }))
      .to.equal((await servers()).length)
      .and.be.above(1);
  });

  it('reloads every process under load, loses no request, and counts each in the metrics', async () => {
    await openSale('reloaded');
    const before = await processes();
    const scrapes = [];
    const { orders, mishaps } = await whileBuying(stack, url, 'reloaded', async () => {
      const reload = pm2('reload', ecosystem);
      while (reload.exitCode === null) scrapes.push(await scrape(admin));
      await reload;
    });
    expect(mishaps).to.eql([]);

    const after = await processes();
    expect(after.map(({ pm2_env }) => pm2_env.status)).to.eql(before.map(() => 'online'));
    expect(after.filter(({ pid }) => before.some((old) => old.pid === pid))).to.eql([]);

    // As Prometheus does, this keeps the last value of a series that is gone.
    await eventually(async () => {
      scrapes.push(await scrape(admin));
      const latest = new Map(scrapes.flatMap(({ series }) => [...series]));
      const buys = [...latest].filter(([name]) => /^answer_seconds_count.*\/buy\//.test(name));
      expect(buys.reduce((sum, [, calls]) => sum + calls, 0)).to.equal(orders);
      expect(buys.length).to.be.above(2);
    });
    expectNoCounterFell(scrapes);
  });

  it('control: killed servers do lose requests, and are replaced with no order lost', async () => {
    await openSale('killed');
    const { mishaps } = await whileBuying(stack, url, 'killed', async () => {
      for (const { pid } of await servers()) process.kill(pid, 'SIGKILL');
    });
    expect(mishaps.map(([code]) => code)).to.include('connection_lost');
    expect((await admin.get('/api/admin/audit')).body.ok).to.equal(true);
  });
});
