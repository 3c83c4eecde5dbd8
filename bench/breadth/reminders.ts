import assert from 'node:assert/strict';
import { REMIND_BEFORE_MS } from '../../core/due.ts';
import { editSale, inSeconds, openSales } from '../drops.ts';
import { until } from '../ledger.ts';
import type { Shop } from './shop.ts';
import type { Trial } from './trial.ts';

export async function reminders(trial: Trial, shop: Shop): Promise<void> {
  const { side } = trial;
  const size = trial.many(100_000);
  const drops = await openSales(side, { stock: 1, startsAt: inSeconds(3600) });
  const tokens = Array.from({ length: size }, () => side.rig.tokens.take());
  await trial.repeat('ask for them', size, (index) => ({
    method: 'PUT',
    path: `${drops.paths[0]}/reminder`,
    token: tokens[index],
  }));

  shop.eventIds.clear();
  async function deliver(): Promise<void> {
    await editSale(side, drops, { startsAt: inSeconds(REMIND_BEFORE_MS / 1000) });
    await until('an event for everyone who asked', async () => shop.eventIds.size >= size);
  }
  await trial.time('deliver them to the shop', size, deliver, { seconds: 60 });
  assert.equal(shop.eventIds.size, size);
}
