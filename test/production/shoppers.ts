import { expect } from 'chai';
import { Crowd } from '../../scripts/load/crowd.ts';
import { claim } from '../../scripts/load/journey.ts';
import { eventually } from '../support/eventually.ts';

/**
 * Runs `disturb` while buyers keep coming, some on kept-alive connections and some on new ones. Checks that
 * each got the order that the ledger has, and gives every refusal or lost connection met on the way.
 */
export async function whileBuying(stack, url, saleId, disturb) {
  const crowds = [false, true].map(
    (fresh) => new Crowd(url, { size: Infinity, seconds: 300, connections: 16, perSecond: 100, fresh }),
  );
  const orders = () => crowds.reduce((sum, { tally }) => sum + (tally.outcomes.ordered ?? 0), 0);
  const moreOrders = (from = orders()) => eventually(() => orders() >= from + 100, { withinMs: 60_000 });
  let over = false;
  let underWay = 0;
  const runs = crowds.map((crowd, which) =>
    crowd.run(async (visit) => {
      if (over) return 'stayed_home';
      const token = stack.token(`buyer-${which}-${visit.index}`);
      underWay++;
      return claim(visit, { drop: `/api/sales/${saleId}`, token, follow: 'wait' }).finally(() => underWay--);
    }),
  );
  try {
    await moreOrders();
    await disturb();
    await moreOrders();
    over = true;
    await eventually(() => underWay === 0, { withinMs: 60_000 });
  } finally {
    for (const crowd of crowds) crowd.stop();
  }

  const visits = (await Promise.all(runs)).flatMap((run) => run.visits);
  const buyers = visits.filter(({ outcome }) => outcome !== 'stayed_home');
  expect(buyers.filter(({ outcome }) => outcome !== 'ordered')).to.eql([]);
  const stored = await stack.db('claims').where('drop_id', `sale:${saleId}`).pluck('id');
  expect(stored).to.have.members(buyers.map(({ claimId }) => claimId));
  return { orders: stored.length, mishaps: crowds.flatMap(({ tally }) => Object.entries(tally.refusals)) };
}
