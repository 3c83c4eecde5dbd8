import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Knex } from 'knex';
import type { Visit } from '../scripts/load/visit.ts';
import type { Drops } from './drops.ts';

export type Reading = { at: number; sold: number };

/** Often enough to time seconds to 1%, and seldom enough to cost the machine less than that. */
const LOOK_EVERY_MS = 40;

/** After these a buyer cannot know whether the gate took their claim. */
const UNCERTAIN = new Set(['unavailable', 'connection_lost', 'stopped']);

export async function until(
  what: string,
  holds: () => Promise<boolean>,
  seconds = 300,
  everyMs = LOOK_EVERY_MS,
): Promise<void> {
  const deadline = performance.now() + seconds * 1000;
  while (!(await holds())) {
    assert(performance.now() < deadline, `Waited ${seconds} s for ${what}`);
    await sleep(everyMs);
  }
}

export async function unitsSold(db: Knex, { prefix }: Drops): Promise<number> {
  const row = await db('drops')
    .where('id', 'like', `${prefix}%`)
    .first(db.raw('SUM(stock - remaining) AS sold'));
  return Number(row.sold);
}

/** Notes each rise in the units committed, until `done`. It tells when orders were stored, not when buyers heard. */
export async function watchLedger(
  db: Knex,
  drops: Drops,
  done: (sold: number) => boolean,
): Promise<Reading[]> {
  const rises: Reading[] = [];
  await until('the orders to be stored', async () => {
    const sold = await unitsSold(db, drops);
    if (sold > (rises.at(-1)?.sold ?? 0)) rises.push({ at: performance.now(), sold });
    return done(sold);
  });
  return rises;
}

/** Throws unless the ledger holds, by id, what the buyers were told, and no more than the stock. Gives the count. */
export async function verify(db: Knex, drops: Drops, visits: Visit[]): Promise<number> {
  type Row = { id: string; drop_id: string; user_id: string; quantity: number };
  const told = visits.filter((visit) => visit.claimId !== undefined && visit.outcome !== 'rejected');
  const uncertain = visits.filter((visit) => visit.claimId === undefined && UNCERTAIN.has(visit.outcome));
  await until('the last tickets', async () => (await unitsSold(db, drops)) >= told.length, 60);

  const { rows, sold, oversold } = await db.transaction(
    async (snapshot) => ({
      rows: (await snapshot('claims')
        .where('drop_id', 'like', `${drops.prefix}%`)
        .whereNot('status', 'rejected')
        .select('id', 'drop_id', 'user_id', 'quantity')) as Row[],
      sold: await unitsSold(snapshot, drops),
      oversold: await snapshot('drops').where('remaining', '<', 0).pluck('id'),
    }),
    { isolationLevel: 'repeatable read' },
  );

  const stored = new Set(rows.map((row) => String(row.id)));
  const buyers = new Set(rows.map((row) => `${row.drop_id} ${row.user_id}`));
  const lost = told.filter((visit) => !stored.has(visit.claimId as string));
  const units = rows.reduce((sum, row) => sum + row.quantity, 0);
  assert.equal(lost.length, 0, `${lost.length} buyers were told of a claim that is not stored`);
  assert.equal(
    new Set(told.map((visit) => visit.claimId)).size,
    told.length,
    'Buyers were told of one claim',
  );
  assert(
    rows.length <= told.length + uncertain.length,
    `${rows.length} claims are stored for ${told.length} winners`,
  );
  assert.equal(buyers.size, rows.length, 'A buyer holds two claims');
  assert.equal(units, sold, `Claims hold ${units} units, but ${sold} were taken from the stock`);
  assert.deepEqual(oversold, [], `Oversold: ${oversold.join(', ')}`);
  return rows.length;
}
