import { unescape } from 'node:querystring';

/**
 * Moves the `user:password@` of an address into a Basic header. HTTP clients drop it or refuse it, and quote
 * the address in their errors, from where the password would reach the log.
 */
export function splitLogin(address: string): { url: URL; headers: Record<string, string> } {
  const url = new URL(address);
  if (!url.username && !url.password) return { url, headers: {} };
  const login = Buffer.from(unescape(`${url.username}:${url.password}`));
  url.username = url.password = '';
  return { url, headers: { authorization: `Basic ${login.toString('base64')}` } };
}
