import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'amqplib';
import { expect } from 'chai';
import { GATE_BATCH } from '../engine/gate/gate.ts';
import { queueOf } from '../engine/queue/link.ts';
import { Publisher } from '../engine/queue/publisher.ts';
import { bodyOf, expectRefusal, orderOf, tally, times, untilShown } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import {
  dropRow,
  gateKey,
  settleCrowd,
  skipTo,
  ticketFor,
  untilFinished,
  wipeGate,
} from './support/ledger.ts';
import { saleInput } from './support/stack.ts';
import { sideBySide, useStack, withEngineOf } from './support/suite.ts';

describe('a damaged gate', () => {
  const stack = useStack();
  const buyer = (index) => stack.buyer(`buyer-${index}`);
  const keyOf = (sale, part?) => gateKey(stack, `sale:${sale.id}`, part);

  /** Returns a function that puts the gate back as it is now. */
  async function saved(sale) {
    const keys = ['gate', 'holders', 'pending'].map((part) => keyOf(sale, part));
    const dumps = await Promise.all(keys.map((key) => stack.redis.dumpBuffer(key)));
    return () => stack.redis.multi(keys.map((key, at) => ['restore', key, 0, dumps[at], 'REPLACE'])).exec();
  }

  describe('with a worker running', () => {
    const it = sideBySide();
    const damages = {
      'losing its figures': (sale) => stack.redis.del(keyOf(sale)),
      'losing its holders': (sale) => stack.redis.del(keyOf(sale, 'holders')),
      'losing its pending set': (sale) => stack.redis.del(keyOf(sale, 'pending')),
      'losing every key': (sale) => wipeGate(stack, `sale:${sale.id}`),
      'coming back stale': (_sale, restoreFresh) => restoreFresh(),
      'running ahead of the ledger': (sale) => stack.redis.hset(keyOf(sale), { version: 999, remaining: 0 }),
      'a wrong count of units': (sale) => stack.redis.hset(keyOf(sale), 'remaining', 0),
      'a builder that died': (sale) =>
        stack.redis
          .multi()
          .hdel(keyOf(sale), 'version')
          .hset(keyOf(sale), { builder: 'dead', builderUntil: Date.now() + 500 })
          .exec(),
    };
    for (const [name, damage] of Object.entries(damages)) {
      it(`sells exactly the rest after ${name}`, async () => {
        const sale = await stack.createSale({ stock: 5 });
        const restoreFresh = await saved(sale);
        const orders = await times(2, (index) => orderOf(buyer(index), sale.id));
        await damage(sale, restoreFresh);
        await eventually(async () => {
          const { version } = await dropRow(stack, `sale:${sale.id}`);
          expect(await stack.redis.hmget(keyOf(sale), 'version', 'remaining')).to.deep.equal([
            `${version}`,
            '3',
          ]);
        });
        await untilShown(buyer(0), `/api/sales/${sale.id}`, { remaining: 3 });
        expect(await times(2, (index) => orderOf(buyer(index), sale.id))).to.deep.equal(orders);
        const answers = await times(6, (index) => buyer(index + 2).buy(sale.id));
        expect(tally(answers)).to.deep.equal({ ordered: 3, sold_out: 3 });
      });
    }

    it('has its line in order again after losing it', async () => {
      const sale = await stack.createSale({ stock: 0, waitlist: true });
      for (const index of [1, 2]) await bodyOf(buyer(index).post(`/api/sales/${sale.id}/waitlist`));
      expect(await stack.redis.del(keyOf(sale, 'line'))).to.equal(1);
      await untilShown(buyer(2), `/api/sales/${sale.id}/result`, { status: 'waiting', position: 2 });
    });
  });

  it('is rebuilt in several steps when it has many holders', async () => {
    const sale = await stack.createSale({ stock: GATE_BATCH + 100 });
    const tickets = await settleCrowd(stack, `sale:${sale.id}`, GATE_BATCH + 50);
    await wipeGate(stack, `sale:${sale.id}`);
    for (const { id, userId } of [tickets[0], tickets.at(-1)]) {
      expect((await bodyOf(stack.buyer(userId).get(`/api/sales/${sale.id}/result`))).order.id).to.equal(id);
    }
    expect(await stack.redis.hlen(keyOf(sale, 'holders'))).to.equal(tickets.length + 1);
  });

  describe('with no worker at first', () => {
    let sales;
    before(async () => {
      sales = { wiped: await stack.createSale({ stock: 2 }), unsent: await stack.createSale() };
      sales.revived = await stack.createSale();
      await orderOf(buyer(0), sales.wiped.id);
      await stack.stopWorkers();
    });
    const queue = (index, sale) => bodyOf(buyer(index).buy(sale.id, undefined, { wait: 0 }));

    it('answers unavailable while it is missing: not sold_out, not none', async () => {
      const client = stack.client(stack.token('buyer-1'), { patient: false });
      await wipeGate(stack, `sale:${sales.wiped.id}`);
      for (const answer of [
        await client.buy(sales.wiped.id),
        await client.get(`/api/sales/${sales.wiped.id}/result`),
      ]) {
        expectRefusal(answer, 'unavailable');
        expect(answer.headers['retry-after']).to.equal('1');
      }
      await untilShown(client, `/api/sales/${sales.wiped.id}`, { remaining: 1 });
    });

    it('answers unavailable while it is old, to a server that never saw it newer', async () => {
      const sale = await stack.createSale();
      const restore = await saved(sale);
      await settleCrowd(stack, `sale:${sale.id}`, 1);
      await stack.db('drops').where('id', `sale:${sale.id}`).decrement('updated_at', 1000);
      await restore();
      const winner = stack.client(stack.token('crowd-0'), { patient: false });
      expectRefusal(await winner.get(`/api/sales/${sale.id}/result`), 'unavailable');
    });

    it('stays shut after a rebuild for as long as a ticket that it forgot is in the queue', async () => {
      const sale = await stack.createSale({ stock: 1 });
      await queue(1, sale);
      await wipeGate(stack, `sale:${sale.id}`);
      await withEngineOf(stack, ({ sync }) => sync.catchUp(`sale:${sale.id}`));
      await sleep(3500);
      const client = (userId) => stack.client(stack.token(userId), { patient: false });
      expectRefusal(await client('buyer-1').get(`/api/sales/${sale.id}/result`), 'unavailable');
      expectRefusal(await client('buyer-2').buy(sale.id), 'unavailable');

      await stack.startWorker();
      await untilShown(buyer(1), `/api/sales/${sale.id}/result`, { status: 'ordered' });
      await untilShown(buyer(2), `/api/sales/${sale.id}/result`, { status: 'none' });
      await stack.stopWorkers();
    });

    it('keeps the price, and the sale, for a ticket that it has forgotten', async () => {
      const sale = await stack.createSale();
      await queue(1, sale);
      await wipeGate(stack, `sale:${sale.id}`);
      const operator = stack.client(stack.env.SECKILL_ADMIN_TOKEN, { patient: false });
      const path = `/api/admin/sales/${sale.id}`;
      const edit = (fields) => operator.put(path, saleInput({ startsAt: sale.startsAt, ...fields }));
      for (let look = 0; look < 2; look++) {
        expectRefusal(await edit({ priceMinor: 99_900 }), 'unavailable');
        expectRefusal(await operator.delete(path), 'unavailable');
        // This rebuilds the gate, which then stays shut for a while.
        await bodyOf(edit({ title: 'Kettle' }));
      }
    });

    it('settles a ticket whose message was lost, and one whose gate was lost', async () => {
      const unsent = await queue(1, sales.unsent);
      const broker = await connect(stack.env.AMQP_URL);
      const channel = await broker.createChannel();
      await eventually(async () => (await channel.purgeQueue(queueOf(stack.namespace))).messageCount > 0);
      await broker.close();
      const ungated = await queue(1, sales.revived);
      sales.restorePending = await saved(sales.revived);
      await wipeGate(stack, `sale:${sales.revived.id}`);

      await stack.startWorker();
      for (const [sale, { ticketId }] of [
        [sales.unsent, unsent],
        [sales.revived, ungated],
      ]) {
        const { order } = await untilShown(buyer(1), `/api/sales/${sale.id}/result`, { status: 'ordered' });
        expect(order.id).to.equal(ticketId);
      }
    });

    it('frees the unit of a settled ticket that comes back as pending', async () => {
      await sales.restorePending();
      await untilShown(buyer(1), `/api/sales/${sales.revived.id}/result`, { status: 'ordered' });
      await untilShown(stack.admin, `/api/admin/sales/${sales.revived.id}`, {
        sold: 1,
        queued: 0,
        remaining: 9,
      });
    });
  });

  describe('from an old snapshot, met by a new worker', () => {
    it('is removed if its drop has finished since, though nobody asks for it', async () => {
      const sale = await stack.createSale();
      const restore = await saved(sale);
      await skipTo(stack, `sale:${sale.id}`, 'endsAt');
      await untilFinished(stack, `sale:${sale.id}`);
      await stack.stopWorkers();
      await stack.db('drops').where('id', `sale:${sale.id}`).decrement('updated_at', 60_000);
      await stack.redis.del(`${stack.namespace}:watchlist`, `${stack.namespace}:finished`);
      await restore();
      await stack.startWorker();
      await eventually(async () => (await stack.redis.exists(keyOf(sale))) === 0);
    });

    it('does not let a raffle be drawn without an entry that is behind a backlog', async () => {
      await stack.stopWorkers();
      const [raffle, other] = [await stack.createSale({ mode: 'raffle' }), await stack.createSale()];
      const restore = await saved(raffle);
      await withEngineOf(stack, async (engine) => {
        const publisher = new Publisher(engine);
        await publisher.link.start();
        await publisher.publish(
          Array.from({ length: 8000 }, (_, at) => ticketFor(`sale:${other.id}`, `crowd-${at}`)),
        );
        await publisher.link.stop();
      });
      const { ticketId } = await bodyOf(buyer(1).buy(raffle.id, undefined, { wait: 0 }));
      await restore();
      await skipTo(stack, `sale:${raffle.id}`, 'endsAt');
      await stack.startWorker();
      const { order } = await untilShown(buyer(1), `/api/sales/${raffle.id}/result`, { status: 'ordered' });
      expect(order.id).to.equal(ticketId);
    });
  });
});
