import { z } from 'zod';
import { dropId, instant, timeZone } from './fields.ts';

export const MAX_COPIES = 5000;

export const RepeatInput = z.strictObject({
  saleIds: z.array(dropId).min(1).max(1000),
  starts: z
    .array(instant)
    .min(1)
    .max(1000)
    .describe('The earliest of the sales is copied to each of these. The others keep their distance from it'),
  timeZone: timeZone.default('UTC').describe("For the day and time that end a copy's id"),
  dryRun: z.boolean().default(false),
});
export type RepeatInput = z.output<typeof RepeatInput>;

export const Copy = z
  .object({
    id: z.string(),
    title: z.string(),
    stock: z.int(),
    startsAt: instant,
    endsAt: instant,
    isNew: z.boolean().describe('False if a sale has this id already. That one is left as it is'),
  })
  .meta({ id: 'Copy' });
export type Copy = z.infer<typeof Copy>;
