import { RateLimiterRedis, RateLimiterRes } from 'rate-limiter-flexible';
import type { Buyer } from '../../core/claim.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Limits } from '../../core/settings.ts';
import type { Engine } from '../../engine/engine.ts';
import { callCounter } from '../../engine/gate/call-counter.ts';

/** A buyer who goes on to this many times a route's limit is shut out of that route for a while. */
const FLOOD_FACTOR = 5;
const BLOCK_SECONDS = 60;

/** Gives back whom it was given, unless they have called too often. */
export type BuyerLimits = (route: keyof Limits, who: Buyer | Refusal) => Refusal | Promise<Buyer | Refusal>;

function refusalFor(outcome: unknown): Refusal {
  if (!(outcome instanceof RateLimiterRes)) throw outcome;
  return new Refusal('rate_limited', undefined, Math.max(Math.ceil(outcome.msBeforeNext / 1000), 1));
}

/** Calls per buyer and route, counted in Redis so that all servers share them. */
export function buyerLimits({ redis, namespace }: Engine, limits: Limits): BuyerLimits {
  const { countFirst, count } = callCounter(redis);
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
  return (route, who) => {
    if (who instanceof Refusal) return who;
    const limiter = limiters.get(route) as RateLimiterRedis;
    // A rush is nearly all first calls, which no limit refuses. Sparing them the limiter saves a tenth of the server.
    return countFirst(limiter.getKey(who.userId), limiter.duration * 1000).then((wasFirst) =>
      wasFirst ? who : limiter.consume(who.userId).then(() => who, refusalFor),
    );
  };
}
