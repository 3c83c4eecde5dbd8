// One drop of either kind, as the ledger has it.
import { type Drop, type DropOfKind, type Kind, withKind } from '../core/drop.ts';
import { noSuch, Refusal } from '../core/refusal.ts';
import { readDrops } from '../db/drops.ts';
import type { Engine } from './engine.ts';
import type { Book } from './ledger/book.ts';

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

/** Runs `work` under one drop's lock, whether or not there is such a drop. */
export const changeAlone = <Value>(
  engine: Engine,
  dropId: string,
  work: (book: Book) => Promise<Value>,
): Promise<Value> => engine.lanes.runAlone({ dropId, work }) as Promise<Value>;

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
  return changeAlone(engine, dropId, work);
}
