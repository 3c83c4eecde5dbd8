import pLimit from 'p-limit';
import { byId, chunks, unique } from '../../core/collections.ts';
import { within } from '../../core/deadline.ts';
import type { Drop } from '../../core/drop.ts';
import { isAheadOf, type Mark, nextStamps } from '../../core/stamps.ts';
import { type Db, transact } from '../../db/connect.ts';
import { lockDrops } from '../../db/drops.ts';
import { lockGroups } from '../../db/groups.ts';
import type { Locking } from '../../db/table.ts';
import type { Gate } from '../gate/gate.ts';
import { type Log, logFailure } from '../log.ts';
import { Book, type DropChange } from './book.ts';
import type { Shop } from './shop.ts';
import { LedgerBehind, StuckDrops } from './stuck.ts';
import type { Sync } from './sync.ts';

/** A writer waits this long for its gates. A longer catch-up goes on without it. */
const SYNC_WAIT_MS = 1000;
/** A preload's thousands would hold up the claims that share their connection to Redis. */
const GATES_AT_ONCE = 500;
/** Transactions that may wait for locks at one time. The rest of the pool stays free for those that never wait. */
const MAX_WAITING = 5;

/** A Redis that is silent does not hold up the ledger. The stamps show afterwards what this would have. */
const MARK_WAIT_MS = 100;

type Parts = {
  gate: Gate;
  db: Db;
  shop: Shop;
  sync: Sync;
  log: Log;
  /** Runs at the end of every transaction, after its work and before its writes. */
  beforeWrite: (book: Book) => Promise<void>;
  /** Told of a drop whose change every server should see at once, when its gate has it. */
  onChanged: (dropId: string) => void;
};
export type Work<Value> = (book: Book, attempt: number) => Promise<Value> | Value;

type Committed<Value> = { value: Value; changes: DropChange[] };

/** The one way to change drops and their claims. */
export class Ledger {
  readonly stuck = new StuckDrops();
  readonly #parts: Parts;
  readonly #waiting = pLimit(MAX_WAITING);

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get areFewWaiting(): boolean {
    return this.#waiting.activeCount < MAX_WAITING / 2;
  }

  /** Changes these drops all together or not at all. For work that each drop could do alone, there are `Lanes`. */
  async change<Value>(dropIds: string[], work: Work<Value>): Promise<Value> {
    const { value, changes } = await this.commit(dropIds, 'wait', work);
    for (const some of chunks(changes, GATES_AT_ONCE)) {
      const synced = await Promise.all(this.sync(some, true).values());
      // The repair loop will see to the rest.
      if (synced.includes(false)) break;
    }
    return value;
  }

  /**
   * Runs `work` under the locks of these drops and then of their groups: one order, so no deadlocks. With `skip`,
   * the book lacks each drop that someone else has locked, or whose group they have.
   * `work` may run again after a conflict, so whatever it does outside its book must be safe to repeat.
   */
  commit<Value>(
    dropIds: string[],
    locking: Locking,
    work: Work<Value>,
    { puttingBack = false } = {},
  ): Promise<Committed<Value>> {
    const { db, shop, beforeWrite } = this.#parts;
    const ids = unique(dropIds);
    const run = (): Promise<Committed<Value>> =>
      transact(db, async (trx, attempt) => {
        const asked = this.#marksOf(ids);
        const drops = byId(await lockDrops(trx, ids, locking));
        const groupIds = unique([...drops.values()].flatMap(({ groupId }) => groupId ?? []));
        const groups = byId(groupIds.length > 0 ? await lockGroups(trx, groupIds, locking) : []);
        const state = await shop.recent(trx);
        const marks = await within(MARK_WAIT_MS, asked, new Map<string, Mark>());
        for (const id of ids) {
          const groupId = drops.get(id)?.groupId;
          const isOurs = locking !== 'skip' || (drops.has(id) && (!groupId || groups.has(groupId)));
          if (!isOurs || (!puttingBack && this.#isBehind(id, drops.get(id), marks.get(id), locking)))
            drops.delete(id);
        }

        const book = new Book(trx, state, drops, groups);
        const value = await work(book, attempt);
        await beforeWrite(book);
        const changes = [...book.changes.values()];
        for (const { drop } of changes) drop.stamps = nextStamps(drop, marks.get(drop.id));
        await book.write();
        return { value, changes };
      });
    return locking === 'wait' ? this.#waiting(run) : run();
  }

  /** Where each gate stands, as far as Redis tells. */
  async #marksOf(dropIds: string[]): Promise<Map<string, Mark>> {
    const marks = await Promise.allSettled(dropIds.map((id) => this.#parts.gate.mark(id)));
    return new Map(
      marks.flatMap((mark, index) =>
        mark.status === 'fulfilled' ? [[dropIds[index] as string, mark.value]] : [],
      ),
    );
  }

  /** Changing a drop that has lost commits could sell a unit twice. With `skip` it is left out, and otherwise refused. */
  #isBehind(dropId: string, drop: Drop | undefined, mark: Mark | undefined, locking: Locking): boolean {
    if (!mark || !isAheadOf(drop, mark)) return false;
    // If this fails, the repair loop meets the same drop and logs why.
    this.#parts.sync.catchUp(dropId).catch(() => {});
    if (locking === 'skip') return true;
    throw new LedgerBehind(`The ledger has lost commits of ${dropId}, which are being put back`);
  }

  /**
   * Hands committed changes to their gates, and tells for each drop whether its gate has it. It never fails: the
   * repair loop syncs whatever this could not. With `atOnce`, every server then drops its copy of the drop.
   */
  sync(changes: DropChange[], atOnce: boolean): Map<string, Promise<boolean>> {
    const { sync, log, onChanged } = this.#parts;
    let logged = false;
    const handOvers = changes.map((change) =>
      sync.handOver(change).then(
        () => true,
        (err: unknown) => {
          if (!logged) logFailure(log, err, 'A gate is behind the ledger', { dropId: change.drop.id });
          logged = true;
          return false;
        },
      ),
    );
    const late = within(SYNC_WAIT_MS, Promise.all(handOvers), undefined).then(() => false);
    return new Map(
      changes.map(({ drop }, index) => {
        const synced = Promise.race([handOvers[index] as Promise<boolean>, late]);
        return [drop.id, atOnce ? synced.finally(() => onChanged(drop.id)) : synced];
      }),
    );
  }
}
