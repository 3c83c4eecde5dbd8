import type { RequestHandler } from 'express';
import { RateLimiterRes } from 'rate-limiter-flexible';
import type { Buyer } from '../../core/claim.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Limits } from '../../core/settings.ts';
import { limitCalls } from '../../engine/admission/call-limiter.ts';
import type { Engine } from '../../engine/engine.ts';
import { localsOf } from '../http/calls.ts';

/** A buyer who goes on to this many times a route's limit is shut out of that route for a while. */
const FLOOD_FACTOR = 5;
const BLOCK_SECONDS = 60;

export type BuyerLimits = Record<keyof Limits, RequestHandler>;

function refusalFor(outcome: unknown): unknown {
  if (!(outcome instanceof RateLimiterRes)) return outcome;
  return new Refusal('rate_limited', [], Math.max(Math.ceil(outcome.msBeforeNext / 1000), 1));
}

/** Middleware for each limit on calls per buyer. They are counted in Redis, so that all servers share them. */
export function buyerLimits(engine: Engine, limits: Limits): BuyerLimits {
  const middleware = Object.entries(limits).map(([name, { calls, seconds }]): [string, RequestHandler] => {
    const countCall = limitCalls(engine, name, {
      points: calls,
      duration: seconds,
      blockOnConsumed: calls * FLOOD_FACTOR,
      blockDuration: Math.max(BLOCK_SECONDS, seconds),
    });
    return [
      name,
      (_request, response, next) => {
        const buyer = localsOf(response).who as Buyer | undefined;
        if (!buyer) return next();
        countCall(buyer.userId).then(
          () => next(),
          (outcome: unknown) => next(refusalFor(outcome)),
        );
      },
    ];
  });
  return Object.fromEntries(middleware) as BuyerLimits;
}
