import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { get } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect } from 'chai';
import { freePort } from '../../scripts/services/ports.ts';
import { clientOf } from '../support/client.ts';
import { useFolders } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { inSeconds, saleInput, startStack } from '../support/stack.ts';
import { startNginx } from '../../bench/nginx.ts';
import { whileBuying } from './shoppers.ts';

const ORIGINS = ['https://shop.example', 'https://app.example'];
const times = (length, make) => Promise.all(Array.from({ length }, (_, index) => make(index)));

describe('Behind nginx', function () {
  this.timeout(120_000);
  let stack;
  let nginx;
  let ports;
  let anyone;
  /** What got past nginx. The servers run in this process, so Node tells of each request. */
  let reached = [];
  const note = ({ request, socket }) => reached.push({ path: request.url, socket, port: socket.localPort });

  after(async () => {
    unsubscribe('http.server.request.start', note);
    await nginx.stop();
    await stack.stop();
  });
  const newFolder = useFolders();

  const buyer = (userId) => clientOf(nginx.url, stack.token(userId));
  const reaching = (path) => reached.filter((request) => request.path === path);
  const cached = (call) => eventually(async () => (await call()).headers['x-cache'] === 'HIT');

  before(async () => {
    const env = { SECKILL_TRUST_PROXY: '1', SECKILL_CORS_ORIGINS: ORIGINS.join() };
    stack = await startStack({ servers: 0, env });
    ports = [await freePort(), await freePort()];
    for (const port of ports) await stack.startServer({ PORT: String(port) });
    nginx = await startNginx(newFolder(), ports);
    anyone = clientOf(nginx.url);
    subscribe('http.server.request.start', note);
  });
  beforeEach(() => (reached = []));

  it('spreads calls over the servers, on connections that it keeps', async () => {
    for (let call = 0; call < 40; call++) await anyone.get('/api/time');
    const calls = reaching('/api/time');
    expect(ports.map((port) => calls.filter((call) => call.port === port).length)).to.eql([20, 20]);
    // One to each server from each of nginx's two workers.
    expect(new Set(calls.map(({ socket }) => socket)).size).to.be.at.most(4);
  });

  it('serves static files from its cache, compressed as each browser asks', async () => {
    const page = await anyone.get('/');
    expect(page.headers).to.have.property('content-security-policy');
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(page.body);
    for (const encoding of ['br', 'gzip', 'identity']) {
      await anyone.get(script, { 'accept-encoding': encoding });
      const { headers } = await anyone.get(script, { 'accept-encoding': encoding });
      expect([headers['x-cache'], headers['content-encoding'] ?? 'identity']).to.eql(['HIT', encoding]);
    }
    expect(reaching(script)).to.have.length(3);
  });

  it('passes each event of a stream on at once', async () => {
    const { id } = await stack.createSale();
    const [stream] = await once(get(`${nginx.url}/api/stream`), 'response');
    let text = '';
    stream.on('data', (chunk) => (text += chunk));
    await buyer('buyer-1').buy(id);
    await eventually(() => new RegExp(`"id":"${id}".*"remaining":9`).test(text));
    stream.destroy();
  });

  it('answers a crowd of readers itself, and soon shows a change', async () => {
    const path = `/api/sales/${(await stack.createSale({ id: 'read' })).id}`;
    await cached(() => anyone.get(path));
    const answers = await times(200, (index) => buyer(`buyer-${index}`).get(path));
    expect(answers.map(({ body }) => body.remaining)).to.eql(answers.map(() => 10));
    expect(reaching(path).length).to.be.below(20);

    await buyer('buyer-1').buy('read');
    await eventually(async () => (await anyone.get(path)).body.remaining === 9);
  });

  it('keeps the slots, and a page with its preview for the host that was asked', async () => {
    await cached(() => anyone.get('/api/slots'));
    const { id } = await stack.createSale({ imageUrl: '/pot.png' });
    await eventually(
      async () => {
        const { headers, body } = await anyone.get(`/sales/${id}`);
        expect(headers['x-cache']).to.equal('HIT');
        expect(body).to.include(`<meta property="og:image" content="${nginx.url}/pot.png">`);
      },
      // A page that could not wait for its preview is kept for ten seconds too.
      { withinMs: 40_000 },
    );
  });

  it("keeps each origin's copy apart", async () => {
    for (const origin of ORIGINS) {
      await cached(() => anyone.get('/api/config', { origin }));
      expect((await anyone.get('/api/config', { origin })).headers['access-control-allow-origin']).to.equal(
        origin,
      );
    }
  });

  it("keeps each stack's copy apart", async () => {
    const other = await startStack({ workers: 0 });
    const withOtherStack = (text) => {
      const server = text
        .slice(text.indexOf('\nserver {'))
        .replace(/listen 80.*/, 'listen 80; server_name b.example;')
        .replaceAll('http://seckill;', 'http://seckill_b;');
      return `${text} upstream seckill_b { server ${new URL(other.url).host}; } ${server}`;
    };
    const shared = await startNginx(newFolder(), ports, withOtherStack);
    const read = async (host) => {
      const [response] = await once(get(`${shared.url}/api/sales/twin`, { headers: { host } }), 'response');
      return { headers: response.headers, body: await json(response) };
    };
    try {
      await stack.createSale({ id: 'twin', title: 'a.example' });
      await other.createSale({ id: 'twin', title: 'b.example' });
      for (const host of ['a.example', 'b.example', 'a.example']) {
        await cached(() => read(host));
        expect((await read(host)).body.title).to.equal(host);
      }
    } finally {
      await shared.stop();
      await other.stop();
    }
  });

  it('lets a token of 12 KiB through', async () => {
    const token = stack.token('buyer-1', { groups: 'g'.repeat(9080) });
    expect(token.length).to.be.within(12_200, 12_288);
    const { body } = await clientOf(nginx.url, token).buy((await stack.createSale()).id);
    expect(body.status).to.equal('ordered');
  });

  it('turns a sold-out crowd away itself, and lets it in again after a restock', async () => {
    const { id, startsAt } = await stack.createSale({ stock: 1 });
    const path = `/api/sales/${id}/path`;
    const winner = buyer('winner');
    const own = (await winner.post(path)).body.path;
    await winner.post(own, undefined, { prefer: 'wait=10' });
    await cached(() => buyer('late').post(path));

    reached = [];
    const answers = await times(200, (index) => buyer(`buyer-${index}`).post(path));
    expect(answers.map(({ body }) => body.code)).to.eql(answers.map(() => 'sold_out'));
    expect(reaching(path).length).to.be.below(100);
    expect(answers[0].headers).to.include({ 'cache-control': 'no-store' });
    expect((await winner.post(own)).body.status).to.equal('ordered');

    await stack.admin.put(`/api/admin/sales/${id}`, saleInput({ stock: 2, startsAt }));
    await eventually(async () => (await buyer(crypto.randomUUID()).buy(id)).body.status === 'ordered');
  });

  it('never holds back an opening', async () => {
    const path = `/api/sales/${(await stack.createSale({ startsAt: inSeconds(60) })).id}/path`;
    for (let call = 0; call < 5; call++) expect((await anyone.post(path)).body.code).to.equal('not_started');
    expect(reaching(path)).to.have.length(5);
  });

  it("never gives one buyer's answer to another", async () => {
    const sale = await stack.createSale({ stock: 100 });
    const campaign = `/api/campaigns/${(await stack.createCampaign({ enrolment: 'self' })).id}`;
    await cached(() => anyone.get(campaign));
    const paths = await times(30, async (index) => {
      const userId = `buyer-${index}`;
      const me = buyer(userId);
      const { path } = (await me.post(`/api/sales/${sale.id}/path`)).body;
      const { order } = (await me.post(path, undefined, { prefer: 'wait=10' })).body;
      expect(order.userId).to.equal(userId);
      expect((await buyer(`other-${index}`).post(path)).body.code).to.equal('bad_path');
      expect((await me.get(`/api/sales/${sale.id}/result`)).body.order).to.eql(order);
      expect((await me.get('/api/orders')).body.items[0]).to.eql(order);
      expect((await me.get(`/api/orders/${order.id}`)).body).to.eql(order);
      expect((await buyer(`other-${index}`).get(`/api/orders/${order.id}`)).status).to.equal(404);

      if (index % 2 === 0) await me.post(`${campaign}/enrolment`);
      expect((await me.get(campaign)).body.enrolled).to.equal(index % 2 === 0);
      expect((await anyone.get(campaign)).body).not.to.have.property('enrolled');
      return path;
    });
    expect(new Set(paths).size).to.equal(30);
    expect((await anyone.post(`/api/sales/${sale.id}/path`)).status).to.equal(401);

    for (const path of ['/metrics', '/api/admin/sales']) {
      expect((await clientOf(nginx.url, stack.env.SECKILL_ADMIN_TOKEN).get(path)).status).to.equal(200);
      expect((await anyone.get(path)).status).to.equal(401);
    }
  });

  it('lets a large preload file through', async () => {
    const rows = Array.from(
      { length: 2000 },
      (_, index) => `cup-${index},Cup,9.90,CNY,5,2099-01-01T00:00:00Z,2099-01-02T00:00:00Z`,
    );
    const file = ['id,title,price,currency,stock,starts_at,ends_at', ...rows].join('\n');
    const admin = clientOf(nginx.url, stack.env.SECKILL_ADMIN_TOKEN);
    expect((await admin.post('/api/admin/preload?dryRun=true&name=cups.csv', file)).status).to.equal(200);
  });

  it('loses no request while a server is restarted', async () => {
    const { id } = await stack.createSale({ stock: 1_000_000 });
    const { mishaps } = await whileBuying(stack, nginx.url, id, async () => {
      await stack.servers.pop().stop();
      reached = [];
      await eventually(() => reached.length >= 100);
      await stack.startServer({ PORT: String(ports[1]) });
      await eventually(() => reached.some(({ port }) => port === ports[1]));
    });
    expect(mishaps).to.eql([]);
  });
});
