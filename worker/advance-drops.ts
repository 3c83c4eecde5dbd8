import type { Drop, EnvelopeDrop, SaleDrop } from '../core/drop.ts';
import { awaitsStart, dueAt, hasLineToDismiss } from '../core/due.ts';
import { awaitsDraw, isQueue } from '../core/line.ts';
import { idsWithDeferredTickets } from '../db/deferred.ts';
import { dueDrops, phasesDue } from '../db/drops.ts';
import type { Engine } from '../engine/engine.ts';
import { announceEnvelope } from '../engine/envelopes/shares.ts';
import { rulesOf } from '../engine/kinds.ts';
import type { Book } from '../engine/ledger/book.ts';
import { CLAIMS_PER_STEP, dismiss } from '../engine/lines/line.ts';
import { unlessAway } from '../engine/outages.ts';
import type { QueueProgress } from '../engine/queue/progress.ts';
import { dropFailures, type Loop, stepsFor } from './loop.ts';

const DROPS_PER_TURN = 250;

/** Whether all that is due is to tell the shop of the start, which any change to the sale does. */
const onlyStarts = (drop: Drop, now: number): boolean => awaitsStart(drop) && now < (dueAt(drop) ?? Infinity);

/** Latecomers keep coming while a queue is drawn, so it waits only for the tickets from before its start. */
async function hasEarlyTickets({ gate }: Engine, queue: Drop): Promise<boolean> {
  for await (const tickets of gate.pendingTickets(queue.id))
    if (tickets.some(({ admittedAt }) => admittedAt < queue.startsAt)) return true;
  return false;
}

/**
 * Nothing is refunded, drawn or finished while the gate could still hold or admit a ticket. Nor while the
 * queue could: a Redis that has lost data has forgotten the tickets there.
 */
async function mayAdvance(engine: Engine, drop: Drop, now: number, settledUntil: number): Promise<boolean> {
  if (drop.phase === 'scheduled' || drop.phase === 'unfunded' || onlyStarts(drop, now)) return true;
  const due = dueAt(drop) ?? Infinity;
  if (drop.phase === 'running' && settledUntil < due) return false;
  const gate = await engine.gate.state(drop.id);
  const quiet =
    gate.heldUntil === null &&
    (isQueue(drop) && awaitsDraw(drop)
      ? gate.version !== null && !(await hasEarlyTickets(engine, drop))
      : gate.version === drop.version && gate.queuedTickets === 0);
  if (!quiet) engine.watchlist.addSoon(drop.id);
  return quiet && (drop.phase === 'closed' || gate.now >= due);
}

async function advance(book: Book, drop: Drop, limit: number): Promise<void> {
  if (drop.phase === 'scheduled') {
    announceEnvelope(book, drop as EnvelopeDrop);
  } else if (drop.phase !== 'closed') {
    rulesOf(drop).moveOn(book, drop);
  } else if (hasLineToDismiss(drop)) {
    await dismiss(book, drop as SaleDrop, 'waiting', 'sold_out', limit);
  } else {
    book.transition(drop, 'finish');
  }
}

/** If a drop has changed since its gate was asked, the next turn decides. A queue's latecomers are no such change. */
const isAsSeen = (drop: Drop, seen: Drop): boolean =>
  drop.version === seen.version ||
  (isQueue(seen) && awaitsDraw(seen) && awaitsDraw(drop) && dueAt(drop) === dueAt(seen));

async function advanceAll(
  book: Book,
  ready: { dropId: string; seen: Drop; starts: boolean }[],
): Promise<boolean[]> {
  const lines = [...book.drops.values()].filter(hasLineToDismiss).length;
  for (const { dropId, seen, starts } of ready) {
    const drop = book.drops.get(dropId);
    if (!drop || !isAsSeen(drop, seen)) continue;
    if (starts) book.markChanged(drop);
    else await advance(book, drop, Math.ceil(CLAIMS_PER_STEP / lines));
  }
  return ready.map(() => true);
}

/** Announces, opens, closes and finishes drops when their time has come. */
export function advanceDrops(engine: Engine, progress: QueueProgress): Loop {
  const name = 'advance-drops';
  const step = stepsFor(engine, name, advanceAll);
  const onFailure = dropFailures(engine.log, name);
  return {
    name,
    pauseMs: 100,
    async runOnce(): Promise<boolean> {
      const now = engine.shop.now();
      const phases = await phasesDue(engine.db, ['scheduled', 'unfunded', 'running', 'closed'], now);
      const due = (
        await Promise.all(phases.map((phase) => dueDrops(engine.db, phase, now, DROPS_PER_TURN)))
      ).flat();
      const settledUntil = due.some(({ phase }) => phase === 'running') ? await progress() : 0;
      const deferred = new Set(due.length > 0 ? await idsWithDeferredTickets(engine.db) : []);
      const allowed = await Promise.all(
        due.map(
          async (drop) =>
            !deferred.has(drop.id) &&
            unlessAway(mayAdvance(engine, drop, now, settledUntil)).catch((err: unknown) =>
              onFailure(drop.id, err),
            ),
        ),
      );
      return step(
        due
          .filter((_, index) => allowed[index])
          .map((seen) => ({ dropId: seen.id, seen, starts: onlyStarts(seen, now) })),
      );
    },
  };
}
