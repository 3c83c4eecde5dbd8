import { expect } from 'chai';
import { newId } from '../core/ids.ts';
import { CLAIMS_PER_STEP } from '../engine/lines/line.ts';
import { advanceDrops } from '../worker/advance-drops.ts';
import { allOf, bodyOf, eventsAbout, expectRefusal, orderOf, untilShown } from './support/answers.ts';
import { rank } from './support/draw.ts';
import { buyersOf, byRank, drawNow, drawOf, enter, resultOf, untilDrawn } from './support/entrants.ts';
import { eventually } from './support/eventually.ts';
import { dropRow, settleCrowd, skipTo } from './support/ledger.ts';
import { inSeconds } from './support/stack.ts';
import { sideBySide, useStack, withEngineOf } from './support/suite.ts';

describe('a queue', () => {
  const stack = useStack({ workers: 2, env: { SECKILL_WEBHOOK_EVENTS: 'entry.*' }, webhooks: true });
  const queue = (fields = {}) =>
    stack.createSale({ mode: 'queue', startsAt: inSeconds(600), stock: 2, ...fields });
  const change = (sale, fields) => bodyOf(stack.admin.patch(`/api/admin/sales/${sale.id}`, fields));
  const act = (sale, verb) => bodyOf(stack.admin.post(`/api/admin/sales/${sale.id}/${verb}`));
  const until = (buyer, sale, fields) => untilShown(buyer, `/api/sales/${sale.id}/result`, fields);
  const shows = (sale, fields) => untilShown(stack.client(), `/api/sales/${sale.id}`, fields);
  const resultsOf = (buyers, sale) => Promise.all(buyers.map((buyer) => resultOf(buyer, sale)));

  describe('of a few', () => {
    const it = sideBySide();

    it('shuffles those who came early, serves them in that order, and puts latecomers at the back', async () => {
      const sale = await queue({ payWithinSeconds: 600 });
      const buyers = buyersOf(stack, 'early', 5);
      const tickets = await enter(sale, buyers);
      expect(await enter(sale, buyers), 'a second entry is the first').to.deep.equal(tickets);
      await shows(sale, { state: 'upcoming', entered: 5, drawn: null });
      const draw = await drawNow(stack, sale);
      expect(draw.entries).to.deep.equal(rank(draw.seed, tickets));
      const [first, , third, fourth, fifth] = draw.entries.map((id) => buyers[tickets.indexOf(id)]);
      await shows(sale, {
        state: 'open',
        remaining: 0,
        unpaid: 2,
        waiting: 3,
        wanted: 3,
        serving: 2,
        drawn: 5,
      });

      const late = stack.buyer('late');
      expect(await bodyOf(late.buy(sale.id))).to.deep.equal({ status: 'waiting', position: 4, number: 6 });
      expect(await bodyOf(fifth.buy(sale.id))).to.deep.equal({ status: 'waiting', position: 3, number: 5 });
      await bodyOf(third.delete(`/api/sales/${sale.id}/entry`));
      await bodyOf(first.post(`/api/orders/${(await resultOf(first, sale)).order.id}/cancel`));
      expect((await resultOf(fourth, sale)).order).to.include({ source: 'line' });
      expect(await resultOf(late, sale)).to.deep.equal({ status: 'waiting', position: 2, number: 6 });
      await shows(sale, { serving: 4 });
      expect(await bodyOf(stack.client().get(`/api/sales/${sale.id}/draw?entries=false`))).to.have.all.keys(
        'commitment',
        'seed',
        'entriesHash',
      );
      expect(await drawOf(stack, sale)).to.deep.equal(draw);
    });

    it('gives a latecomer an order at once if nobody waits, and new stock to the line', async () => {
      const sale = await queue({ stock: 3, maxPerBuyer: 2 });
      await byRank(stack, sale, buyersOf(stack, 'only', 1));
      const [direct, partly, restocked] = buyersOf(stack, 'direct', 3);
      expect(await orderOf(direct, sale.id)).to.include({ source: 'buy' });
      expect(await orderOf(partly, sale.id, { quantity: 2 })).to.include({ quantity: 1 });
      expect(await bodyOf(restocked.buy(sale.id, { quantity: 2 }))).to.include({ status: 'waiting' });
      await change(sale, { stock: 10 });
      expect((await resultOf(restocked, sale)).order).to.include({ quantity: 2 });
    });

    it('takes entries from queueOpensAt, and may be put off but not brought forward', async () => {
      const sale = await queue({ queueOpensAt: inSeconds(300) });
      const [buyer] = buyersOf(stack, 'opens', 1);
      expectRefusal(await buyer.buy(sale.id), 'not_started');
      await change(sale, { queueOpensAt: null });
      await enter(sale, [buyer]);
      expectRefusal(
        await stack.admin.patch(`/api/admin/sales/${sale.id}`, { startsAt: inSeconds(100) }),
        'conflict',
      );
      await change(sale, { startsAt: inSeconds(900) });
      expect((await drawNow(stack, sale)).entries).to.have.length(1);
      expectRefusal(
        await stack.admin.patch(`/api/admin/sales/${sale.id}`, { startsAt: inSeconds(900) }),
        'conflict',
        /after the draw/,
      );
    });

    it('keeps its pace, lets nobody pass, and follows a pause and a new pace', async () => {
      const sale = await queue({ stock: 100, ordersPerSecond: 1 });
      const ranked = await byRank(stack, sale, buyersOf(stack, 'paced', 60));
      const late = stack.buyer('paced-late');
      expect(await bodyOf(late.buy(sale.id))).to.include({ status: 'waiting', number: 61 });
      await until(ranked[3], sale, { status: 'ordered' });
      const { sold } = await act(sale, 'pause');
      const orders = await allOf(stack.admin, `/api/admin/sales/${sale.id}/orders`);
      const times = orders.map(({ createdAt }) => Date.parse(createdAt)).sort((a, b) => a - b);
      // It may make up for half a second.
      for (const [index, time] of times.entries()) expect(time - times[0]).to.be.at.least(index * 1000 - 500);

      expect(await change(sale, { ordersPerSecond: 1000 })).to.include({ sold, remaining: 100 - sold });
      expect(await resultOf(ranked[sold], sale)).to.include({ status: 'waiting', position: 1 });
      await act(sale, 'resume');
      await until(late, sale, { status: 'ordered' });
    });

    it('serves the rest of a paced line after its end, and then tells those for whom nothing is left', async () => {
      const sale = await queue({ stock: 3, ordersPerSecond: 1 });
      const ranked = await byRank(stack, sale, buyersOf(stack, 'ending', 4));
      await skipTo(stack, `sale:${sale.id}`, 'endsAt');
      await until(ranked[3], sale, { status: 'rejected', reason: 'sold_out' });
      expect(await resultOf(ranked[2], sale)).to.include({ status: 'ordered' });
      expect(
        (await eventsAbout(stack, { saleId: sale.id })).map(({ type, data }) => `${type} ${data.rank}`),
      ).to.deep.equal(['entry.lost 4']);

      const next = await queue({ rewardLosses: true });
      await enter(next, [ranked[3]]);
      expect((await drawNow(stack, next)).chances).to.deep.equal([2]);
    });

    it('takes one entry or place across sizes, and none from outside its audience', async () => {
      await bodyOf(stack.admin.put('/api/admin/audiences/fans', { title: 'Fans' }));
      const [stalls, circle] = await Promise.all(
        [0, 1].map(() => queue({ groupId: 'seats', audience: 'fans', stock: 0 })),
      );
      const [fan] = buyersOf(stack, 'fan', 1, { audiences: ['fans'] });
      expectRefusal(await stack.buyer('stranger').buy(stalls.id), 'not_eligible');
      await byRank(stack, stalls, [fan]);
      expectRefusal(await fan.buy(circle.id), 'limit_reached');
      await change(stalls, { stock: 1 });
      expect(await resultOf(fan, stalls)).to.include({ status: 'ordered' });
    });

    it('dismisses everyone when it is called off, before or after its draw', async () => {
      for (const isDrawn of [false, true]) {
        const sale = await queue({ stock: 0 });
        const buyers = buyersOf(stack, 'off', 2);
        await (isDrawn ? byRank(stack, sale, buyers) : enter(sale, buyers));
        await act(sale, 'call-off');
        expect(await resultsOf(buyers, sale)).to.deep.equal(
          Array(2).fill({ status: 'rejected', reason: 'ended' }),
        );
        expect('seed' in (await drawOf(stack, sale))).to.equal(isDrawn);
      }
    });
  });

  describe('whose workers are away', () => {
    beforeEach(() => stack.stopWorkers());

    it('shuffles an entry that was acknowledged in time, and none that came after the start', async () => {
      const sale = await queue({ stock: 0 });
      const [early, late] = buyersOf(stack, 'away', 2);
      const { ticketId } = await bodyOf(early.buy(sale.id, {}, { wait: 0 }));
      await skipTo(stack, `sale:${sale.id}`, 'startsAt');
      await bodyOf(late.buy(sale.id, {}, { wait: 0 }));
      await stack.startWorker();
      expect((await untilDrawn(stack, sale)).entries).to.deep.equal([ticketId]);
      await until(late, sale, { status: 'waiting', number: 2 });
    });

    it('tells the back of a long line their numbers before the ledger has their places', async () => {
      const sale = await queue({ stock: 10 });
      const dropId = `sale:${sale.id}`;
      const tickets = await settleCrowd(stack, dropId, 2 * CLAIMS_PER_STEP);
      const { seed } = JSON.parse((await dropRow(stack, dropId)).terms);
      const ranked = rank(
        seed,
        tickets.map(({ id }) => id),
      );
      const last = tickets.find(({ id }) => id === ranked.at(-1));
      const place = { status: 'waiting', number: tickets.length, position: tickets.length - 10 };
      await skipTo(stack, dropId, 'startsAt');
      // The lock on the last entry holds up the draw's second step.
      await stack.db.transaction(async (trx) => {
        await trx('claims').where('id', last.id).forUpdate();
        await stack.startWorker();
        await until(stack.buyer(last.userId), sale, place);
        await shows(sale, { drawn: tickets.length, entered: CLAIMS_PER_STEP });
        expect(await trx('claims').where('id', last.id).first('status')).to.eql({ status: 'entered' });
      });
      await untilDrawn(stack, sale);
      await until(stack.buyer(last.userId), sale, place);
      await eventually(async () => (await stack.redis.keys(`*{${dropId}}:numbers*`)).length === 0);
    });

    it('keeps its list while it is drawn, whoever comes, leaves or is blocked', async () => {
      const sale = await queue({ stock: 3200, rewardLosses: true });
      const dropId = `sale:${sale.id}`;
      const tickets = await settleCrowd(stack, dropId, 3100);
      const late = stack.buyer('during');
      const { path } = await bodyOf(late.post(`/api/sales/${sale.id}/path`));
      await skipTo(stack, dropId, 'startsAt');
      await withEngineOf(stack, (engine) =>
        eventually(async () => {
          await advanceDrops(engine, async () => Date.now()).runOnce();
          return (await dropRow(stack, dropId)).phase === 'drawing';
        }),
      );
      expectRefusal(
        await stack.buyer('crowd-0').delete(`/api/sales/${sale.id}/entry`),
        'conflict',
        /under way/,
      );
      await bodyOf(stack.admin.put('/api/admin/blocks/crowd-1'));
      const { ticketId } = await bodyOf(late.post(path));
      expect(
        ticketId < newId(Date.parse((await shows(sale, {})).startsAt)),
        'its path is from before',
      ).to.equal(true);

      await Promise.all([stack.startWorker(), stack.startWorker()]);
      const { seed, entries } = await untilDrawn(stack, sale);
      expect(entries).to.deep.equal(
        rank(
          seed,
          tickets.map(({ id }) => id),
        ),
      );
      await until(late, sale, { status: 'ordered' });
      await until(stack.buyer('crowd-1'), sale, { status: 'rejected', reason: 'blocked' });
      await shows(sale, { remaining: 100, waiting: 0 });
    });
  });
});
