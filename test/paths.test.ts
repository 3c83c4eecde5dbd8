import { expect } from 'chai';
import { VerifyCodes } from '../engine/claims/verify-code.ts';
import { bodyOf, expectRefusal, orderOf, tally, times, untilShown } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { skipTo, untilFinished } from './support/ledger.ts';
import { inSeconds } from './support/stack.ts';
import { sideBySide, useStack } from './support/suite.ts';

const pathOf = async (buyer, sale) => (await bodyOf(buyer.post(`/api/sales/${sale.id}/path`))).path;
const WAIT = { prefer: 'wait=10' };

describe('paths and results', () => {
  const stack = useStack({ servers: 2 });
  const expectUntouched = ({ id }) =>
    untilShown(stack.admin, `/api/admin/sales/${id}`, { sold: 0, queued: 0 });

  describe('with a worker', () => {
    const it = sideBySide();

    it('issues a path for a minute, which any server takes', async () => {
      const sale = await stack.createSale({ sku: 'TEA-1' });
      const { body, headers } = await stack.buyer('buyer-1').post(`/api/sales/${sale.id}/path`);
      expect(body.path).to.match(new RegExp(`^/api/sales/${sale.id}/buy/[\\w-]+$`));
      expect(Date.parse(body.expiresAt) - Date.now()).to.be.within(30_000, 60_000);
      expect(headers['cache-control']).to.equal('no-store');
      const answer = await stack.buyer('buyer-1', { server: 1 }).post(body.path, undefined, WAIT);
      expect(answer.status).to.equal(200);
      const { id: _id, version: _version, createdAt: _createdAt, ...order } = answer.body.order;
      expect(order).to.deep.equal({
        saleId: sale.id,
        userId: 'buyer-1',
        source: 'buy',
        quantity: 1,
        amountMinor: 1990,
        currency: 'CNY',
        status: 'confirmed',
        sku: 'TEA-1',
      });
    });

    it('issues none before the start, and then opens by itself', async () => {
      const later = await stack.createSale({ startsAt: inSeconds(600) });
      expectRefusal(await stack.buyer('buyer-1').buy(later.id), 'not_started');
      const soon = await stack.createSale({ startsAt: inSeconds(1) });
      const order = await eventually(() => orderOf(stack.buyer('buyer-1'), soon.id));
      expect(Date.parse(order.createdAt)).to.be.at.least(Date.parse(soon.startsAt));
    });

    it('refuses a path of another buyer, sale or kind, and one that is expired or altered', async () => {
      const [sale, other] = await times(2, () => stack.createSale());
      await stack.createEnvelope({ id: sale.id });
      const buyer = stack.buyer('buyer-1');
      const path = await pathOf(buyer, sale);
      const signed = (secret, at) =>
        `/api/sales/${sale.id}/buy/${new VerifyCodes(secret).issue(`sale:${sale.id}`, 'buyer-1', at)}`;
      const bad = [
        path.replace(sale.id, other.id),
        path.replace('/sales/', '/envelopes/'),
        path.slice(0, -1) + (path.endsWith('A') ? 'B' : 'A'),
        signed(stack.env.SECKILL_SECRET, Date.now() - 60_001),
        signed('another secret', Date.now()),
      ];
      for (const wrong of bad) expectRefusal(await buyer.post(wrong), 'bad_path');
      expectRefusal(await stack.buyer('buyer-2').post(path), 'bad_path');
      expectRefusal(await stack.client().post(path), 'unauthenticated');
      await Promise.all([sale, other].map(expectUntouched));
      await bodyOf(buyer.post(signed(stack.env.SECKILL_SECRET, Date.now() - 30_000)));
    });

    it('refuses a good path at the gate while paused and after the end', async () => {
      const sale = await stack.createSale();
      const buyer = stack.buyer('buyer-1');
      const path = await pathOf(buyer, sale);
      expect(await bodyOf(stack.admin.post(`/api/admin/sales/${sale.id}/pause`))).to.include({
        state: 'paused',
      });
      expectRefusal(await buyer.post(path), 'paused');
      expectRefusal(await buyer.buy(sale.id), 'paused');
      expect(await bodyOf(stack.admin.post(`/api/admin/sales/${sale.id}/resume`))).to.include({
        state: 'open',
      });
      await orderOf(stack.buyer('buyer-2'), sale.id);
      await skipTo(stack, `sale:${sale.id}`, 'endsAt');
      expectRefusal(await buyer.post(path), 'ended');
      await untilShown(stack.admin, `/api/admin/sales/${sale.id}`, { sold: 1, queued: 0, state: 'ended' });
    });

    it('tells a winner of their order when they post again, sold out or long over', async () => {
      const sale = await stack.createSale({ stock: 1 });
      const dropId = `sale:${sale.id}`;
      const [winner, loser] = [stack.buyer('buyer-1'), stack.buyer('buyer-2')];
      const [winning, losing] = [await pathOf(winner, sale), await pathOf(loser, sale)];
      const result = await bodyOf(winner.post(winning, undefined, WAIT));
      expect(await bodyOf(winner.post(winning))).to.deep.equal(result);
      expectRefusal(await loser.post(losing), 'sold_out');

      await skipTo(stack, dropId, 'endsAt');
      await untilFinished(stack, dropId);
      expect(await bodyOf(winner.post(winning))).to.deep.equal(result);
      expect(await bodyOf(winner.get(`/api/sales/${sale.id}/result`))).to.deep.equal(result);
      expect(await bodyOf(loser.get(`/api/sales/${sale.id}/result`))).to.deep.equal({ status: 'none' });
      expectRefusal(await loser.post(losing), 'ended');
    });

    it('makes one claim of a path, even after its order was cancelled', async () => {
      const sale = await stack.createSale({ payWithinSeconds: 600 });
      const buyer = stack.buyer('buyer-1');
      const paths = await times(2, () => pathOf(buyer, sale));
      for (const path of paths) {
        const { order } = await bodyOf(buyer.post(path, undefined, WAIT));
        await bodyOf(buyer.post(`/api/orders/${order.id}/cancel`));
      }
      for (const path of paths) {
        expect((await bodyOf(buyer.post(path, undefined, WAIT))).order.status).to.equal('cancelled');
      }
      await expectUntouched(sale);
    });

    it('shares admitPerSecond between the servers', async () => {
      const sale = await stack.createSale({ stock: 100, admitPerSecond: 5 });
      const buyers = await times(40, (server) => stack.buyer(`buyer-${server}`, { server }));
      const paths = await Promise.all(buyers.map((buyer) => pathOf(buyer, sale)));
      const startedAt = Date.now();
      const answers = await Promise.all(buyers.map((buyer, index) => buyer.post(paths[index])));
      const windows = Math.floor((Date.now() - startedAt) / 1000) + 1;
      const refused = answers.filter(({ status }) => status !== 202);
      expect(40 - refused.length).to.be.within(5, 5 * windows);
      for (const answer of refused) expectRefusal(answer, 'rate_limited');
      await eventually(() => orderOf(stack.buyer('buyer-40'), sale.id));
    });
  });

  describe('Prefer: wait', () => {
    let sale;
    let queued;
    before(async () => {
      await stack.stopWorkers();
      sale = await stack.createSale();
    });

    it('answers 202 with the ticket when the time is up', async () => {
      const startedAt = Date.now();
      const answer = await stack.buyer('buyer-1').buy(sale.id, undefined, { wait: 1 });
      expect(Date.now() - startedAt).to.be.at.least(1000);
      expect(answer.status).to.equal(202);
      queued = await stack.buyer('buyer-1').get(`/api/sales/${sale.id}/result`);
      expect(queued).to.deep.include({ status: 200, body: answer.body });
    });

    it('holds the answers on every server until the ticket is settled', async () => {
      const held = times(2, (server) =>
        stack.buyer('buyer-1', { server }).get(`/api/sales/${sale.id}/result`, { prefer: 'a=b, wait=99' }),
      );
      await stack.startWorker();
      expect(tally(await held, ({ body }) => body.order?.id)).to.deep.equal({ [queued.body.ticketId]: 2 });
    });
  });

  it('logs no secret, token or code, and no line for a request', async () => {
    const sale = await stack.createSale();
    const buyer = stack.buyer('buyer-1');
    const path = await pathOf(buyer, sale);
    const before = stack.logs.length;
    await times(10, () => Promise.all([buyer.post(path), buyer.post(path, '{'), buyer.get(`${path}/%`)]));
    expect(stack.logs.length - before).to.be.below(10);
    const { SECKILL_SECRET, SECKILL_ADMIN_TOKEN, SECKILL_JWT_SECRET, MYSQL_URL, AMQP_URL } = stack.env;
    const passwords = [MYSQL_URL, AMQP_URL].map((url) => new URL(url).password);
    const secrets = [SECKILL_SECRET, SECKILL_ADMIN_TOKEN, SECKILL_JWT_SECRET, ...passwords];
    expect(stack.logs[0]).to.include.keys('level', 'time', 'name', 'msg');
    for (const secret of [...secrets, buyer.token, path.split('/').at(-1)]) {
      expect(JSON.stringify(stack.logs)).not.to.include(secret);
    }
  });
});
