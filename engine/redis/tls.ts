import { isIP } from 'node:net';
import { type ConnectionOptions, checkServerIdentity } from 'node:tls';

/**
 * TLS for one node, or for any node if its `host` is not known ahead. Clusters and sentinels often tell of their
 * nodes by address while the certificate has only names, so one for any host in the URL is good for every node.
 */
export function tlsFor(hostsInUrl: string[], host?: string): ConnectionOptions {
  return {
    // Node sends no SNI unless told to, and SNI cannot carry an address.
    servername: host && [host, ...hostsInUrl].find((name) => !isIP(name)),
    checkServerIdentity(dialled, certificate): Error | undefined {
      const errors = [host ?? dialled, ...hostsInUrl].map((name) => checkServerIdentity(name, certificate));
      return errors.every(Boolean) ? errors[0] : undefined;
    },
  };
}
