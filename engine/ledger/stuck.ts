import { LRUCache } from 'lru-cache';
import { Outage } from '../../core/outage.ts';
import { isLockTimeout } from '../../db/errors.ts';

/** The ledger has lost commits of a drop, and takes no change to it until they are put back. */
export class LedgerBehind extends Outage {}

/** Whoever has work for a stuck drop tries again well within this time, or has given up. */
const FORGET_MS = 5000;
/** Without a failure for this long, a drop may well be free again. */
const REPORT_MS = 2000;
const MAX_REPORTED = 100;

/** `forMs` is how long its work has been failing in one process. */
export type StuckDrop = { dropId: string; forMs: number; cause: string };
type Failure = { dropId: string; since: number; lastAt: number; error: Error };

/** The drops whose work keeps failing in this process for a reason of their own, such as a lock or a bad row. */
export class StuckDrops {
  /** By kind of work and drop: one kind may fail where another does not. */
  readonly #failures = new LRUCache<string, Failure>({ max: 10_000, ttl: FORGET_MS });

  get(work: string, dropId: string): Failure | undefined {
    return this.#failures.size === 0 ? undefined : this.#failures.get(`${work} ${dropId}`);
  }

  failed(work: string, dropId: string, error: Error): void {
    const lastAt = performance.now();
    const since = this.get(work, dropId)?.since ?? lastAt;
    this.#failures.set(`${work} ${dropId}`, { dropId, since, lastAt, error });
  }

  succeeded(work: string, dropId: string): void {
    this.#failures.delete(`${work} ${dropId}`);
  }

  report(): StuckDrop[] {
    const now = performance.now();
    const current = [...this.#failures.values()].filter(({ lastAt }) => now - lastAt < REPORT_MS);
    return current.slice(0, MAX_REPORTED).map(({ dropId, since, lastAt, error }) => ({
      dropId,
      forMs: Math.round(lastAt - since),
      cause: isLockTimeout(error)
        ? 'Something else holds its lock'
        : error instanceof LedgerBehind
          ? error.message
          : 'Its work fails. The log has the stack',
    }));
  }
}
