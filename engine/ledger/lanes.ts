import { setTimeout as sleep } from 'node:timers/promises';
import { Batcher } from '../../core/batcher.ts';
import { unique } from '../../core/collections.ts';
import { isLockTimeout } from '../../db/errors.ts';
import type { Locking } from '../../db/table.ts';
import { isOutage } from '../outages.ts';
import type { Book } from './book.ts';
import type { Ledger } from './ledger.ts';
import { LedgerBehind } from './stuck.ts';

/** More locked drops than this are taken for another batch's, and tried again together once it has committed. */
const MANY_LOCKED = 4;
const ROUNDS = 5;
const ROUND_PAUSE_MS = 10;

/** Whether a failure may lie with one drop, rather than with MySQL. */
const isDropsOwn = (error: unknown): boolean =>
  !isOutage(error) || isLockTimeout(error) || error instanceof LedgerBehind;

type Options<Item> = {
  /** Whether servers must see the change at once. Without it they do within half a second. */
  atOnce?: boolean;
  maxSize?: number;
  sizeOf?: (item: Item) => number;
};

/** Answers each item at its index. An item's drop is in the book, unless there is no such drop. */
export type ItemWork<Item, Out> = (book: Book, items: Item[], attempt: number) => Promise<Out[]> | Out[];

/**
 * Work for many drops, done so that one drop's trouble delays no other.
 *
 * The drops share one transaction, which never waits for a lock. A drop that is locked gets a lane of its own, and
 * waits there. If the shared transaction fails, every drop goes to its own lane, where only the one at fault fails
 * again.
 */
export class Lanes<Item extends { dropId: string }, Out> {
  readonly #ledger: Ledger;
  readonly #work: ItemWork<Item, Out>;
  readonly #options: Options<Item>;
  readonly #lanes = new Map<string, { batcher: Batcher<Item, Out>; open: number }>();
  readonly #name: string;

  constructor(ledger: Ledger, name: string, work: ItemWork<Item, Out>, options: Options<Item> = {}) {
    this.#ledger = ledger;
    this.#name = name;
    this.#work = work;
    this.#options = options;
  }

  /** For how long the drop's lane has been failing, if it has. */
  stuckForMs(dropId: string): number | undefined {
    const failure = this.#ledger.stuck.get(this.#name, dropId);
    return failure && performance.now() - failure.since;
  }

  /** Whether the drop has work under way in a lane of its own. */
  isBusy(dropId: string): boolean {
    return this.#lanes.has(dropId);
  }

  /**
   * Resolves once the shared transaction is over, and fails if MySQL is away. Each outcome then comes by itself,
   * when the item is committed and its gate has the change.
   */
  async run(items: Item[]): Promise<Promise<Out>[]> {
    const outcomes = new Map<Item, Promise<Out>>();
    let rest = items.filter(({ dropId }) => !this.isBusy(dropId) && this.stuckForMs(dropId) === undefined);
    try {
      for (let round = 1; rest.length > 0; round++) {
        for (const [item, outcome] of await this.#commit(rest, 'skip')) outcomes.set(item, outcome);
        rest = rest.filter((item) => !outcomes.has(item));
        if (round === ROUNDS || unique(rest.map(({ dropId }) => dropId)).length <= MANY_LOCKED) break;
        await sleep(ROUND_PAUSE_MS);
      }
    } catch (error) {
      if (!isDropsOwn(error) && outcomes.size === 0) throw error;
    }
    return items.map((item) => outcomes.get(item) ?? this.runAlone(item));
  }

  /** The same for a batch in which some items were not found. Those all get the one answer of `otherwise`. */
  async runFound(items: (Item | undefined)[], otherwise: () => Promise<Out>): Promise<Promise<Out>[]> {
    const outcomes = (await this.run(items.filter((item) => item !== undefined))).values();
    let missing: Promise<Out> | undefined;
    return items.map((item) => (item ? (outcomes.next().value as Promise<Out>) : (missing ??= otherwise())));
  }

  /** In the drop's own lane, where it shares a transaction only with other items of that drop. */
  runAlone(item: Item): Promise<Out> {
    const { dropId } = item;
    const lane = this.#lanes.get(dropId) ?? {
      batcher: new Batcher((items: Item[]) => this.#runLane(dropId, items), this.#options),
      open: 0,
    };
    this.#lanes.set(dropId, lane);
    lane.open++;
    return lane.batcher.add(item).finally(() => --lane.open === 0 && this.#lanes.delete(dropId));
  }

  async #runLane(dropId: string, items: Item[]): Promise<Promise<Out>[]> {
    // A lock that has outlasted one wait may be stuck, or only in demand. Each wait takes a connection from the others,
    // so it is waited for again only while few are waiting.
    const { stuck } = this.#ledger;
    const earlier = stuck.get(this.#name, dropId);

    try {
      const mayWait = !earlier || !isLockTimeout(earlier.error) || this.#ledger.areFewWaiting;
      const outcomes = await this.#commit(items, mayWait ? 'wait' : 'fail');
      stuck.succeeded(this.#name, dropId);
      return [...outcomes.values()];
    } catch (error) {
      if (isDropsOwn(error)) stuck.failed(this.#name, dropId, error as Error);
      throw error;
    }
  }

  /** The outcomes of the items whose drops it could lock. */
  async #commit(items: Item[], locking: Locking): Promise<Map<Item, Promise<Out>>> {
    const dropIds = items.map(({ dropId }) => dropId);
    const { value, changes } = await this.#ledger.commit(dropIds, locking, async (book, attempt) => {
      const done = items.filter(({ dropId }) => locking !== 'skip' || book.drops.has(dropId));
      return { done, outs: done.length > 0 ? await this.#work(book, done, attempt) : [] };
    });
    const synced = this.#ledger.sync(changes, this.#options.atOnce ?? true);
    return new Map(
      value.done.map((item, index) => [
        item,
        Promise.resolve(synced.get(item.dropId)).then(() => value.outs[index] as Out),
      ]),
    );
  }
}
