import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { SaleInput } from '../core/api/sales.ts';
import { termsTagOf } from '../core/api/stream.ts';
import { saveSales } from '../engine/sales/sales.ts';
import { Stream } from '../server/stream.ts';
import { bodyOf, orderOf, times } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { skipTo } from './support/ledger.ts';
import { inSeconds, saleInput } from './support/stack.ts';
import { sideBySide, useStack, withEngineOf } from './support/suite.ts';

async function listen(where, token?) {
  const request = token ? get(where, { headers: { authorization: `Bearer ${token}` } }) : get(where);
  const [response] = await once(request, 'response');
  let text = '';
  response.setEncoding('utf8').on('data', (chunk) => (text += chunk));
  const about = (id) =>
    [...text.matchAll(/^event: (\w+)\ndata: (.*)\n\n/gm)]
      .map(([, event, data]) => ({ event, ...JSON.parse(data) }))
      .filter((event) => event.id === id);
  const latest = (id, fields) => eventually(() => expect(about(id).at(-1)).to.nested.include(fields));
  const count = (name) => text.split(`event: ${name}\n`).length - 1;
  return { response, about, latest, count, text: () => text };
}

describe('/api/stream', () => {
  const stack = useStack({ servers: 2 });
  let stream;
  before(async () => {
    stream = await listen(`${stack.servers[1].url}/api/stream`);
  });
  /** Once a later change has come through, an earlier one would have too. */
  const caughtUp = async () => stream.latest((await stack.createSale()).id, { state: 'open' });

  describe('to a client that reads', () => {
    const it = sideBySide();

    it('is never cached or buffered', () => {
      const expected = {
        'content-type': 'text/event-stream',
        'cache-control': 'no-store',
        'x-accel-buffering': 'no',
      };
      expect(stream.response.headers).to.include(expected);
    });

    it('answers HEAD with the headers alone', async () => {
      const { status, headers } = await stack.client().call('HEAD', '/api/stream');
      expect([status, headers['content-type']]).to.eql([200, 'text/event-stream']);
    });

    it("tells of a sale's stock from any server, coalesced", async () => {
      const { id } = await stack.createSale({ stock: 30 });
      await stream.latest(id, {
        event: 'sale',
        state: 'open',
        remaining: 30,
        priceMinor: 1990,
        calledOff: false,
      });
      await times(30, (index) => orderOf(stack.buyer(`buyer-${index}`), id));
      await stream.latest(id, { state: 'sold_out', remaining: 0 });
      expect(stream.about(id).length).to.be.below(30);
      await bodyOf(stack.admin.post(`/api/admin/sales/${id}/pause`));
      await stream.latest(id, { state: 'paused' });
    });

    it('tells of a start, which no write marks', async () => {
      const { id } = await stack.createSale({ startsAt: inSeconds(600) });
      await stream.latest(id, { state: 'upcoming' });
      await stack
        .db('drops')
        .where('id', `sale:${id}`)
        .update({ starts_at: Date.now() + 500, updated_at: 0 });
      await stream.latest(id, { state: 'open' });
    });

    it("announces a campaign's envelope, without its sender's id, and not one that was called off", async () => {
      const campaign = await stack.createCampaign({ enrolment: 'none', openSeconds: 600 });
      const add = (seconds) =>
        stack.createEnvelope({ campaignId: campaign.id, startsAt: inSeconds(seconds) });
      const [envelope, calledOff] = [await add(3600), await add(7200)];
      await bodyOf(stack.admin.post(`/api/admin/envelopes/${calledOff.id}/cancel`));
      await skipTo(stack, `envelope:${calledOff.id}`, 'visibleAt');
      await caughtUp();
      expect(stream.about(campaign.id)).to.deep.equal([]);
      for (const [moment, state] of Object.entries({
        visibleAt: 'upcoming',
        startsAt: 'open',
        endsAt: 'ended',
      })) {
        await skipTo(stack, `envelope:${envelope.id}`, moment);
        await stream.latest(campaign.id, {
          event: 'campaign',
          'envelope.id': envelope.id,
          'envelope.state': state,
        });
      }
      expect(stream.text()).not.to.include('sender-1');
    });

    it('gives a tag that changes with the terms that it leaves out, and only with them', async () => {
      const { id } = await stack.createSale();
      const tagOfRead = async () => termsTagOf(await bodyOf(stack.client().get(`/api/sales/${id}`)));
      const termsTag = await tagOfRead();
      await orderOf(stack.buyer('buyer-1'), id);
      await stream.latest(id, { remaining: 9, termsTag });
      await bodyOf(stack.admin.patch(`/api/admin/sales/${id}`, { description: 'Now with a lid' }));
      await eventually(async () => expect(await tagOfRead()).to.not.equal(termsTag));
      await stream.latest(id, { termsTag: await tagOfRead() });
    });

    it('tells a buyer of a change to their own claim, and nobody else', async () => {
      const url = `${stack.servers[1].url}/api/stream`;
      const [own, other] = [await listen(url, stack.token('owner')), await listen(url, stack.token('other'))];
      const order = await orderOf(stack.buyer('owner'), (await stack.createSale()).id);
      await eventually(() => own.count('yours') === 1);
      await bodyOf(stack.admin.post(`/api/admin/orders/${order.id}/cancel`));
      await eventually(() => own.count('yours') === 2);
      await other.latest((await stack.createSale()).id, { state: 'open' });
      expect([other.count('yours'), stream.count('yours')]).to.eql([0, 0]);
      for (const each of [own, other]) each.response.destroy();
    });

    it('beats while nothing happens', () => eventually(() => stream.count('beat') >= 3));

    it('says nothing of hidden sales, rehearsals and private envelopes', async () => {
      await stack.createSale({ id: 'secret-sale', visibleAt: inSeconds(300), startsAt: inSeconds(600) });
      await stack.createSale({ id: 'secret-rehearsal', rehearsal: true });
      await stack.createEnvelope({ id: 'secret-envelope' });
      await caughtUp();
      expect(stream.text()).not.to.include('secret-');
    });
  });

  describe('at its limits', () => {
    // A local socket's buffer is small. That of TCP would take minutes of news to fill.
    it('drops a client that does not read, and keeps one that does', () =>
      withEngineOf(stack, async (engine) => {
        const folder = mkdtempSync(join(tmpdir(), 'seckill-'));
        const socketPath = join(folder, 'stream');
        const streams = new Stream(engine);
        const server = createServer((_request, response) => streams.add(response)).listen(socketPath);
        const deaf = connect(socketPath)
          .pause()
          .on('error', () => {});
        try {
          deaf.write('GET / HTTP/1.1\r\nHost: localhost\r\n\r\n');
          const reader = await listen({ socketPath });
          await eventually(() => streams.count === 2);
          const ids = await times(150, (index) => `${index}`.padEnd(64, 'x'));
          let input = SaleInput.parse(saleInput());
          const makeNews = async () => {
            input = { ...input, stock: input.stock + 1 };
            await saveSales(
              engine,
              'test',
              ids.map((id) => ({ id, apply: () => input })),
            );
            await reader.latest(ids[0], { stock: input.stock });
          };
          while (streams.count === 2) await makeNews();
          await makeNews();
          expect(streams.count).to.equal(1);
        } finally {
          deaf.destroy();
          streams.close();
          server.close();
          rmSync(folder, { recursive: true });
        }
      })).timeout(60_000);

    it('ends cleanly when its server stops', async () => {
      await Promise.all([stack.servers.pop().stop(), once(stream.response, 'end')]);
      expect(stream.response.complete).to.equal(true);
    });
  });
});
