// One drop of either kind, as the ledger has it.
import { within } from '../core/deadline.ts';
import { type Drop, hasGate, type Kind, type Snapshot, withKind, withoutQueue } from '../core/drop.ts';
import { noSuch, Refusal } from '../core/refusal.ts';
import { readDrops } from '../db/drops.ts';
import type { Engine } from './engine.ts';
import type { Book } from './ledger/book.ts';

export type DropOfKind<Of extends Kind> = Extract<Drop, { kind: Of }>;

/** A drop as the ledger has it, with what its gate has admitted beyond that. For operators, who get no cache. */
export async function withQueue<Of extends Drop>(engine: Engine, drop: Of): Promise<Snapshot<Of>> {
  const asked = hasGate(drop) ? engine.gate.snapshot(drop.id).catch(() => undefined) : undefined;
  const gate = asked && (await within(500, asked, undefined));
  if (!gate) return withoutQueue(drop);
  // The two were read at different moments, in which tickets may have become rows. Their sum holds still.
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
  return engine.ledger.change<Value | Refusal>([dropId], (book) => {
    const drop = existing(kind, book.drops.get(dropId));
    return drop instanceof Refusal ? drop : change(book, drop);
  });
}
