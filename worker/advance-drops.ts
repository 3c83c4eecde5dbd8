import type { Drop, EnvelopeDrop } from '../core/drop.ts';
import { dueDrops } from '../db/drops.ts';
import type { Engine } from '../engine/engine.ts';
import { announceEnvelope } from '../engine/kinds/envelope.ts';
import { dismissLine } from '../engine/kinds/line.ts';
import { rulesOf } from '../engine/kinds/rules.ts';
import type { Book } from '../engine/ledger/book.ts';
import type { QueueProgress } from '../engine/queue/progress.ts';
import type { Loop } from './loop.ts';

const DROPS_PER_TURN = 250;

/**
 * Nothing is refunded, drawn or finished while the gate could still hold or admit a ticket. Nor while the
 * queue could: a Redis that has lost data has forgotten the tickets there.
 */
async function mayAdvance(engine: Engine, drop: Drop, settledUntil: number): Promise<boolean> {
  if (drop.phase === 'scheduled' || drop.phase === 'unfunded') return true;
  if (drop.phase === 'running' && settledUntil < drop.endsAt) return false;
  const gate = await engine.gate.state(drop.id);
  const quiet = gate.version === drop.version && !gate.held && gate.queuedTickets === 0;
  if (!quiet) engine.watchlist.addSoon(drop.id);
  return quiet && (drop.phase === 'closed' || gate.now >= drop.endsAt);
}

async function advance(book: Book, drop: Drop): Promise<void> {
  if (drop.phase === 'scheduled') {
    announceEnvelope(book, drop as EnvelopeDrop);
  } else if (drop.phase !== 'closed') {
    rulesOf(drop).close(book, drop);
  } else if (drop.counts.waiting > 0) {
    await dismissLine(book, drop);
  } else {
    book.edit(drop).drop.phase = 'finished';
  }
}

/** Announces, closes and finishes drops when their time has come. */
export const advanceDrops = (engine: Engine, progress: QueueProgress): Loop => ({
  name: 'advance-drops',
  pauseMs: 200,
  async runOnce(): Promise<boolean> {
    const phases = ['scheduled', 'unfunded', 'running', 'closed'] as const;
    const due = (
      await Promise.all(phases.map((phase) => dueDrops(engine.db, phase, Date.now(), DROPS_PER_TURN)))
    ).flat();
    const settledUntil = due.some(({ phase }) => phase === 'running') ? await progress() : 0;
    const allowed = await Promise.all(
      due.map((drop) => mayAdvance(engine, drop, settledUntil).catch(() => false)),
    );
    const ready = due.filter((_, index) => allowed[index]);
    if (ready.length === 0) return false;

    await engine.ledger.change(
      ready.map(({ id }) => id),
      async (book) => {
        for (const { id, version } of ready) {
          const drop = book.drops.get(id);
          // If it has changed since the gate was asked, the next turn decides.
          if (drop?.version === version) await advance(book, drop);
        }
      },
    );
    return true;
  },
});
