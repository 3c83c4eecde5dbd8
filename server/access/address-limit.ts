import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ErrorRequestHandler, Request, RequestHandler } from 'express';
import { MemoryStore, rateLimit } from 'express-rate-limit';
import { LRUCache } from 'lru-cache';
import { Refusal } from '../../core/refusal.ts';
import { localsOf } from '../http/calls.ts';
import { addressOf } from './address.ts';

const WINDOW_MS = 10_000;
const FAILURES_PER_WINDOW = 100;
/** The calls of a flooding address are let go together this often, and so share their trips to the stores. */
const RELEASE_EVERY_MS = 250;
const REMEMBERED_FAILURES = 10_000;

const tooMany = (): Refusal => new Refusal('rate_limited', [], WINDOW_MS / 1000);

/**
 * Counts by address only what has no buyer: failed sign-ins and unknown ids. A campus is one address, so one
 * abuser must not shut out the others: a call that would succeed is never refused here.
 */
export class AddressLimit {
  readonly #store = new MemoryStore();
  readonly #limiter = rateLimit({
    windowMs: WINDOW_MS,
    limit: FAILURES_PER_WINDOW,
    store: this.#store,
    legacyHeaders: false,
    validate: false,
    keyGenerator: addressOf,
    handler: (_request, _response, next) => {
      this.#floodUntil = Date.now() + WINDOW_MS;
      next(tooMany());
    },
  });
  /** Tokens that have lately been refused, by their hashes. */
  readonly #badTokens = new LRUCache<string, true>({ max: REMEMBERED_FAILURES, ttl: WINDOW_MS / 2 });
  readonly #isSignedIn: (request: Request) => boolean;
  /** Until then some address may be over the limit. At other times no request pays for finding its address. */
  #floodUntil = 0;
  #release: Promise<void> | undefined;

  /** `isSignedIn` tells, at no cost, whether a request's token is one that has just been accepted. */
  constructor(isSignedIn: (request: Request) => boolean) {
    this.#isSignedIn = isSignedIn;
  }

  /**
   * Goes before the work. From an address that is over the limit, a token that has failed is refused unread, and
   * a buyer who is signed in passes. Whether any other call is good is known only by trying it, so it is slowed.
   */
  readonly slowFloods: RequestHandler = (request, _response, next) => {
    if (Date.now() >= this.#floodUntil || this.#isSignedIn(request)) return next();
    this.#holdBack(request).then(next, next);
  };

  readonly countFailures: ErrorRequestHandler = (error: unknown, request, response, next) => {
    if (!(error instanceof Refusal)) return next(error);
    const { authorization } = request.headers;
    if (error.code === 'unauthenticated' && authorization)
      this.#badTokens.set(hash('sha256', authorization), true);
    const isAnonymous =
      error.code === 'unauthenticated' || (error.code === 'not_found' && !localsOf(response).who);
    if (isAnonymous) void this.#limiter(request, response, (over?: unknown) => next(over ?? error));
    else next(error);
  };

  close(): void {
    this.#store.shutdown();
  }

  async #holdBack(request: Request): Promise<Refusal | undefined> {
    const { totalHits = 0, resetTime } = (await this.#limiter.getKey(addressOf(request))) ?? {};
    if (totalHits <= FAILURES_PER_WINDOW || Number(resetTime) <= Date.now()) return undefined;
    const { authorization } = request.headers;
    if (authorization && this.#badTokens.has(hash('sha256', authorization))) return tooMany();
    await (this.#release ??= sleep(RELEASE_EVERY_MS).then(() => (this.#release = undefined)));
    return undefined;
  }
}
