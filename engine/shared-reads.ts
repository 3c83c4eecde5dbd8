import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { Outage } from '../core/outage.ts';
import { isOutage } from './outages.ts';

const FRESH_MS = 500;
/** Anyone can make up a new query, so these reads get a small part of the pool and a short queue. */
const MAX_RUNNING = 3;
const MAX_QUEUED = 200;

type Load = () => Promise<unknown>;
type Loaded = { value: unknown } | { error: unknown };

/** Reads from MySQL that a crowd shares: one load in flight for each key, kept for half a second. */
export class SharedReads {
  readonly #limit = pLimit(MAX_RUNNING);
  readonly #cache: LRUCache<string, Loaded, Load>;

  constructor(maxKeys: number, freshMs = FRESH_MS) {
    this.#cache = new LRUCache({
      max: maxKeys,
      ttl: freshMs,
      ignoreFetchAbort: true,
      fetchMethod: async (_key, stale, { context, options }) => {
        options.ttl = Math.ceil(freshMs * (1 - Math.random() / 4));
        try {
          if (this.#limit.pendingCount >= MAX_QUEUED)
            throw new Outage('Too many different reads are waiting');
          return { value: await this.#limit(context) };
        } catch (error) {
          options.ttl = 1;
          // While MySQL is away, the last answer is better than none.
          return stale && isOutage(error) && 'value' in stale ? stale : { error };
        }
      },
    });
  }

  async get<Value>(key: string, load: () => Promise<Value>): Promise<Value> {
    const found = await this.#cache.forceFetch(key, { context: load });
    if ('error' in found) throw found.error;
    return found.value as Value;
  }

  clear(): void {
    this.#cache.clear();
  }
}
