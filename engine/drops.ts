// One drop of either kind, as the ledger has it.
import {
  type Drop,
  type DropOfKind,
  type Kind,
  type Snapshot,
  withKind,
  withoutQueue,
} from '../core/drop.ts';
import { hasGate } from '../core/phases.ts';
import { noSuch, Refusal } from '../core/refusal.ts';
import { readDrops } from '../db/drops.ts';
import type { Engine } from './engine.ts';
import type { Book } from './ledger/book.ts';
import { ifAnsweredIn } from './outages.ts';

/** A drop as the ledger has it, with what its gate has admitted beyond that. For operators, who get no cache. */
export async function withQueue<Of extends Drop>(engine: Engine, drop: Of): Promise<Snapshot<Of>> {
  const gate = hasGate(drop) && (await ifAnsweredIn(500, engine.gate.snapshot(drop.id)));
  if (!gate) return withoutQueue(drop);
  // The gate may be behind the ledger. Units that it still counts as queued are then sold, and must not count twice.
  const soldSince = drop.stock - drop.remaining - (gate.drop.stock - gate.drop.remaining);
  const queuedUnits = Math.max(gate.queuedUnits - Math.max(soldSince, 0), 0);
  return { drop, queuedUnits, queuedTickets: gate.queuedTickets };
}

const existing = <Of extends Kind>(kind: Of, drop: Drop | undefined): DropOfKind<Of> | Refusal =>
  drop && drop.phase !== 'deleted' ? (drop as DropOfKind<Of>) : noSuch(kind);

export async function findDrop<Of extends Kind>(
  engine: Engine,
  kind: Of,
  id: string,
): Promise<DropOfKind<Of> | Refusal> {
  const [drop] = await readDrops(engine.db, [withKind(kind, id)]);
  return existing(kind, drop);
}

/** Runs `change` under the drop's lock, if there is such a drop. */
export function changeDrop<Of extends Kind, Value>(
  engine: Engine,
  kind: Of,
  id: string,
  change: (book: Book, drop: DropOfKind<Of>) => Value | Promise<Value>,
): Promise<Value | Refusal> {
  const dropId = withKind(kind, id);
  const work = async (book: Book): Promise<Value | Refusal> => {
    const drop = existing(kind, book.drops.get(dropId));
    return drop instanceof Refusal ? drop : change(book, drop);
  };
  return engine.lanes.runAlone({ dropId, work }) as Promise<Value | Refusal>;
}
