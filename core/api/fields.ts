import { z } from 'zod';
import { MAX_AMOUNT_MINOR } from '../money.ts';
import { type RefusalCode, refusals } from '../refusal.ts';

export const DROP_ID = /^[a-z0-9][a-z0-9_-]{0,63}$/;
export const dropId = z
  .string()
  .regex(DROP_ID, 'must be 1 to 64 of a-z, 0-9, _ and -, starting with a letter or digit');

/** An id that Seckill made: of a ticket, order, share, event or line of the statement. */
export const rowId = z.string().regex(/^[a-z0-9]{21}$/, 'is not an id from Seckill');

/** Half a surrogate pair cannot be stored as UTF-8, so two such texts would become one. */
export const text = (min: number, max: number): z.ZodString =>
  z
    .string()
    .min(min)
    .max(max)
    .refine((value) => value.isWellFormed(), 'must be well-formed Unicode');

export const userId = text(1, 128);
export const instant = z.iso
  .datetime({ offset: true, error: 'must be an RFC 3339 time with an offset', abort: true })
  // Answers give times in UTC, where the year must still have four digits.
  .refine((time) => /^\d/.test(new Date(time).toISOString()), 'must be in the years 0 to 9999 in UTC');
export const amountMinor = z.int().min(0).max(MAX_AMOUNT_MINOR);

const currencies = new Set(Intl.supportedValuesOf('currency'));
export const currency = z
  .string()
  .refine((code) => currencies.has(code), 'must be an ISO 4217 code such as CNY or USD');

export const PAGE_SIZE = 100;
export type Page<Item> = { items: Item[]; next: string | null };
export const pageOf = <Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> =>
  z.object({ items: z.array(item), next: z.string().nullable() });

export const refusalCode = z.enum(Object.keys(refusals) as RefusalCode[]);
export const Problem = z
  .object({ status: z.int(), title: z.string(), detail: z.string(), code: refusalCode })
  .meta({ id: 'Problem' });
export type Problem = z.infer<typeof Problem>;

/** One sentence that names each field at fault. */
export function explain(error: z.ZodError): string {
  return error.issues
    .slice(0, 10)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}
