// Giving a million entries their places takes the ledger minutes, but their numbers are settled as soon as they are
// ranked. So a queue's are posted in Redis for that time. If they are lost, a buyer reads `entered` a little longer.
import type { SaleDrop } from '../../core/drop.ts';
import type { Engine } from '../engine.ts';
import { unlessAway } from '../outages.ts';
import { corkThisTick, failed } from '../redis/calls.ts';

/** About a millisecond of Redis's time. */
const NUMBERS_PER_CALL = 2000;
/** For a draw that is called off, or whose worker dies. */
const KEEP_MS = 3600_000;

/** With the hash of the entries in it, so that a ledger which went back and draws again meets no old numbers. */
const keyOf = ({ namespace }: Engine, { id, terms }: SaleDrop): string =>
  `${namespace}:{${id}}:numbers:${terms.draw?.entriesHash}`;

/** Posts those that have no place yet. */
export async function postNumbers(engine: Engine, queue: SaleDrop, ranked: string[]): Promise<void> {
  const { redis } = engine;
  const key = keyOf(engine, queue);
  for (let from = queue.counts.positions; from < ranked.length; from += NUMBERS_PER_CALL) {
    const pairs = ranked.slice(from, from + NUMBERS_PER_CALL).flatMap((id, index) => [id, from + index + 1]);
    await Promise.all([redis.hset(key, ...pairs), redis.pexpire(key, KEEP_MS)]).catch(failed);
  }
}

export const removeNumbers = (engine: Engine, queue: SaleDrop): Promise<unknown> =>
  unlessAway(engine.redis.unlink(keyOf(engine, queue)).catch(failed));

/** Where an entry of a queue that is being drawn will stand, if that has been posted. */
export async function postedPlace(
  engine: Engine,
  queue: SaleDrop,
  ticketId: string,
): Promise<{ position: number; number: number } | undefined> {
  corkThisTick(engine.redis);
  const number = Number(await unlessAway(engine.redis.hget(keyOf(engine, queue), ticketId).catch(failed)));
  const { waiting, positions } = queue.counts;
  return number > 0 ? { position: Math.max(waiting + number - positions, 1), number } : undefined;
}
