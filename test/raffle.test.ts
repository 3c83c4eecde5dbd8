import { createHash } from 'node:crypto';
import { expect } from 'chai';

import { advanceDrops } from '../worker/advance-drops.ts';
import { RunDraws } from '../worker/run-draws.ts';
import { allOf, bodyOf, expectRefusal, tally, times, untilShown } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { buyersOf, byRank, drawOf, resultOf, untilDrawn } from './support/entrants.ts';
import { dropRow, settleCrowd, skipTo, untilFinished } from './support/ledger.ts';
import { inSeconds, saleInput } from './support/stack.ts';
import { sideBySide, useStack, withEngineOf } from './support/suite.ts';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

describe('a raffle', () => {
  const stack = useStack({ workers: 2 });
  const buyer = (index) => stack.buyer(`buyer-${index}`);
  const end = ({ id }) => skipTo(stack, `sale:${id}`, 'endsAt');
  const entrantsByRank = (sale, count) => byRank(stack, sale, buyersOf(stack, 'buyer', count));

  describe('of a few', () => {
    const it = sideBySide();

    it('takes one entry from each buyer, and holds no unit before the draw', async () => {
      const sale = await stack.createSale({ mode: 'raffle', stock: 1 });
      expect(tally(await times(9, (index) => buyer(index % 3).buy(sale.id)))).to.deep.equal({ entered: 9 });
      await untilShown(stack.admin, `/api/admin/sales/${sale.id}`, { state: 'open', remaining: 1, sold: 0 });
      expect(await drawOf(stack, sale)).to.have.all.keys('commitment');
      await end(sale);
      expect((await untilDrawn(stack, sale)).entries).to.have.length(3);
      expectRefusal(await buyer(4).buy(sale.id), 'ended');
    });

    it('can be recomputed from the seed that it committed to, and the top win', async () => {
      const sale = await stack.createSale({ mode: 'raffle', stock: 3, waitlist: false });
      const { commitment } = await drawOf(stack, sale);
      const entrants = await entrantsByRank(sale, 12);
      const draw = await drawOf(stack, sale);
      expect(sha256(draw.seed)).to.equal(commitment);
      expect(sha256(draw.entries.toSorted().join('\n'))).to.equal(draw.entriesHash);
      const scores = draw.entries.map((id) => sha256(`${draw.seed}:${draw.entriesHash}:${id}`));
      expect(scores).to.deep.equal(scores.toSorted());
      expect(JSON.stringify(draw)).not.to.include('buyer-');
      const results = await Promise.all(entrants.map((entrant) => resultOf(entrant, sale)));
      expect(results.map(({ status }) => status)).to.deep.equal([
        ...Array(3).fill('ordered'),
        ...Array(9).fill('rejected'),
      ]);
    });

    it('makes the rest its waiting list in drawn order, and tells them that they lost', async () => {
      const sale = await stack.createSale({ mode: 'raffle', stock: 1, payWithinSeconds: 600 });
      const [winner, ...rest] = await entrantsByRank(sale, 5);
      const places = await Promise.all(rest.map((entrant) => resultOf(entrant, sale)));
      expect(places).to.deep.equal(
        [1, 2, 3, 4].map((position) => ({ status: 'waiting', position, lost: true })),
      );
      const { order } = await resultOf(winner, sale);
      expect(order.source).to.equal('draw');
      await bodyOf(winner.post(`/api/orders/${order.id}/cancel`));
      const next = await untilShown(rest[0], `/api/sales/${sale.id}/result`, { status: 'ordered' });
      expect(next.order.source).to.equal('line');
    });

    it('gives a unit that comes free long after to the next in drawn order, unless the operator says not to', async () => {
      const sale = await stack.createSale({ mode: 'raffle', stock: 1 });
      const [winner, second, third, last] = await entrantsByRank(sale, 4);
      const path = `/api/sales/${sale.id}/result`;
      const cancel = async (holder) =>
        bodyOf(stack.admin.post(`/api/admin/orders/${(await resultOf(holder, sale)).order.id}/cancel`));
      const setWaitlist = (waitlist) =>
        bodyOf(stack.admin.patch(`/api/admin/sales/${sale.id}`, { waitlist }));
      await untilShown(second, path, { status: 'rejected', reason: 'sold_out' });
      await untilFinished(stack, `sale:${sale.id}`);
      await cancel(winner);
      await untilShown(second, path, { status: 'ordered' });

      expect(await setWaitlist(false)).to.include({ remaining: 0 });
      await cancel(second);
      expect(await resultOf(third, sale)).to.include({ status: 'rejected' });
      await setWaitlist(true);
      await untilShown(third, path, { status: 'ordered' });
      expect(await resultOf(last, sale)).to.deep.equal({ status: 'rejected', reason: 'sold_out' });
    });

    it('keeps its seed secret until the draw, and is never drawn again', async () => {
      const sale = await stack.createSale({ mode: 'raffle' });
      const { seed } = JSON.parse((await dropRow(stack, `sale:${sale.id}`)).terms);
      const seen = await Promise.all(
        [`/api/admin/sales/${sale.id}`, '/api/admin/changes', '/api/sales'].map((path) =>
          bodyOf(stack.admin.get(path)),
        ),
      );
      expect(JSON.stringify(seen)).not.to.include(seed);
      await end(sale);
      expect(await untilDrawn(stack, sale)).to.deep.include({ seed, entries: [] });
      const reopened = saleInput({ mode: 'raffle', endsAt: inSeconds(600) });
      expectRefusal(
        await stack.admin.put(`/api/admin/sales/${sale.id}`, reopened),
        'conflict',
        /after the draw/,
      );
    });
  });

  describe('of thousands', () => {
    it('is resumed by other workers when its draw stops halfway', async () => {
      const sale = await stack.createSale({ mode: 'raffle', stock: 3010 });
      const dropId = `sale:${sale.id}`;
      await stack.stopWorkers();
      await settleCrowd(stack, dropId, 3020);
      await end(sale);
      await withEngineOf(stack, async (engine) => {
        await eventually(async () => {
          await advanceDrops(engine, async () => Date.now()).runOnce();
          return (await dropRow(stack, dropId)).phase === 'drawing';
        });
        const stopping = new AbortController();
        engine.db.on('query', ({ sql }) => /for update/i.test(sql) && stopping.abort());
        const loop = new RunDraws(engine, stopping.signal);
        await loop.runOnce();
        await loop.finished();
      });
      const half = await dropRow(stack, dropId);
      expect(half.phase).to.equal('drawing');
      expect(half.remaining).to.be.within(1, 3009);
      expect(await drawOf(stack, sale)).to.have.all.keys('commitment');

      await times(2, () => stack.startWorker());
      const { entries } = await untilDrawn(stack, sale);
      const orders = await allOf(stack.admin, `/api/admin/sales/${sale.id}/orders`);
      expect(entries).to.have.length(3020);
      expect(orders.map(({ id }) => id)).to.deep.equal(entries.slice(0, 3010).sort());
    });
  });
});
