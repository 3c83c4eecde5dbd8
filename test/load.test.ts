import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { Crowd } from '../scripts/load/crowd.ts';
import { claim } from '../scripts/load/journey.ts';
import { latencyOf } from '../scripts/load/latency.ts';

describe('the load generator', () => {
  const path = { path: '/buy' };
  const ordered = { status: 'ordered', order: { id: 'order-1', sku: '茶壶' } };
  const send = (res, body, status = 200, headers = {}) =>
    res.writeHead(status, headers).end(JSON.stringify(body));
  const sell = (req, res) => send(res, req.url === '/buy' ? ordered : path);

  /** Sends a crowd to a server that answers with `handle`. */
  async function run(handle, plan = {}, buyer = {}) {
    let connections = 0;
    const server = createServer(handle).on('connection', () => connections++);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const crowd = new Crowd(`http://127.0.0.1:${server.address().port}`, {
      size: 1,
      seconds: 10,
      connections: 1,
      ...plan,
    });
    const result = await crowd.run((visit) =>
      claim(visit, { drop: '/sale', token: 't', follow: 'wait', ...buyer }),
    );
    server.close();
    return { ...result, connections };
  }

  it('keeps connections alive, or opens one for each buyer', async () => {
    const plan = { size: 20, connections: 4 };
    const totals = { requests: 40, admitted: 20, outcomes: { ordered: 20 } };
    expect(await run(sell, plan)).to.deep.include({ ...totals, connections: 4 });
    expect(await run(sell, { ...plan, fresh: true })).to.deep.include({ ...totals, connections: 20 });
  });

  for (const framing of ['chunks', 'a length']) {
    it(`reads replies that come a byte at a time, with ${framing}`, async () => {
      const { visits } = await run(async (req, res) => {
        const body = Buffer.from(JSON.stringify(req.url === '/buy' ? ordered : path));
        if (framing === 'a length') res.setHeader('Content-Length', body.length);
        for (const byte of body) await nextTurn(res.write(Buffer.of(byte)));
        res.end();
      });
      expect(visits[0]).to.include({ outcome: 'ordered', claimId: 'order-1' });
    });
  }

  it('tries again after Retry-After and after a lost connection, and counts both', async () => {
    const mishaps = [
      (res) => send(res, { code: 'unavailable' }, 503, { 'Retry-After': '0' }),
      (res) => res.destroy(),
    ];
    const result = await run((req, res) => (mishaps.length > 0 ? mishaps.shift()(res) : sell(req, res)));
    expect(result).to.deep.include({
      refusals: { unavailable: 1, connection_lost: 1 },
      outcomes: { ordered: 1 },
    });
  });

  it('leaves when Retry-After is longer than its patience', async () => {
    const result = await run((_req, res) =>
      send(res, { code: 'rate_limited' }, 429, { 'Retry-After': '60' }),
    );
    expect(result).to.deep.include({ requests: 1, admitted: 0, outcomes: { rate_limited: 1 } });
  });

  it('polls without asking to wait', async () => {
    const answers = [path, { status: 'queued', ticketId: 'order-1' }, ordered];
    const seen = [];
    function handle(req, res) {
      seen.push([req.url, req.headers.prefer]);
      send(res, answers.shift());
    }
    expect(await run(handle, {}, { follow: 'poll' })).to.deep.include({
      admitted: 1,
      outcomes: { ordered: 1 },
    });
    expect(seen).to.deep.equal([
      ['/sale/path', undefined],
      ['/buy', undefined],
      ['/sale/result', undefined],
    ]);
  });

  it('charges a stall to everyone who was due during it, in an open loop', async () => {
    const stalls = [300];
    async function handle(req, res) {
      await sleep(stalls.shift() ?? 0);
      sell(req, res);
    }
    const { visits } = await run(handle, { size: 10, perSecond: 100 });
    expect(latencyOf(visits).p50Ms).to.be.above(200);
  });
});
