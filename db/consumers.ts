// How far each worker has got with the messages that the broker gave it. Times are on MySQL's clock.
import type { Db } from './connect.ts';
import { NOW_MS } from './shop.ts';

/** A consumer that has not reported for this long is taken to be gone. */
const SILENCE_MS = 2000;

export async function reportProgress(db: Db, id: string, doneUntil: number): Promise<void> {
  await db('consumers')
    .insert({ id, done_until: doneUntil, seen_at: db.raw(NOW_MS) })
    .onConflict('id')
    .merge();
}

export const readProgress = (db: Db): Promise<{ id: string; doneUntil: number }[]> =>
  db('consumers').select('id', 'done_until as doneUntil').whereRaw(`seen_at > ${NOW_MS} - ${SILENCE_MS}`);

export const forgetSilentConsumers = (db: Db): Promise<number> =>
  db('consumers')
    .whereRaw(`seen_at < ${NOW_MS} - ${10 * SILENCE_MS}`)
    .delete();
