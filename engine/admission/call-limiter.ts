import { crc32 } from 'node:zlib';
import { Cluster } from 'ioredis';
import { RateLimiterRes } from 'rate-limiter-flexible';
import StoreLimiter from 'rate-limiter-flexible/lib/RateLimiterStoreAbstract.js';
import { Batcher } from '../../core/batcher.ts';
import type { Engine } from '../engine.ts';
import { defineScript, failed, luaIn } from '../redis/calls.ts';
import type { RedisClient } from '../redis/connect.ts';

/** Enough to give each master of a Cluster a share of the buyers, and few enough that batches still fill. */
const CLUSTER_TAGS = 32;
const COUNT_CALLS = luaIn('count-calls.lua', import.meta.url);

type Count = 1 | [calls: number, msLeft: number];
/** In the library's terms, and in seconds. */
type Rule = { points: number; duration: number; blockOnConsumed: number; blockDuration: number };

/**
 * A limiter whose calls to Redis travel in batches, where the library's own Redis limiter makes a script call for
 * each request. It implements the four methods that the library asks of a store. All keys must share a hash tag.
 */
class CallLimiter extends StoreLimiter {
  readonly #redis: RedisClient;
  readonly #calls: Batcher<string, Count>;

  constructor(redis: RedisClient, keyPrefix: string, rule: Rule) {
    super({ ...rule, keyPrefix, storeClient: redis });
    const count = defineScript<Count[]>(redis, 'count-calls', COUNT_CALLS);
    const args = [rule.duration * 1000, rule.blockOnConsumed, rule.blockDuration * 1000];
    this.#redis = redis;
    this.#calls = new Batcher((keys) => count(keys, args), { maxRunning: 8 });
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

/**
 * Gives the function that counts a buyer's call, and rejects with a `RateLimiterRes` past the limit. A script's keys
 * must share a hash tag, so on a Cluster buyers are dealt out among several tags, each with batches of its own.
 */
export function limitCalls(
  { redis, namespace }: Engine,
  name: string,
  rule: Rule,
): (userId: string) => Promise<unknown> {
  const limiterFor = (tag: string): CallLimiter =>
    new CallLimiter(redis, `${namespace}:{${tag}}:${name}`, rule);
  if (!(redis instanceof Cluster)) {
    const limiter = limiterFor('limits');
    return (userId) => limiter.consume(userId);
  }
  const limiters = Array.from({ length: CLUSTER_TAGS }, (_, index) => limiterFor(`limits-${index}`));
  return (userId) => (limiters[crc32(userId) % CLUSTER_TAGS] as CallLimiter).consume(userId);
}
