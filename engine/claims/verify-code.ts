import { createHmac, timingSafeEqual } from 'node:crypto';
import { ID_LENGTH, newId, timeOfId } from '../../core/ids.ts';

export const PATH_LIFETIME_MS = 60_000;
/** 132 bits of the signature, in base64url. */
const SIGNATURE_LENGTH = 22;
const CODE = new RegExp(`^[\\w-]{${ID_LENGTH + SIGNATURE_LENGTH}}$`);

/**
 * The last part of a path: a fresh ticket id, signed together with drop and buyer. The id carries its
 * own time, so nothing is stored, any server can check it, and posting it twice is one claim.
 */
export class VerifyCodes {
  readonly #key: Buffer;

  constructor(secret: string) {
    this.#key = createHmac('sha256', secret).update('path').digest();
  }

  issue(dropId: string, userId: string, now: number): string {
    return this.#code(newId(now), dropId, userId);
  }

  /** The ticket id, if the code is this buyer's for this drop and has not expired. */
  check(code: string, dropId: string, userId: string, now: number): string | undefined {
    if (!CODE.test(code)) return undefined;
    const ticketId = code.slice(0, ID_LENGTH);
    const genuine = timingSafeEqual(Buffer.from(code), Buffer.from(this.#code(ticketId, dropId, userId)));
    return genuine && now < timeOfId(ticketId) + PATH_LIFETIME_MS ? ticketId : undefined;
  }

  #code(ticketId: string, dropId: string, userId: string): string {
    const signature = createHmac('sha256', this.#key)
      .update(`${ticketId} ${dropId} ${userId}`)
      .digest('base64url');
    return ticketId + signature.slice(0, SIGNATURE_LENGTH);
  }
}
