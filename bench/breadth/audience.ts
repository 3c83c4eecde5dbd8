import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { callAsAdmin, openSales } from '../drops.ts';
import { until } from '../ledger.ts';
import { runSeckill } from '../side.ts';
import { BUYERS, sell } from './selling.ts';
import type { Trial } from './trial.ts';

/** The two kinds of sale take turns, since the machine's speed drifts. */
const ROUNDS = 3;

export async function audience(trial: Trial): Promise<void> {
  const { side, db } = trial;
  const [members, blocks, stock] = [trial.many(1_000_000), trial.many(100_000), trial.many(BUYERS / 2)];
  const sellOpenly = async (name: string): Promise<void> =>
    sell(trial, name, await openSales(side, { stock }), stock);
  for (let round = 1; round <= ROUNDS; round++) await sellOpenly('buy before any audience or block exists');

  // The buyers still to come are numbered on from those who have been.
  const file = join(side.rig.folder, 'members.txt');
  const first = side.rig.tokens.signed + 1;
  writeFileSync(file, Array.from({ length: members }, (_, index) => `buyer-${first + index}\n`).join(''));
  await side.admin('PUT', '/api/admin/audiences/members', { title: 'Members' });
  const load = (): Promise<unknown> => runSeckill(side.rig, side.env, ['audience', 'load', 'members', file]);
  await trial.time('load the members from a file', members, load, { seconds: 60 });
  assert.equal(
    (await side.admin<{ members: number }>('GET', '/api/admin/audiences/members')).members,
    members,
  );

  const calls = Array.from({ length: blocks }, (_, index) => ({
    method: 'PUT',
    path: `/api/admin/blocks/scalper-${index}`,
    json: {},
  }));
  await trial.time('block buyers, one call each', blocks, () => callAsAdmin(side, calls, 500));
  await until('the sweeps', async () => !(await db('blocks').whereNotNull('sweep_at').first()), 300, 500);

  for (let round = 1; round <= ROUNDS; round++) {
    await sell(trial, 'buy as a member', await openSales(side, { stock, audience: 'members' }), stock);
    await sellOpenly('buy in a sale for everyone');
  }
}
