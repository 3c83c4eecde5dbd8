import { byId, chunks, unique } from '../../core/collections.ts';
import { within } from '../../core/deadline.ts';
import { type Db, transact } from '../../db/connect.ts';
import { lockDrops } from '../../db/drops.ts';
import { lockGroups } from '../../db/groups.ts';
import type { Catalog } from '../catalog.ts';
import type { Gate } from '../gate/gate.ts';
import type { News } from '../gate/news.ts';
import { promoteLines } from '../kinds/line.ts';
import type { Log } from '../log.ts';
import type { Sync } from '../sync.ts';
import { Book, type Entry } from './book.ts';
import type { Shop } from './shop.ts';

/** A writer waits this long for its gates. A longer catch-up goes on without it. */
const SYNC_WAIT_MS = 1000;
/** A preload's thousands would hold up the claims that share their connection to Redis. */
const GATES_AT_ONCE = 500;

type Parts = {
  db: Db;
  shop: Shop;
  sync: Sync;
  gate: Gate;
  catalog: Catalog;
  news: News;
  log: Log;
};
export type Work<Value> = (book: Book, attempt: number) => Promise<Value> | Value;

/** The one way to change drops and their claims. */
export class Ledger {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Commits `work` and syncs the gates, after which every server sees the change. */
  async change<Value>(dropIds: string[], work: Work<Value>): Promise<Value> {
    const { value, entries } = await this.commit(dropIds, work);
    await this.sync(entries);
    const changed = entries.map(({ drop }) => drop.id);
    for (const id of changed) this.#parts.catalog.forget(id);
    this.#parts.news.changed(changed);
    return value;
  }

  /**
   * Runs `work` under the locks of these drops and then of their groups: one order, so no deadlocks.
   * `work` may run again after a conflict, so it must change nothing outside its book.
   */
  commit<Value>(dropIds: string[], work: Work<Value>): Promise<{ value: Value; entries: Entry[] }> {
    return transact(this.#parts.db, async (trx, attempt) => {
      const shop = await this.#parts.shop.links(trx);
      const drops = await lockDrops(trx, unique(dropIds));
      const groupIds = unique(drops.flatMap(({ groupId }) => groupId ?? []));
      const groups = groupIds.length > 0 ? await lockGroups(trx, groupIds) : [];
      const book = new Book(trx, shop, byId(drops), byId(groups));
      const value = await work(book, attempt);
      await promoteLines(book);
      await book.write();
      return { value, entries: [...book.entries.values()] };
    });
  }

  /** Never fails: the change is committed, and the repair loop syncs whatever this could not. */
  async sync(entries: Entry[]): Promise<void> {
    const { sync, gate, log } = this.#parts;
    const handOver = async ({ drop, from, hadGate, claims }: Entry): Promise<void> => {
      await sync.handOver(drop, from, [...claims.values()]);
      // No ticket can be on its way from a gate that did not exist, so its new one need not wait for any.
      if (!hadGate) await gate.reopen(drop.id);
    };
    for (const some of chunks(entries, GATES_AT_ONCE)) {
      const done = Promise.all(some.map(handOver)).catch((err: unknown) =>
        log.warn({ err }, 'A gate is behind the ledger'),
      );
      if (!(await within(SYNC_WAIT_MS, done, undefined))) return;
    }
  }
}
