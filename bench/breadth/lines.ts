import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Draw } from '../../core/api/sales.ts';
import type { Call } from '../../scripts/load/visit.ts';
import { editSale, inSeconds, openSales } from '../drops.ts';
import { unitsSold, until } from '../ledger.ts';
import type { Trial } from './trial.ts';

export async function raffle(trial: Trial): Promise<void> {
  const { side, db } = trial;
  const [entries, stock] = [trial.many(100_000), trial.many(1000)];
  const drops = await openSales(side, { stock, mode: 'raffle', waitlist: true, payWithinSeconds: 3600 });
  await trial.buy('enter', drops, entries, 'entered');

  const endsAt = inSeconds(1);
  await editSale(side, drops, { endsAt });
  await sleep(Date.parse(endsAt) - Date.now());
  const undrawn = db('claims').where({ drop_id: `${drops.prefix}0`, status: 'entered' });
  await trial.time(
    'draw',
    entries,
    () => until('the draw', async () => !(await undrawn.clone().first('id'))),
    { seconds: 10 },
  );
  assert.equal(await trial.claimsWith('unpaid', drops), stock);

  await trial.time('fetch the ranking', entries, async () => {
    assert.equal((await side.admin<Draw>('GET', `${drops.paths[0]}/draw`)).entries?.length, entries);
  });
}

export async function waitlist(trial: Trial): Promise<void> {
  const { side, db } = trial;
  const size = trial.many(100_000);
  const drops = await openSales(side, { stock: 0, waitlist: true });
  const tokens = Array.from({ length: size }, () => side.rig.tokens.take());
  const call = (method: string, action: string, index: number): Call => ({
    method,
    path: `${drops.paths[0]}/${action}`,
    token: tokens[index],
  });
  const leavers = Math.ceil(size / 10);
  await trial.repeat('join', size, (index) => call('POST', 'waitlist', index));
  assert.equal(await trial.claimsWith('waiting', drops), size);
  await trial.repeat('ask for the position', size, (index) => call('GET', 'result', index));
  await trial.repeat('leave from all along the line', leavers, (index) =>
    call('DELETE', 'waitlist', 10 * index),
  );

  for (const [name, stock] of [
    ['promote one', 1],
    ['promote the rest', size - leavers],
  ] as const) {
    await trial.time(name, stock - (await unitsSold(db, drops)), async () => {
      await editSale(side, drops, { stock });
      await until('the promotions', async () => (await unitsSold(db, drops)) === stock);
    });
  }
  assert.equal(await trial.claimsWith('confirmed', drops), size - leavers);
}
