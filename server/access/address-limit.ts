import type { Request, Response } from 'express';
import { ipKeyGenerator, MemoryStore, rateLimit } from 'express-rate-limit';
import { Refusal } from '../../core/refusal.ts';

const WINDOW_SECONDS = 10;
const FAILURES_PER_WINDOW = 100;

/**
 * Counts by address only what has no buyer: failed sign-ins and unknown ids. A campus is one address,
 * so a request that would succeed never comes here, and one abuser cannot shut the others out.
 */
export class AddressLimit {
  readonly #store = new MemoryStore();
  readonly #middleware = rateLimit({
    windowMs: WINDOW_SECONDS * 1000,
    limit: FAILURES_PER_WINDOW,
    store: this.#store,
    legacyHeaders: false,
    validate: false,
    keyGenerator: (request) => ipKeyGenerator((request.ip ?? '').replace(/^::ffff:(?=[\d.]+$)/, '')),
    handler: (_request, _response, next) => next(new Refusal('rate_limited', undefined, WINDOW_SECONDS)),
  });

  /** The refusal itself, or `rate_limited` once this address has had too many. */
  count(request: Request, response: Response, refusal: Refusal): Promise<Refusal> {
    return new Promise((resolve) => {
      void this.#middleware(request, response, (over?: unknown) =>
        resolve(over instanceof Refusal ? over : refusal),
      );
    });
  }

  close(): void {
    this.#store.shutdown();
  }
}
