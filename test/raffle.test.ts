import { createHash } from 'node:crypto';
import { expect } from 'chai';
import { rank } from '../engine/draws/rank.ts';
import { advanceDrops } from '../worker/advance-drops.ts';
import { DrawRaffles } from '../worker/draw-raffles.ts';
import { allOf, bodyOf, expectRefusal, tally, times, untilShown } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { dropRow, settleCrowd, skipTo } from './support/ledger.ts';
import { inSeconds, saleInput } from './support/stack.ts';
import { sideBySide, useStack, withEngineOf } from './support/suite.ts';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

describe('a raffle', () => {
  const stack = useStack({ workers: 2 });
  const buyer = (index) => stack.buyer(`buyer-${index}`);
  const drawOf = ({ id }) => bodyOf(stack.client().get(`/api/sales/${id}/draw`));
  const drawn = (sale) =>
    eventually(async () => (await drawOf(sale)).seed !== undefined && drawOf(sale), { withinMs: 25_000 });
  const end = ({ id }) => skipTo(stack, `sale:${id}`, 'endsAt');
  const resultOf = (client, { id }) => bodyOf(client.get(`/api/sales/${id}/result`));

  /** Enters `count` buyers, draws, and gives them in their drawn order. */
  async function entrantsByRank(sale, count) {
    expect(tally(await times(count, (index) => buyer(index).buy(sale.id)))).to.deep.equal({ entered: count });
    const tickets = await times(
      count,
      async (index) => (await bodyOf(buyer(index).get(`/api/sales/${sale.id}/entry`))).ticketId,
    );
    await end(sale);
    return (await drawn(sale)).entries.map((id) => buyer(tickets.indexOf(id)));
  }

  describe('of a few', () => {
    const it = sideBySide();

    it('takes one entry from each buyer, and holds no unit before the draw', async () => {
      const sale = await stack.createSale({ mode: 'raffle', stock: 1 });
      expect(tally(await times(9, (index) => buyer(index % 3).buy(sale.id)))).to.deep.equal({ entered: 9 });
      await untilShown(stack.admin, `/api/admin/sales/${sale.id}`, { state: 'open', remaining: 1, sold: 0 });
      expect(await drawOf(sale)).to.have.all.keys('commitment');
      await end(sale);
      expect((await drawn(sale)).entries).to.have.length(3);
      expectRefusal(await buyer(4).buy(sale.id), 'ended');
    });

    it('can be recomputed from the seed that it committed to, and the top win', async () => {
      const sale = await stack.createSale({ mode: 'raffle', stock: 3 });
      const { commitment } = await drawOf(sale);
      const entrants = await entrantsByRank(sale, 12);
      const draw = await drawOf(sale);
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

    it('makes the rest its waiting list in drawn order', async () => {
      const sale = await stack.createSale({
        mode: 'raffle',
        stock: 1,
        waitlist: true,
        payWithinSeconds: 600,
      });
      const [winner, ...rest] = await entrantsByRank(sale, 5);
      const places = await Promise.all(rest.map((entrant) => resultOf(entrant, sale)));
      expect(places.map(({ position }) => position)).to.deep.equal([1, 2, 3, 4]);
      await bodyOf(winner.post(`/api/orders/${(await resultOf(winner, sale)).order.id}/cancel`));
      await untilShown(rest[0], `/api/sales/${sale.id}/result`, { status: 'ordered' });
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
      expect(await drawn(sale)).to.deep.include({ seed, entries: [] });
      const reopened = saleInput({ mode: 'raffle', endsAt: inSeconds(600) });
      expectRefusal(
        await stack.admin.put(`/api/admin/sales/${sale.id}`, reopened),
        'conflict',
        /after the draw/,
      );
    });

    it('gives the first to arrive no advantage', async () => {
      const entries = Array.from({ length: 10 }, (_, index) => `ticket-${index}`);
      const wins = tally(
        await times(5000, async (seed) => (await rank(`seed-${seed}`, entries.toSorted()))[0]),
        (id) => id,
      );
      for (const id of entries) expect(wins[id]).to.be.within(420, 580);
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
        const loop = new DrawRaffles(engine, stopping.signal);
        await loop.runOnce();
        await loop.finished();
      });
      const half = await dropRow(stack, dropId);
      expect(half.phase).to.equal('drawing');
      expect(half.remaining).to.be.within(1, 3009);
      expect(await drawOf(sale)).to.have.all.keys('commitment');

      await times(2, () => stack.startWorker());
      const { entries } = await drawn(sale);
      const orders = await allOf(stack.admin, `/api/admin/sales/${sale.id}/orders`);
      expect(entries).to.have.length(3020);
      expect(orders.map(({ id }) => id)).to.deep.equal(entries.slice(0, 3010).sort());
    });
  });
});
