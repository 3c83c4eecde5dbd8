import type { Request } from 'express';

/** A path as an address at the host that the caller asked, for what is read outside the site. */
export function publicAddress({ protocol, headers }: Request, address: string): string {
  // Not X-Forwarded-Host: caches keep an answer under Host alone.
  return address.startsWith('/') && headers.host ? `${protocol}://${headers.host}${address}` : address;
}
