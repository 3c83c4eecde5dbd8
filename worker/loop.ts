import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { within } from '../core/deadline.ts';
import type { Engine } from '../engine/engine.ts';
import { type ItemWork, Lanes } from '../engine/ledger/lanes.ts';
import { type Log, logFailure } from '../engine/log.ts';
import { isOutage } from '../engine/outages.ts';

export type Loop = {
  name: string;
  pauseMs: number;
  /** Does a bounded piece of work, and tells whether more is waiting. Safe to run in many workers at once. */
  runOnce(): Promise<boolean>;
};

/** A bug that strikes on every turn is logged this often. */
const REMIND_MS = 10_000;

/** Runs a loop until `signal`. An outage is logged when it starts and when it ends, not on every turn. */
export async function keepRunning(loop: Loop, log: Log, signal: AbortSignal): Promise<void> {
  let failing = false;
  let remindAt = 0;
  while (!signal.aborted) {
    let more = false;
    try {
      more = await loop.runOnce();
      if (failing) log.info({ loop: loop.name }, 'A loop works again');
      failing = false;
    } catch (err) {
      if (isOutage(err) ? !failing : Date.now() >= remindAt) {
        logFailure(log, err, 'A loop failed and will keep trying', { loop: loop.name });
        if (!isOutage(err)) remindAt = Date.now() + REMIND_MS;
      }
      failing = true;
    }
    if (!more) await sleep(loop.pauseMs, undefined, { signal }).catch(() => {});
  }
}

/** A turn waits this long for the drops that have a lane of their own, and then goes on without them. */
const LANE_WAIT_MS = 100;

/** Gives a function that logs a drop's failure, unless it has lately. */
export function dropFailures(log: Log, loop: string): (dropId: string, err: unknown) => void {
  const logged = new LRUCache<string, true>({ max: 1000, ttl: REMIND_MS });
  return (dropId, err) => {
    if (logged.has(dropId)) return;
    logged.set(dropId, true);
    logFailure(log, err, "A drop's work failed and will be tried again", { loop, dropId });
  };
}

/**
 * Gives a loop its way to do one step for each of many drops, and to learn whether any of them has more to do.
 * A drop that is locked or failing is left behind, and takes no further step until that one is over.
 */
export function stepsFor<Item extends { dropId: string }>(
  { ledger, log }: Engine,
  loop: string,
  work: ItemWork<Item & { stuckForMs?: number }, boolean>,
): (items: Item[]) => Promise<boolean> {
  const lanes = new Lanes(ledger, loop, work);
  const onFailure = dropFailures(log, loop);
  return async (items) => {
    const free = items
      .filter(({ dropId }) => !lanes.isBusy(dropId))
      .map((item) => ({ ...item, stuckForMs: lanes.stuckForMs(item.dropId) }));
    const steps = (await lanes.run(free)).map((step, index) =>
      step.catch((err: unknown) => onFailure(free[index]?.dropId as string, err)),
    );
    return (await within(LANE_WAIT_MS, Promise.all(steps), [true])).includes(true);
  };
}
