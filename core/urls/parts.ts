import type { z } from 'zod';

/** Its message goes on from the setting's name, and quotes no value: any part of a URL may be a password. */
export class UrlFault extends Error {}

export function parseUrl(text: string): URL {
  if (!URL.canParse(text) || text.includes('#'))
    throw new UrlFault('is not a URL. Check its port, and percent-encode any # / or ? in its password');
  return new URL(text);
}

export function loginIn({ username, password }: URL): { username: string; password: string } {
  try {
    return { username: decodeURIComponent(username), password: decodeURIComponent(password) };
  } catch {
    throw new UrlFault('has a % in its login that must be written as %25');
  }
}

export const hostIn = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');

/** The drivers pass over an option that they do not know, even one that asks for TLS. So it is refused here. */
export function optionsIn<Schema extends z.ZodObject>(url: URL, schema: Schema): z.output<Schema> {
  const known = Object.keys(schema.shape);
  for (const name of url.searchParams.keys()) {
    if (!known.includes(name)) {
      const shown = /^[\w.-]+$/.test(name) && url.searchParams.get(name) ? `the option ${name}` : 'an option';
      throw new UrlFault(`has ${shown}, which Seckill cannot honour. It takes ${known.join(', ')}`);
    }
    if (url.searchParams.getAll(name).length > 1) throw new UrlFault(`has the option ${name} twice`);
  }
  const parsed = schema.safeParse(Object.fromEntries(url.searchParams));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UrlFault(`has the option ${String(issue?.path[0])}, which ${issue?.message}`);
}
