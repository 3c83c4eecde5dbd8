import { z } from 'zod';
import { Audience } from './audiences.ts';
import { Result } from './claims.ts';
import { instant, refusalCode } from './fields.ts';

export const Standing = z
  .object({
    result: Result,
    obstacle: refusalCode.optional().describe('Why this buyer would be refused, even while it is open'),
    elsewhere: z
      .object({ saleId: z.string(), status: z.enum(['unpaid', 'paid', 'confirmed', 'entered', 'waiting']) })
      .optional()
      .describe('What they have in another sale of its group'),
    startsAt: instant.optional().describe('Their own start, if they have early access'),
    audiences: z.array(Audience).optional().describe('Those that the sale names, with their titles'),
    partial: z.literal(true).optional().describe('MySQL did not answer in time, so only `result` is sure'),
  })
  .meta({ id: 'Standing' });
export type Standing = z.infer<typeof Standing>;

export const OwnClaim = z.object({ saleId: z.string(), result: Result }).meta({ id: 'OwnClaim' });
export type OwnClaim = z.infer<typeof OwnClaim>;
