import { hash, timingSafeEqual } from 'node:crypto';
import { ID_LENGTH, newId, timeOfId } from '../../core/ids.ts';

export const PATH_LIFETIME_MS = 60_000;
/** 132 bits of the signature, in base64url. */
const SIGNATURE_LENGTH = 22;
const CODE = new RegExp(`^(\\w{${ID_LENGTH}})[\\w-]{${SIGNATURE_LENGTH}}(\\d{0,9})$`);

/**
 * The last part of a path: a fresh ticket id and a signature, which covers it with drop and buyer. The id carries its
 * own time, so nothing is stored, any server can check it, and posting it twice is one claim. Once a sale's price has
 * changed, the code ends in how often it has, so that it is good for one price only.
 *
 * During an upgrade, servers of two releases check each other's codes. Any change to this form turns buyers away then.
 */
export class VerifyCodes {
  readonly #key: string;

  constructor(secret: string) {
    this.#key = hash('sha256', `path ${secret}`, 'base64');
  }

  issue(dropId: string, userId: string, now: number, repricings = 0): string {
    return this.#code(newId(now), dropId, userId, repricings === 0 ? '' : String(repricings));
  }

  /** Undefined unless the code is this buyer's for this drop and has not expired. */
  check(
    code: string,
    dropId: string,
    userId: string,
    now: number,
  ): { id: string; repricings: number } | undefined {
    const [, id, ending = ''] = CODE.exec(code) ?? [];
    if (!id || !timingSafeEqual(Buffer.from(code), Buffer.from(this.#code(id, dropId, userId, ending))))
      return undefined;
    return now < timeOfId(id) + PATH_LIFETIME_MS ? { id, repricings: Number(ending) } : undefined;
  }

  #code(ticketId: string, dropId: string, userId: string, ending: string): string {
    // SHA-3 is not open to length extension, so a key in front makes it a MAC. It costs half of what an HMAC does.
    const signature = hash('sha3-256', `${this.#key} ${ticketId}${ending} ${dropId} ${userId}`, 'base64url');
    return ticketId + signature.slice(0, SIGNATURE_LENGTH) + ending;
  }
}
