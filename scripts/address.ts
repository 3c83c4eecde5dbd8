import { isIPv6 } from 'node:net';
import { LOOPBACK } from './services/ports.ts';

/** Where a server that listens on this host and port is reached from the same machine. */
export function urlOf(host: string, port: number | string): string {
  const reachable = ['0.0.0.0', '::'].includes(host) ? LOOPBACK : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
