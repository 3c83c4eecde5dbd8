import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';

const FRESH_MS = 500;
/** Anyone can make up a new query, so these reads get a small part of the pool and a short queue. */
const MAX_RUNNING = 3;
const MAX_QUEUED = 200;

type Load = () => Promise<unknown>;

/** Reads from MySQL that a crowd shares: one load in flight for each key, kept for half a second. */
export class SharedReads {
  readonly #limit = pLimit(MAX_RUNNING);
  readonly #cache: LRUCache<string, { value: unknown }, Load>;

  constructor(maxKeys: number, freshMs = FRESH_MS) {
    this.#cache = new LRUCache({
      max: maxKeys,
      ttl: freshMs,
      // While MySQL is away, the last answer is better than none.
      allowStaleOnFetchRejection: true,
      ignoreFetchAbort: true,
      fetchMethod: async (_key, _stale, { context, options }) => {
        if (this.#limit.pendingCount >= MAX_QUEUED) throw new Error('Too many different reads are waiting');
        options.ttl = Math.ceil(freshMs * (1 - Math.random() / 4));
        return { value: await this.#limit(context) };
      },
    });
  }

  async get<Value>(key: string, load: () => Promise<Value>): Promise<Value> {
    const found = await this.#cache.fetch(key, { context: load });
    if (!found) throw new Error('MySQL did not answer');
    return found.value as Value;
  }

  clear(): void {
    this.#cache.clear();
  }
}
