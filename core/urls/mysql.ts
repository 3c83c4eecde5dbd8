import { z } from 'zod';
import { hostIn, loginIn, optionsIn, parseUrl, UrlFault } from './parts.ts';

const pem = z.union([z.string(), z.array(z.string())]);
const Tls = z
  .strictObject({
    verifyIdentity: z.boolean(),
    rejectUnauthorized: z.boolean(),
    ca: pem,
    cert: pem,
    key: pem,
    passphrase: z.string(),
    ciphers: z.string(),
    minVersion: z.string(),
    maxVersion: z.string(),
  })
  .partial();
type Tls = z.output<typeof Tls>;

/** As MySQL's own client means them. Its PREFERRED falls back to the clear, which mysql2 cannot do. */
const modes = {
  DISABLED: undefined,
  REQUIRED: { rejectUnauthorized: false },
  VERIFY_CA: {},
  VERIFY_IDENTITY: { verifyIdentity: true },
} satisfies Record<string, Tls | undefined>;
type Mode = keyof typeof modes;

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const flag = z.stringbool({ error: 'must be true or false' });
const Options = z
  .object({
    'ssl-mode': z
      .string()
      .toUpperCase()
      .pipe(z.enum(Object.keys(modes) as Mode[], `must be one of ${Object.keys(modes).join(', ')}`)),
    ssl: z
      .string()
      .transform(fromJson)
      .refine(
        (value) => typeof value === 'boolean' || value === 'Amazon RDS' || Tls.safeParse(value).success,
        `must be true, false or a JSON object of ${Object.keys(Tls.shape).join(', ')}`,
      )
      .transform((value) => (value === true ? modes.VERIFY_IDENTITY : (value as Tls | string) || undefined)),
    socketPath: z.string(),
    allowPublicKeyRetrieval: flag,
    enableCleartextPlugin: flag,
    charset: z.string().regex(/^utf8mb4$/i, 'must be utf8mb4'),
  })
  .partial();

/** In the terms of mysql2. */
export type MysqlTarget = Omit<z.output<typeof Options>, 'ssl-mode'> & {
  host: string;
  port: number;
  user: string;
  password: string;
  database: string;
};

export function parseMysqlUrl(text: string): MysqlTarget {
  const url = parseUrl(text);
  const { 'ssl-mode': mode, ...options } = optionsIn(url, Options);
  if (mode && 'ssl' in options) throw new UrlFault('has both ssl and ssl-mode. Keep one');
  const host = hostIn(url);
  const ssl = mode ? modes[mode] : options.ssl;
  // Given an address, mysql2 would look for "localhost" in the certificate.
  if (ssl === modes.VERIFY_IDENTITY && /^[\d.]+$|:/.test(host))
    throw new UrlFault('must name its host for the identity to be verified. With an address, use VERIFY_CA');
  const { username: user, password } = loginIn(url);
  const port = Number(url.port || 3306);
  return { ...options, ssl, host, port, user, password, database: url.pathname.slice(1) };
}
