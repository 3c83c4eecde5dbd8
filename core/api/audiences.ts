import { z } from 'zod';
import { instant, text, userId } from './fields.ts';

export const MAX_MEMBERS_PER_CALL = 1000;

export const AudienceInput = z.strictObject({ title: text(1, 200) });

export const Audience = z.object({ id: z.string(), title: z.string() }).meta({ id: 'Audience' });
export type Audience = z.infer<typeof Audience>;

export const AdminAudience = Audience.extend({
  members: z.int().describe('Those who are listed or have redeemed a code. A token can vouch for more'),
  codes: z.int().describe('Those with uses left'),
}).meta({ id: 'AdminAudience' });
export type AdminAudience = z.infer<typeof AdminAudience>;

export const MembersInput = z.strictObject({ userIds: z.array(userId).min(1).max(MAX_MEMBERS_PER_CALL) });

export const CodesInput = z.strictObject({
  count: z.int().min(1).max(10_000),
  uses: z.int().min(1).max(1e9).default(1).describe('How many buyers each code lets in'),
});
export type CodesInput = z.output<typeof CodesInput>;

export const BlockInput = z.strictObject({
  reason: text(1, 200).nullish().describe('For operators. The buyer does not see it'),
  cancelOrders: z
    .boolean()
    .default(false)
    .describe('Cancels all their paid and confirmed orders too. Each payment becomes a refund due'),
});
export type BlockInput = z.output<typeof BlockInput>;

export const Block = z
  .object({ userId: z.string(), reason: z.string().nullable(), operator: z.string(), blockedAt: instant })
  .meta({ id: 'Block' });
export type Block = z.infer<typeof Block>;
