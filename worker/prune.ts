import { eraseAttempts } from '../db/attempts.ts';
import { eraseClaims } from '../db/claims.ts';
import { dueDrops, eraseDrop } from '../db/drops.ts';
import { eraseEventsBefore } from '../db/events.ts';
import { eraseReminders } from '../db/reminders.ts';
import { PATH_LIFETIME_MS } from '../engine/claims/verify-code.ts';
import type { Engine } from '../engine/engine.ts';
import type { Loop } from './loop.ts';

const KEEP_EVENTS_MS = 7 * 24 * 3600 * 1000;
const ROWS_PER_STATEMENT = 2000;

/** Removes delivered events and the marks of finished drops once they are old, and what deleted sales have left behind. */
export const prune = ({ db, gate, traffic }: Engine): Loop => ({
  name: 'prune',
  pauseMs: 1000,
  async runOnce(): Promise<boolean> {
    const now = Date.now();
    let more = (await eraseEventsBefore(db, now - KEEP_EVENTS_MS, ROWS_PER_STATEMENT)) > 0;
    for (const drop of await dueDrops(db, 'deleted', now, 1000)) {
      if (drop.counts.claims > 0 && (await eraseClaims(db, drop.id, ROWS_PER_STATEMENT)) > 0) {
        more = true;
      } else if ((await eraseReminders(db, drop.id, ROWS_PER_STATEMENT)) > 0) {
        more = true;
      } else if (now > drop.updatedAt + PATH_LIFETIME_MS) {
        await traffic.forget(drop.id);
        if ((await eraseAttempts(db, drop.id, ROWS_PER_STATEMENT)) > 0) continue;
        await eraseDrop(db, drop);
      }
    }
    await gate.forgetLongFinished(now);
    return more;
  },
});
