import { z } from 'zod';
import { amountMinor, currency, instant, refusalCode } from './fields.ts';
import { Order } from './orders.ts';
import { MAX_PER_BUYER } from './sales.ts';

export const PathInput = z.strictObject({
  altcha: z.string().max(4096).optional().describe('Base64 of the JSON { challenge, solution }'),
  priceMinor: amountMinor.optional().describe('The price that the buyer was shown'),
  currency: currency.optional(),
});

export type PathInput = z.output<typeof PathInput>;

export const Path = z.object({ path: z.string(), expiresAt: instant }).meta({ id: 'Path' });
export type Path = z.infer<typeof Path>;

export const ClaimInput = z.strictObject({ quantity: z.int().min(1).max(MAX_PER_BUYER).default(1) });

export const JoinInput = ClaimInput.extend({
  ...PathInput.shape,
  acceptFewer: z
    .boolean()
    .default(true)
    .describe('With false, the buyer keeps their place until the whole quantity is free'),
});
export type JoinInput = z.output<typeof JoinInput>;

export const Result = z
  .discriminatedUnion('status', [
    z.object({ status: z.literal('none') }),
    z.object({ status: z.literal('queued'), ticketId: z.string() }),
    z.object({ status: z.literal('ordered'), order: Order }),
    z.object({ status: z.literal('claimed'), share: z.object({ id: z.string(), amountMinor: z.int() }) }),
    z.object({ status: z.literal('entered') }),
    z.object({
      status: z.literal('waiting'),
      position: z.int().describe('1 for the next in line'),
      number: z
        .int()
        .optional()
        .describe("In a queue. It never changes: compare it with the sale's `serving`"),
      lost: z.literal(true).optional().describe("For a raffle's runner-up"),
    }),
    z.object({ status: z.literal('rejected'), reason: refusalCode }),
  ])
  .meta({ id: 'Result' });
export type Result = z.infer<typeof Result>;
