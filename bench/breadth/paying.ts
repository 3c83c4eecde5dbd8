import assert from 'node:assert/strict';
import type { Visit } from '../../scripts/load/visit.ts';
import { type Drops, openSales, PRICE_MINOR } from '../drops.ts';
import { unitsSold, until } from '../ledger.ts';
import { withPassersBy } from './passers-by.ts';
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
  await trial.buy('place unpaid orders', drops, stock);

  // No call gives orders one deadline, so the ledger is edited: the sale's own row last, as the starting gun.
  const id = `${drops.prefix}0`;
  await db('claims').where('drop_id', id).update({ pay_by: Date.now() });
  async function expire(): Promise<void> {
    await db('drops').where({ id }).update({ pay_due_at: Date.now() });
    await until('every unit to return', async () => (await unitsSold(db, drops)) === 0);
  }
  await withPassersBy(trial, () => trial.time('expire them together', stock, expire, { seconds: 10 }));
  assert.equal(await trial.claimsWith('expired', drops), stock);
}
