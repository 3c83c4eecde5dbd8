import { createHmac, randomInt } from 'node:crypto';
import { type Challenge, createChallenge, verifySolution } from 'altcha-lib';
import { deriveKey } from 'altcha-lib/algorithms/pbkdf2';
import { z } from 'zod';
import type { Holder } from '../../core/claim.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { noSuch, type Refusal } from '../../core/refusal.ts';
import type { Engine } from '../engine.ts';
import { failed } from '../redis/calls.ts';

const LIFETIME_SECONDS = 600;
/** The server derives one key of this cost. The client must derive thousands to find the same one. */
const ITERATIONS = 1000;
const COUNTERS = { min: 1000, max: 3000 };

const Solved = z.object({
  challenge: z.object({ parameters: z.looseObject({ nonce: z.string() }), signature: z.string() }),
  solution: z.object({ counter: z.int(), derivedKey: z.string() }),
});

/** Proof of work, bound to one buyer and one sale by its signing key, and to one use by Redis. */
export class Challenges {
  readonly #engine: Engine;
  readonly #secret: string;

  constructor(engine: Engine, secret: string) {
    this.#engine = engine;
    this.#secret = secret;
  }

  #keysOf({ dropId, userId }: Holder): { hmacSignatureSecret: string; hmacKeySignatureSecret: string } {
    const key = createHmac('sha256', this.#secret).update(`challenge ${dropId} ${userId}`).digest('hex');
    return { hmacSignatureSecret: key.slice(0, 32), hmacKeySignatureSecret: key.slice(32) };
  }

  async issue(sale: SaleDrop, userId: string): Promise<Challenge | Refusal> {
    if (!sale.terms.challenge) return noSuch('challenge');
    return createChallenge({
      algorithm: 'PBKDF2/SHA-256',
      cost: ITERATIONS,
      counter: randomInt(COUNTERS.min, COUNTERS.max),
      deriveKey,
      expiresAt: Math.floor(Date.now() / 1000) + LIFETIME_SECONDS,
      ...this.#keysOf({ dropId: sale.id, userId }),
    });
  }

  /** Whether `altcha` solves a challenge that this buyer got for this sale and has not used. */
  async redeem(holder: Holder, altcha: string): Promise<boolean> {
    const nonce = await this.#verifiedNonce(holder, altcha).catch(() => undefined);
    if (!nonce) return false;
    const { redis, namespace } = this.#engine;
    return (
      (await redis
        .set(`${namespace}:challenge:${nonce}`, 1, 'EX', LIFETIME_SECONDS + 60, 'NX')
        .catch(failed)) === 'OK'
    );
  }

  async #verifiedNonce(holder: Holder, altcha: string): Promise<string | undefined> {
    const { challenge, solution } = Solved.parse(JSON.parse(atob(altcha)));
    const options = {
      challenge: challenge as unknown as Challenge,
      solution,
      deriveKey,
      ...this.#keysOf(holder),
    };
    return (await verifySolution(options)).verified ? challenge.parameters.nonce : undefined;
  }
}
