// What a gate has admitted beyond what the ledger knows.
import { admitsFrom, type Drop, type Snapshot, withoutQueue } from '../../core/drop.ts';
import { hasGate, takesTickets } from '../../core/phases.ts';
import type { Gate } from '../gate/gate.ts';
import { ifAnsweredIn } from '../outages.ts';
import type { Book } from './book.ts';

const PATIENCE_MS = 500;
/** Longer than a transaction and its sync take, even a large preload's. If its process dies, buyers wait this long. */
export const WITHHOLD_MS = { step: 3000, edit: 9000 };

/** `stored` is the drop as it was read, before any change. Undefined if its gate cannot tell. */
async function readQueue<Of extends Drop>(
  gate: Gate,
  stored: Of,
): Promise<(Snapshot<Of> & { held: boolean }) | undefined> {
  const known = await gate.snapshot(stored.id);
  if (!known) return undefined;
  // The gate may be behind the ledger. Units that it still counts as queued are then sold, and must not count twice.
  const soldSince = stored.stock - stored.remaining - (known.drop.stock - known.drop.remaining);
  return { ...known, drop: stored, queuedUnits: Math.max(known.queuedUnits - Math.max(soldSince, 0), 0) };
}

/** For showing a drop to operators, who get no cache. */
export async function withQueue<Of extends Drop>(gate: Gate, drop: Of): Promise<Snapshot<Of>> {
  return (hasGate(drop) && (await ifAnsweredIn(PATIENCE_MS, readQueue(gate, drop)))) || withoutQueue(drop);
}

/**
 * For a transaction that means to take `units` of a drop that it has locked. Until it is over the gate admits nobody
 * to those, so the queue that this gives cannot grow into them. Undefined if tickets may be queued that the gate
 * cannot tell of: it is away, or it was lost and has forgotten them.
 */
export async function withholding<Of extends Drop>(
  gate: Gate,
  book: Book,
  drop: Of,
  units: number,
  forMs = WITHHOLD_MS.step,
): Promise<Snapshot<Of> | undefined> {
  if (!takesTickets(drop)) return withoutQueue(drop);
  const { version } = book.changes.get(drop.id)?.before ?? drop;
  const answers = Promise.all([gate.withhold(drop.id, version, units, forMs), readQueue(gate, drop)]);
  const [, queue] = (await ifAnsweredIn(PATIENCE_MS, answers)) ?? [];
  if (queue && !queue.held) return queue;
  return book.now < admitsFrom(drop) ? withoutQueue(drop) : undefined;
}

/** For a transaction that changes nothing after all. If this is lost, the gate stops by itself a little later. */
export function stopWithholding(gate: Gate, stored: Drop): void {
  if (takesTickets(stored)) gate.withhold(stored.id, stored.version, 0, 0).catch(() => {});
}
