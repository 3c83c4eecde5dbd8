import assert from 'node:assert/strict';
import { Crowd } from '../../scripts/load/crowd.ts';
import { latencyOf } from '../../scripts/load/latency.ts';
import type { Visit } from '../../scripts/load/visit.ts';
import { type Drops, openSales, PRICE_MINOR } from '../drops.ts';
import { unitsSold, until } from '../ledger.ts';
import { buyersOf } from '../round.ts';
import type { Trial } from './trial.ts';

/** No order expires unless a step makes it. */
export const LONG_WINDOW = { payWithinSeconds: 86_400 };

export async function payAll(trial: Trial, drops: Drops, buyers: Visit[]): Promise<void> {
  const token = trial.side.rig.secrets.SECKILL_ADMIN_TOKEN;
  await trial.repeat(
    'report their payments',
    buyers.length,
    (index) => ({
      method: 'POST',
      path: `/api/admin/orders/${buyers[index]?.claimId}/pay`,
      token,
      json: { reference: `payment-${index}`, amountMinor: PRICE_MINOR },
    }),
    { perSecond: 1500 },
  );
  assert.equal(await trial.claimsWith('paid', drops), buyers.length);
}

export async function payments(trial: Trial): Promise<void> {
  const stock = trial.many(40_000);
  const drops = await openSales(trial.side, { stock, ...LONG_WINDOW });
  await payAll(trial, drops, await trial.buy('place unpaid orders', drops, stock));
}

export async function expiry(trial: Trial): Promise<void> {
  const { side, db } = trial;
  const stock = trial.many(100_000);
  const drops = await openSales(side, { stock, ...LONG_WINDOW });
  const other = await openSales(side, { stock: 100_000 });
  await trial.buy('place unpaid orders', drops, stock);

  // No call gives orders one deadline, so the ledger is edited: the sale's own row last, as the starting gun.
  const id = `${drops.prefix}0`;
  await db('claims').where('drop_id', id).update({ pay_by: Date.now() });
  const passersBy = new Crowd(side.url, { size: 100_000, seconds: 600, connections: 200, perSecond: 50 });
  const passing = passersBy.run(buyersOf(side, other, { follow: 'wait' }));
  async function expire(): Promise<void> {
    await db('drops').where({ id }).update({ pay_due_at: Date.now() });
    await until('every unit to return', async () => (await unitsSold(db, drops)) === 0);
  }
  await trial.time('expire them together', stock, expire, { seconds: 10 }).finally(() => passersBy.stop());
  assert.equal(await trial.claimsWith('expired', drops), stock);

  // Those still waiting at the end count with the time that they had waited.
  const { visits, seconds } = await passing;
  const timing = { count: visits.length, seconds, latency: latencyOf(visits), usage: {} };
  await trial.record('buy in another sale meanwhile', async () => timing);
}
