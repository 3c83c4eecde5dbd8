import { z } from 'zod';
import { asFault } from './faults.ts';
import { instant, text, webAddress } from './fields.ts';

export const BrandInput = z
  .strictObject({
    name: text(1, 60).regex(/^$|\S/, asFault('required')),
    logoUrl: webAddress.nullish(),
    accentColor: z
      .string()
      .regex(/^#[\dA-Fa-f]{6}$/, asFault('bad_color'))
      .nullish()
      .describe('Such as #0a7d5a. The pages shade it as far as they must to stay readable'),
    homeUrl: webAddress.nullish(),
    termsUrl: webAddress.nullish(),
    privacyUrl: webAddress.nullish(),
  })
  .meta({ id: 'BrandInput' });
export type BrandInput = z.output<typeof BrandInput>;

export const Brand = z
  .object({
    name: z.string(),
    logoUrl: z.string().nullable(),
    accentColor: z.string().nullable(),
    homeUrl: z.string().nullable(),
    termsUrl: z.string().nullable(),
    privacyUrl: z.string().nullable(),
  })
  .meta({ id: 'Brand' });
export type Brand = z.infer<typeof Brand>;

export const Slot = z
  .object({
    startsAt: instant,
    endsAt: instant.describe('Of the last of its sales to end'),
    sales: z.int(),
    products: z.int().describe('The sales of a group count as one'),
  })
  .meta({ id: 'Slot' });
export type Slot = z.infer<typeof Slot>;

export const Slots = z
  .object({
    items: z.array(Slot),
    current: instant
      .nullable()
      .describe('The latest start that is on now, or else the next, or else the last'),
  })
  .meta({ id: 'Slots' });
export type Slots = z.infer<typeof Slots>;

export const Reminder = z.object({ wanted: z.boolean() }).meta({ id: 'Reminder' });
export type Reminder = z.infer<typeof Reminder>;
