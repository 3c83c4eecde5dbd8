import { decodeJwt } from 'jose/jwt/decode';
import { recall, remember } from '../shared/storage.ts';

export type Buyer = { token: string; id: string; name: string; expiresAt: number };

/** Only reads the token, to greet its holder. The server is the one that checks it. */
function buyerOf(token: string): Buyer | undefined {
  try {
    const { sub, name, exp } = decodeJwt(token);
    if (!sub || !exp) return undefined;
    return { token, id: sub, name: typeof name === 'string' ? name : sub, expiresAt: exp * 1000 };
  } catch {
    return undefined;
  }
}

/** Whoever the shop has just sent back with `#token=`, or else whoever signed in last. */
export function currentBuyer(): Buyer | undefined {
  const fresh = new URLSearchParams(location.hash.slice(1)).get('token');
  if (fresh) {
    remember('token', fresh);
    // Out of the address bar, so that a shared link does not share the account.
    history.replaceState(null, '', location.pathname + location.search);
  }
  return buyerOf(fresh ?? recall('token') ?? '');
}

export const forgetBuyer = (): void => remember('token', undefined);

export function signInAddress(loginUrl: string): string {
  const address = new URL(loginUrl);
  address.searchParams.set('return_to', location.origin + location.pathname + location.search);
  return address.href;
}
