import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../engine/log.ts';

export type Loop = {
  name: string;
  pauseMs: number;
  /** Does a bounded piece of work, and tells whether more is waiting. Safe to run in many workers at once. */
  runOnce(): Promise<boolean>;
};

/** Runs a loop until `signal`. An outage is logged when it starts and when it ends, not on every turn. */
export async function keepRunning(loop: Loop, log: Log, signal: AbortSignal): Promise<void> {
  let failing = false;
  while (!signal.aborted) {
    let more = false;
    try {
      more = await loop.runOnce();
      if (failing) log.info({ loop: loop.name }, 'A loop works again');
      failing = false;
    } catch (err) {
      if (!failing) log.warn({ loop: loop.name, err }, 'A loop failed and will keep trying');
      failing = true;
    }
    if (!more) await sleep(loop.pauseMs, undefined, { signal }).catch(() => {});
  }
}
