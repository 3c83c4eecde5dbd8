import { RateLimiterRedis, RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from '../../core/refusal.ts';
import type { Limits } from '../../core/settings.ts';
import type { Engine } from '../../engine/engine.ts';
import { callCounter } from '../../engine/gate/call-counter.ts';

/** A buyer who goes on to this many times a route's limit is shut out of that route for a while. */
const FLOOD_FACTOR = 5;
const BLOCK_SECONDS = 60;

export type BuyerLimits = (route: keyof Limits, userId: string) => Promise<Refusal | undefined>;

function refusalFor(outcome: unknown): Refusal {
  if (!(outcome instanceof RateLimiterRes)) throw outcome;
  return new Refusal('rate_limited', undefined, Math.max(Math.ceil(outcome.msBeforeNext / 1000), 1));
}

/** Calls per buyer and route, counted in Redis so that all servers share them. */
export function buyerLimits({ redis, namespace }: Engine, limits: Limits): BuyerLimits {
  const count = callCounter(redis);
  // The limiter makes one script call per request. Given this client, those calls travel in batches.
  const storeClient = {
    rlflxIncr: ([key, , seconds]: [string, string, string]) => count(key, Number(seconds) * 1000),
    multi: () => redis.multi(),
  };
  const limiters = new Map(
    Object.entries(limits).map(([route, { calls, seconds }]) => [
      route,
      new RateLimiterRedis({
        storeClient,
        keyPrefix: `${namespace}:{limits}:${route}`,
        points: calls,
        duration: seconds,
        blockOnConsumed: calls * FLOOD_FACTOR,
        blockDuration: Math.max(BLOCK_SECONDS, seconds),
      }),
    ]),
  );
  return (route, userId) =>
    (limiters.get(route) as RateLimiterRedis).consume(userId).then(() => undefined, refusalFor);
}
