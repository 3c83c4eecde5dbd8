import { type Drop, type EnvelopeDrop, type SaleDrop, waitingIn } from '../core/drop.ts';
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

/**
 * Nothing is refunded, drawn or finished while the gate could still hold or admit a ticket. Nor while the
 * queue could: a Redis that has lost data has forgotten the tickets there.
 */
async function mayAdvance(engine: Engine, drop: Drop, settledUntil: number): Promise<boolean> {
  if (drop.phase === 'scheduled' || drop.phase === 'unfunded') return true;
  if (drop.phase === 'running' && settledUntil < drop.endsAt) return false;
  const gate = await engine.gate.state(drop.id);
  const quiet = gate.version === drop.version && gate.heldUntil === null && gate.queuedTickets === 0;
  if (!quiet) engine.watchlist.addSoon(drop.id);
  return quiet && (drop.phase === 'closed' || gate.now >= drop.endsAt);
}

async function advance(book: Book, drop: Drop, limit: number): Promise<void> {
  if (drop.phase === 'scheduled') {
    announceEnvelope(book, drop as EnvelopeDrop);
  } else if (drop.phase !== 'closed') {
    rulesOf(drop).close(book, drop);
  } else if (waitingIn(drop) > 0) {
    await dismiss(book, drop as SaleDrop, 'waiting', 'sold_out', limit);
  } else {
    book.transition(drop, 'finish');
  }
}

async function advanceAll(book: Book, ready: { dropId: string; version: number }[]): Promise<boolean[]> {
  const lines = [...book.drops.values()].filter((drop) => waitingIn(drop) > 0).length;
  for (const { dropId, version } of ready) {
    const drop = book.drops.get(dropId);
    // If it has changed since the gate was asked, the next turn decides.
    if (drop?.version === version) await advance(book, drop, Math.ceil(CLAIMS_PER_STEP / lines));
  }
  return ready.map(() => true);
}

/** Announces, closes and finishes drops when their time has come. */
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
            unlessAway(mayAdvance(engine, drop, settledUntil)).catch((err: unknown) =>
              onFailure(drop.id, err),
            ),
        ),
      );
      return step(
        due.filter((_, index) => allowed[index]).map(({ id, version }) => ({ dropId: id, version })),
      );
    },
  };
}
