import { z } from 'zod';
import { Result } from './claims.ts';
import { refusalCode } from './fields.ts';

export const Standing = z
  .object({
    result: Result,
    obstacle: refusalCode.optional().describe('Why this buyer would be refused, even while it is open'),
    elsewhere: z
      .object({ saleId: z.string(), status: z.enum(['unpaid', 'paid', 'confirmed', 'entered', 'waiting']) })
      .optional()
      .describe('What they have in another sale of its group'),
  })
  .meta({ id: 'Standing' });
export type Standing = z.infer<typeof Standing>;

export const OwnClaim = z.object({ saleId: z.string(), result: Result }).meta({ id: 'OwnClaim' });
export type OwnClaim = z.infer<typeof OwnClaim>;
