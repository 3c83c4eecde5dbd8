import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { freePort } from '../scripts/services/ports.ts';
import { clientOf } from './support/client.ts';
import { ended, printed, seckill, useFolders } from './support/command.ts';
import { freshEnv } from './support/stack.ts';
import { useStack } from './support/suite.ts';

/** The processes that `pid` started, and those that they did. */
async function descendantsOf(pid) {
  const { stdout } = await execa('pgrep', ['-P', String(pid)], { reject: false });
  const children = stdout.split('\n').filter(Boolean);
  return [...children, ...(await Promise.all(children.map(descendantsOf))).flat()];
}

// One story, because each start of the services takes seconds.
describe('seckill dev', function () {
  this.timeout(180_000);
  const children = [];
  after(() => Promise.all(children.filter((child) => child.kill())));
  const newFolder = useFolders();
  let cwd;
  let dev;
  let order;

  async function startDev(env = {}, folder = cwd) {
    const child = seckill(['dev'], { cwd: folder, env: { PORT: String(await freePort()), ...env } });
    children.push(child);
    const addresses = /Sales +(\S+)[^]*Example shop +(\S+)[^]*Admin token +(\S+)\n/;
    const [, url, shopUrl, adminToken] = await printed(child, addresses);
    return {
      child,
      url,
      shopUrl,
      adminToken,
      admin: clientOf(url, adminToken),
      pids: await descendantsOf(child.pid),
    };
  }
  const buyer = async (userId = 'buyer-1') =>
    clientOf(dev.url, (await seckill(['token', userId], { cwd })).stdout);

  before(async () => {
    cwd = newFolder();
    dev = await startDev();
  });

  it('sells the sample with no settings at all', async () => {
    ({ order } = (await (await buyer()).buy('sample')).body);
    expect(order).to.include({ saleId: 'sample', userId: 'buyer-1', status: 'unpaid' });
    expect((await fetch(order.checkoutUrl)).url).to.include('/login?return_to=');
    expect((await (await buyer()).claim('sample')).body.status).to.equal('claimed');
  });

  it('has a sample of each kind', async () => {
    const { items } = (await clientOf(dev.url).get('/api/sales')).body;
    for (const feature of [
      { state: 'upcoming' },
      { waitlist: true },
      { mode: 'raffle' },
      { mode: 'queue' },
      { option: 'EU 42' },
      { challenge: true },
    ]) {
      const [[field, value]] = Object.entries(feature);
      expect(items.map((sale) => sale[field])).to.include(value);
    }
    expect(items.filter((sale) => sale.groupId)).to.have.length(3);
    for (const text of items.flatMap(({ title, description }) => [title, description]))
      expect(text)
        .to.match(/[a-z]{3}/)
        .and.match(/\p{Script=Han}{2}/u);
    expect((await clientOf(dev.url).get('/api/campaigns/sample')).status).to.equal(200);
  });

  it('lets the sample member buy early, and nobody else', async () => {
    expect((await (await buyer('member')).buy('sample-early')).body.status).to.equal('ordered');
    expect((await (await buyer()).buy('sample-early')).body.code).to.equal('not_eligible');
  });

  it('lends its settings to other commands, but never mixes them with those of another deployment', async () => {
    expect((await seckill(['audit', 'sample'], { cwd })).exitCode).to.equal(0);
    const { MYSQL_URL } = await freshEnv();
    expect((await seckill(['audit'], { cwd, env: { MYSQL_URL } })).stderr).to.include('REDIS_URL is not set');
  });

  it('listens on loopback only', async function () {
    const { stdout, failed } = await execa('ss', ['-Hltnp'], { reject: false });
    if (failed) this.skip();
    const addresses = stdout
      .split('\n')
      .filter((line) => [dev.child.pid, ...dev.pids].some((pid) => line.includes(`pid=${pid},`)))
      .map((line) => line.split(/\s+/)[3]);
    // The server, the shop, MySQL, Redis, and the broker with its two ports for Erlang.
    expect(addresses).to.have.length.of.at.least(7);
    for (const address of addresses) expect(address).to.match(/^(127\.0\.0\.1|\[::1\]):/);
  });

  it('names a taken port, and a folder that is in use', async () => {
    const { port } = new URL(dev.url);
    const [samePort, sameFolder] = await Promise.all([
      seckill(['dev'], { cwd: newFolder(), env: { PORT: port } }),
      seckill(['dev'], { cwd, env: { PORT: '0' } }),
    ]);
    expect(samePort.stderr).to.include(`Port ${port} is taken`);
    expect(sameFolder.stderr).to.include(`in use by process ${dev.child.pid}`);
    expect((await dev.admin.get('/readyz')).status).to.equal(200);
  });

  it('leaves nothing running when it is killed, and starts again with its data', async () => {
    const killed = dev;
    killed.child.kill('SIGKILL');
    // The shop runs in that process.
    await ended([killed.child.pid]);
    dev = await startDev();
    await ended(killed.pids);
    expect(dev).to.include({ adminToken: killed.adminToken, shopUrl: killed.shopUrl });
    expect((await dev.admin.get('/api/admin/sales/sample')).body).to.include({ sold: 1, remaining: 99 });
    expect((await (await buyer()).buy('sample')).body.order.id).to.equal(order.id);
  });

  it('stops everything on Ctrl-C', async () => {
    dev.child.kill('SIGINT');
    expect(await dev.child).to.include({ exitCode: 0, stderr: '' });
    await ended(dev.pids);
  });

  it('uses the services that it is given, and ends when its worker does', async () => {
    const { MYSQL_URL, REDIS_URL, AMQP_URL } = await freshEnv();
    const folder = newFolder();
    dev = await startDev({ MYSQL_URL, REDIS_URL, AMQP_URL }, folder);
    for (const name of ['mysql', 'redis', 'rabbitmq'])
      expect(existsSync(join(folder, '.seckill', name))).to.equal(false);
    expect((await dev.admin.get('/api/admin/envelopes/sample')).status).to.equal(200);

    const { stdout: worker } = await execa('pgrep', ['-P', String(dev.child.pid), '-f', 'worker$']);
    process.kill(Number(worker), 'SIGKILL');
    const { exitCode, stderr } = await dev.child;
    expect(stderr).to.include('The worker ended (SIGKILL)');
    expect(exitCode).to.equal(1);
    await ended(dev.pids);
  });
});

describe("seckill dev with a deployment's settings", function () {
  this.timeout(60_000);
  const stack = useStack({ workers: 0 });
  const newFolder = useFolders();

  it('adds no samples beside its sales', async () => {
    const sale = await stack.createSale();
    const child = seckill(['dev'], { cwd: newFolder(), env: stack.env });
    await printed(child, /gets no samples[^]*Seckill is ready/).finally(() => child.kill('SIGINT'));
    expect((await child).exitCode).to.equal(0);
    expect(await stack.db('drops').pluck('id')).to.eql([`sale:${sale.id}`]);
  });
});
