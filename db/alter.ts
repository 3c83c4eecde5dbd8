import { setTimeout as sleep } from 'node:timers/promises';
import type { Db } from './connect.ts';
import { isConflict, isLockTimeout } from './errors.ts';

/** The column exists, the index exists, and there is none to drop. */
const ALREADY_DONE = new Set([1060, 1061, 1091]);
/** Writers have the table for this long between two tries. */
const PAUSE_MS = 3000;
const MAX_ATTEMPTS = 75;

/**
 * Runs one ALTER TABLE beside a sale, and is safe to repeat. Even an online change needs the table to itself for
 * a moment, and while it waits for that, say behind a backup, every writer waits behind it. So it gives way
 * after a second and tries again, for five minutes.
 */
export async function alterOnline(db: Db, statement: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      // The transaction only keeps these statements on one connection.
      return await db.transaction(async (session) => {
        await session.raw('SET SESSION lock_wait_timeout = 1');
        await session.raw(statement).finally(() => session.raw('SET SESSION lock_wait_timeout = DEFAULT'));
      });
    } catch (error) {
      if (ALREADY_DONE.has((error as { errno: number }).errno)) return;
      // MySQL may also end the change as a deadlock, to let a transaction that it had blocked go on.
      if (attempt === MAX_ATTEMPTS || !(isLockTimeout(error) || isConflict(error))) throw error;
    }
    await sleep(PAUSE_MS);
  }
}
