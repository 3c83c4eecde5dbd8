import { type IRateLimiterOptions, RateLimiterRes } from 'rate-limiter-flexible';
import StoreLimiter from 'rate-limiter-flexible/lib/RateLimiterStoreAbstract.js';
import { Batcher } from '../../core/batcher.ts';
import { defineScript, failed, luaIn } from '../redis/calls.ts';
import type { RedisClient } from '../redis/connect.ts';

type Count = 1 | [calls: number, msLeft: number];

/**
 * A limiter whose calls to Redis travel in batches, where the library's own Redis limiter makes a script call for
 * each request. It implements the four methods that the library asks of a store. All keys must share a hash tag.
 */
export class CallLimiter extends StoreLimiter {
  readonly #redis: RedisClient;
  readonly #calls: Batcher<string, Count>;

  constructor(redis: RedisClient, options: IRateLimiterOptions & { blockOnConsumed: number }) {
    super({ ...options, storeClient: redis });
    const count = defineScript<Count[]>(redis, 'count-calls', luaIn('count-calls.lua', import.meta.url));
    this.#redis = redis;
    this.#calls = new Batcher((keys) => count(keys, [this.duration * 1000]), { maxRunning: 8 });
  }

  /** Seckill consumes one point a call, and sets a count outright only to block a buyer. */
  _upsert(key: string, points: number, ms: number, forceExpire: boolean): Promise<Count> {
    if (!forceExpire) return this.#calls.add(key);
    return this.#redis.set(key, points, 'PX', ms).then((): Count => [points, ms], failed);
  }

  async _get(key: string): Promise<Count | null> {
    const [calls, msLeft] = await Promise.all([this.#redis.get(key), this.#redis.pttl(key)]).catch(failed);
    return calls === null ? null : [Number(calls), msLeft];
  }

  async _delete(key: string): Promise<boolean> {
    return (await this.#redis.del(key).catch(failed)) === 1;
  }

  _getRateLimiterRes(_key: string, changedPoints: number, count: Count): RateLimiterRes {
    const [calls, msLeft] = count === 1 ? [1, this.duration * 1000] : count;
    return new RateLimiterRes(Math.max(this.points - calls, 0), msLeft, calls, calls === changedPoints);
  }
}
