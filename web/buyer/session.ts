import { decodeJwt } from 'jose/jwt/decode';
import type { Language } from '../shared/language.tsx';
import { recall, remember } from '../shared/storage.ts';
import { randomKey } from './random-key.ts';

export type Buyer = { token: string; id: string; name: string; expiresAt: number };

/** The query parameter in `return_to` that shows that this browser started a sign-in. */
const NONCE = 'signin';

/** Only reads the token, to greet its holder. The server is the one that checks it. */
export function buyerOf(token: string): Buyer | undefined {
  try {
    const { sub, name, exp } = decodeJwt(token);
    if (!sub || !exp) return undefined;
    return { token, id: sub, name: typeof name === 'string' ? name : sub, expiresAt: exp * 1000 };
  } catch {
    return undefined;
  }
}

export const storedBuyer = (): Buyer | undefined => buyerOf(recall('token') ?? '');

export const storeBuyer = (buyer: Buyer | undefined): void => remember('token', buyer?.token);

/** Whether the address is the way back from a sign-in that this browser started. */
export const isBackFromSignIn = (): boolean =>
  new URLSearchParams(location.search).get(NONCE) === recall(NONCE);

/**
 * Takes a `#token=` out of the address bar, so that a shared link does not share the account. Anyone can write such a
 * link, but only this browser knows its nonce. Where storage is blocked there is none, so no sign-in counts as started here.
 */
export function takeArrival(): { token: string; startedHere: boolean } | undefined {
  const address = new URL(location.href);
  const token = new URLSearchParams(address.hash.slice(1)).get('token');
  const nonce = address.searchParams.get(NONCE);
  if (!token && nonce === null) return undefined;
  address.searchParams.delete(NONCE);
  history.replaceState(null, '', address.origin + address.pathname + address.search);
  if (!token) return undefined;

  const startedHere = nonce === recall(NONCE);
  if (startedHere) remember(NONCE, undefined);
  return { token, startedHere };
}

/** The nonce is made with the link and shared by all tabs, because a link may be opened in a new one without a click. */
export function signInAddress(loginUrl: string, language: Language): string {
  const nonce = recall(NONCE) ?? randomKey();
  remember(NONCE, nonce);
  const returnTo = new URL(location.origin + location.pathname + location.search);
  returnTo.searchParams.set(NONCE, nonce);
  return atShop(loginUrl, returnTo.href, language);
}

/** A page of the shop's, told where to send the buyer afterwards and which language they read. */
export function atShop(url: string, returnTo: string, language: Language): string {
  const address = new URL(url);
  address.searchParams.set('return_to', returnTo);
  address.searchParams.set('lang', language);
  return address.href;
}
