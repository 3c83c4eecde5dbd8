import { isIP } from 'node:net';
import type { Request } from 'express';
import { ipKeyGenerator } from 'express-rate-limit';

/** Bounds the work on a header that a client has filled. No real chain of proxies is as long. */
const MAX_HOPS = 32;
/** Whatever is no address counts as one client, or each new spelling would get a limit of its own. */
const UNKNOWN = 'unknown';

/** An address without what proxies put around it: quotes, brackets, a zone, a port, and zeros that pad IPv4. */
function bare(written: string): string {
  const text = written.trim().replace(/^"?\[?|[\]%"].*$/g, '');
  const address = text.includes('.') ? text.replace(/\b0{1,2}(?=\d)/g, '') : text;
  const found = [address, address.replace(/:\d+$/, '')].find((candidate) => isIP(candidate) !== 0);
  // `ipKeyGenerator` unmaps IPv4 in every notation, but is slow, and a dual-stack listener reports this one.
  return found?.replace(/^::ffff:(?=[\d.]+$)/i, '') ?? UNKNOWN;
}

/** The client that a request comes from: an IPv4 address or an IPv6 subnet, in one spelling. */
export function addressOf(request: Request): string {
  // Express reads the header to find `ip`, and would not know a trusted proxy that is written with its port.
  const hops = request
    .get('x-forwarded-for')
    ?.split(',')
    .filter((hop) => hop.trim());
  if (hops) request.headers['x-forwarded-for'] = hops.slice(-MAX_HOPS).map(bare).join();
  return ipKeyGenerator(bare(request.ip ?? ''));
}
