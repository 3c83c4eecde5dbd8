import { z } from 'zod';
import { currency } from './api/fields.ts';
import { EventType, isEventLike } from './api/operations.ts';
import { english } from './english.ts';
import { parseAmqpUrl } from './urls/amqp.ts';
import { parseMysqlUrl } from './urls/mysql.ts';
import { UrlFault } from './urls/parts.ts';
import { parseRedisUrl } from './urls/redis.ts';

const required = {
  error: (issue: { input: unknown }) => (issue.input === undefined ? 'is not set' : undefined),
};
const address = (parseUrl: (url: string) => unknown, schemes: string[]): z.ZodString =>
  z
    .string(required)
    .regex(new RegExp(`^(${schemes.join('|').replaceAll('+', '\\+')})://.`), {
      error: `must start with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`,
      abort: true,
    })
    .superRefine((url, context) => {
      try {
        parseUrl(url);
      } catch (error) {
        if (!(error instanceof UrlFault)) throw error;
        context.addIssue({ code: 'custom', message: error.message, continue: false });
      }
    });
const webAddress = z.url({ protocol: /^https?$/, error: 'must be an http(s) address' });
/** Leaving a setting out switches nothing off for the other processes. This word does. */
export const OFF = 'off';
const webAddressOrOff = z
  .string()
  .refine(
    (value) => value === OFF || webAddress.safeParse(value).success,
    'must be an http(s) address, or "off"',
  );
const secret = z
  .string(required)
  .min(32, { error: 'must be 32 characters or more; `seckill init` makes good ones', abort: true })
  .refine((value) => new Set(value).size >= 8, 'repeats too few characters to be a secret');
const webhookSecret = z
  .string()
  .refine(
    (value) => /^whsec_.{32}/.test(value) && z.base64().safeParse(value.slice('whsec_'.length)).success,
    'must be "whsec_" and 24 or more random bytes in base64',
  );
const list = z.string().transform((value) => value.split(',').map((item) => item.trim()));

export const defaultLimits = {
  path: { calls: 10, seconds: 5 },
  buy: { calls: 10, seconds: 5 },
  result: { calls: 50, seconds: 5 },
  challenge: { calls: 10, seconds: 5 },
  read: { calls: 50, seconds: 5 },
  write: { calls: 10, seconds: 5 },
  code: { calls: 10, seconds: 60 },
};
export type Limits = typeof defaultLimits;

const limits = list.transform((items, context): Limits => {
  const chosen = { ...defaultLimits };
  for (const item of items) {
    const [, route = '', calls, seconds] = /^(\w+)=([1-9]\d{0,8})\/([1-9]\d{0,4})s?$/.exec(item) ?? [];
    if (Object.hasOwn(chosen, route)) {
      chosen[route as keyof Limits] = { calls: Number(calls), seconds: Number(seconds) };
    } else {
      const routes = Object.keys(chosen).join(', ');
      context.addIssue(`has "${item}"; write ROUTE=CALLS/SECONDS, such as buy=20/5, for one of ${routes}`);
    }
  }
  return chosen;
});

const eventPatterns = list.superRefine((patterns, context) => {
  for (const pattern of patterns) {
    if (!EventType.options.some((type) => isEventLike(type, pattern)))
      context.addIssue(
        `has "${pattern}", which names no event; write types such as order.paid or sale.*, or *`,
      );
  }
});

/** What every process that changes the ledger needs. */
const engineFields = z.object({
  MYSQL_URL: address(parseMysqlUrl, ['mysql']).refine(
    (url) => /^[\w-]+$/.test(parseMysqlUrl(url).database),
    'must end in the name of a database',
  ),
  REDIS_URL: address(
    parseRedisUrl,
    ['', '+sentinel', '+cluster'].flatMap((form) => [`redis${form}`, `rediss${form}`]),
  ),
  AMQP_URL: address(parseAmqpUrl, ['amqp', 'amqps']),
  SECKILL_CHECKOUT_URL: webAddressOrOff.optional(),
  SECKILL_WEBHOOK_URL: webAddressOrOff.optional(),
  SECKILL_WEBHOOK_EVENTS: eventPatterns.optional(),
  SECKILL_WEBHOOK_SECRET: webhookSecret.optional(),
  SECKILL_WEBHOOK_PREVIOUS_SECRET: webhookSecret.optional(),
});

const tokenFields = z.object({
  SECKILL_JWT_SECRET: secret,
  SECKILL_JWT_ISSUER: z.string().optional(),
  SECKILL_JWT_AUDIENCE: z.string().optional(),
});

const serverFields = z.object({
  ...engineFields.shape,
  ...tokenFields.partial().shape,
  HOST: z.string().default('127.0.0.1'),
  PORT: z.coerce.number('must be a port number').int().min(0).max(65_535).default(3000),
  SECKILL_SECRET: secret,
  SECKILL_ADMIN_TOKEN: secret,
  SECKILL_JWT_PREVIOUS_SECRET: secret.optional(),
  SECKILL_JWKS_URL: webAddress.optional(),
  SECKILL_LOGIN_URL: webAddress.optional(),
  SECKILL_LOGOUT_URL: webAddress.optional(),
  SECKILL_LIMITS: limits.default(defaultLimits),
  SECKILL_USER_ENVELOPE_MAX_MINOR: z.coerce.number('must be a whole number').int().min(1).optional(),
  SECKILL_USER_ENVELOPE_CURRENCY: z
    .string()
    .refine((code) => currency.safeParse(code).success, english.bad_currency({}))
    .optional(),
  SECKILL_TRUST_PROXY: z
    .string()
    .refine(
      (value) => value !== 'true',
      'must count the proxies or list their addresses: "true" trusts anyone',
    )
    .transform((value) => (/^\d+$/.test(value) ? Number(value) : value))
    .optional(),
  SECKILL_CORS_ORIGINS: list
    .refine(
      (origins) => origins.every((origin) => URL.canParse(origin) && new URL(origin).origin === origin),
      'must list origins such as https://shop.example, with no path',
    )
    .default([]),
});

export type EngineSettings = z.output<typeof engineFields>;
export type TokenSettings = z.output<typeof tokenFields>;
export type ServerSettings = z.output<typeof serverFields>;
export type Environment = Record<string, string | undefined>;

/** Its message lists every setting at fault, and never a secret's value. */
export class SettingsError extends Error {}

const needs: Record<string, string[]> = {
  SECKILL_WEBHOOK_URL: ['SECKILL_WEBHOOK_SECRET'],
  SECKILL_JWKS_URL: ['SECKILL_JWT_ISSUER', 'SECKILL_JWT_AUDIENCE'],
  SECKILL_USER_ENVELOPE_MAX_MINOR: ['SECKILL_CHECKOUT_URL'],
};

function parse<Schema extends z.ZodObject>(
  schema: Schema,
  env: Environment,
  faults: string[] = [],
): z.output<Schema> {
  const given = Object.fromEntries(Object.keys(schema.shape).map((name) => [name, env[name] || undefined]));
  const isOn = (name: string): boolean => given[name] !== undefined && given[name] !== OFF;
  const parsed = schema.safeParse(given);
  const all = [
    ...(parsed.error?.issues ?? []).map(({ path, message }) => `${String(path[0])} ${message}`),
    ...Object.entries(needs).flatMap(([name, others]) =>
      others
        .filter((other) => isOn(name) && !isOn(other))
        .map((other) => `${other} must be set with ${name}`),
    ),
    ...faults,
  ];
  if (!parsed.success || all.length > 0)
    throw new SettingsError(['Fix these settings:', ...all].join('\n  '));
  return parsed.data;
}

export const engineSettings = (env: Environment): EngineSettings => parse(engineFields, env);
export const tokenSettings = (env: Environment): TokenSettings => parse(tokenFields, env);

export function serverSettings(env: Environment): ServerSettings {
  const oneWay = Boolean(env.SECKILL_JWT_SECRET) !== Boolean(env.SECKILL_JWKS_URL);
  return parse(serverFields, env, oneWay ? [] : ['Set one of SECKILL_JWT_SECRET and SECKILL_JWKS_URL']);
}

/** The database's name also prefixes Redis keys and queues, so stacks that share those never mix. */
export const namespaceOf = (settings: EngineSettings): string =>
  new URL(settings.MYSQL_URL).pathname.slice(1);
