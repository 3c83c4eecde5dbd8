import { z } from 'zod';
import { CURRENCIES, MAX_AMOUNT_MINOR } from '../money.ts';
import { type RefusalCode, refusalStatuses } from '../refusal.ts';
import { asFault } from './faults.ts';

export const DROP_ID = /^[a-z0-9][a-z0-9_-]{0,63}$/;
export const dropId = z.string().regex(DROP_ID, asFault('bad_id'));

/** A campaign's members are the audience `campaign:<id>`. */
export const audienceId = z
  .string()
  .regex(new RegExp(`^(campaign:)?${DROP_ID.source.slice(1)}`), asFault('bad_audience_id'));

/** An id that Seckill made: of a ticket, order, share, event or line of the statement. */
export const rowId = z.string().regex(/^[a-z0-9]{21}$/, asFault('bad_row_id'));

/** Half a surrogate pair cannot be stored as UTF-8, so two such texts would become one. */
export const text = (min: number, max: number): z.ZodString =>
  z
    .string()
    .min(min)
    .max(max)
    .refine((value) => value.isWellFormed(), asFault('bad_unicode'));

export const webAddress = text(1, 2000).regex(/^(https?:\/\/|\/(?![/\\]))\S+$/, asFault('bad_image_url'));

export const userId = text(1, 128);
export const instant = z.iso
  .datetime({
    offset: true,
    error: ({ input }) => (input === undefined ? undefined : asFault('bad_time')),
    abort: true,
  })
  // Answers give times in UTC, where the year must still have four digits.
  .refine((time) => /^\d/.test(new Date(time).toISOString()), asFault('bad_year'));
export const amountMinor = z.int().min(0).max(MAX_AMOUNT_MINOR);

const currencies = new Set(CURRENCIES);
export const currency = z.string().refine((code) => currencies.has(code), asFault('bad_currency'));

function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}
export const timeZone = z.string().max(64).refine(isTimeZone, asFault('bad_time_zone'));

export const PAGE_SIZE = 100;
export type Page<Item> = { items: Item[]; next: string | null };
export const pageOf = <Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> =>
  z.object({ items: z.array(item), next: z.string().nullable() });

/** A list of drops goes on from the start, the position if it has one, and the id of the last one on a page. */
export const DROP_CURSOR = /^(-?\d{1,15})\.(?:(\d{1,7})\.)?([a-z]+:[a-z0-9_-]{1,64})$/;

export const refusalCode = z.enum(Object.keys(refusalStatuses) as RefusalCode[]);

export const faultFields = {
  code: z.string().describe('What is wrong, such as too_small or required'),
  params: z.record(z.string(), z.unknown()).describe('Its figures. Amounts are in minor units of `currency`'),
};

export const Faults = z.array(z.object({ field: z.string().nullable(), ...faultFields }));

export const Problem = z
  .object({
    status: z.int(),
    title: z.string(),
    detail: z.string().describe('In English, for people. Its wording may change'),
    code: refusalCode,
    errors: Faults.optional(),
    requestId: z.string().describe('Also sent as X-Request-Id'),
  })
  .meta({ id: 'Problem' });
export type Problem = z.infer<typeof Problem>;

export const etag = z
  .string()
  .describe('Also sent as ETag. Give it as If-Match, to change only what you have seen');

/** Lets the answer of a GET be sent back: what only the server sets is accepted, and dropped. */
export const ignoring = <Schema extends z.ZodType>(
  readOnly: string[],
  schema: Schema,
): z.ZodType<z.output<Schema>> =>
  z.preprocess((body) => {
    const isObject = typeof body === 'object' && body !== null && !Array.isArray(body);
    return isObject
      ? Object.fromEntries(Object.entries(body).filter(([name]) => !readOnly.includes(name)))
      : body;
  }, schema);

/** A JSON Merge Patch of these fields. Their values are checked once it is merged. */
export const patchOf = (fields: z.ZodObject): z.ZodType<Record<string, unknown>> =>
  z.strictObject(
    Object.fromEntries(
      Object.entries(fields.shape).map(([name, field]) => [
        name,
        (field instanceof z.ZodDefault ? (field.unwrap() as z.ZodType) : field).nullish(),
      ]),
    ),
  );
