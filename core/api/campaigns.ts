import { z } from 'zod';
import { Envelope } from './envelopes.ts';
import { amountMinor, currency, etag, ignoring, patchOf, text, timeZone } from './fields.ts';

export const CampaignInput = z
  .strictObject({
    title: text(1, 200),
    timeZone,
    budgetMinor: amountMinor.nullable().default(null),
    currency: currency
      .nullish()
      .describe(
        'Of the budget and the envelopes. Left out, it stays as it is, or the first envelope sets it',
      ),
    dailyLimit: z.int().min(1).max(10_000).default(3).describe('Shares that one user may win in a day'),
    noticeSeconds: z.int().min(0).max(86_400).default(60),
    openSeconds: z.int().min(1).max(86_400).default(15),
    enrolment: z.enum(['self', 'operator', 'none']).default('self'),
  })
  .meta({ id: 'CampaignInput' });
export type CampaignInput = z.output<typeof CampaignInput>;

export const AdminCampaign = z
  .object({
    id: z.string(),
    ...CampaignInput.shape,
    committedMinor: z.int().describe('Its envelopes, less what they refunded'),
    currency: z.string().nullable(),
    etag,
  })
  .meta({ id: 'AdminCampaign' });
export type AdminCampaign = z.infer<typeof AdminCampaign>;

export const CampaignPut = ignoring(['id', 'committedMinor', 'etag'], CampaignInput);
export const CampaignPatch = patchOf(CampaignInput);

export const Campaign = AdminCampaign.omit({
  budgetMinor: true,
  committedMinor: true,
  currency: true,
  etag: true,
})
  .extend({
    envelope: Envelope.nullable().describe('The announced or open envelope'),
    announced: z.array(Envelope).describe('All that are announced and have not ended, earliest first'),
    enrolled: z.boolean().optional().describe('Present when the call carries a token'),
  })
  .meta({ id: 'Campaign' });
export type Campaign = z.infer<typeof Campaign>;

export const ListedCampaign = Campaign.pick({ id: true, title: true, enrolment: true }).meta({
  id: 'ListedCampaign',
});
export type ListedCampaign = z.infer<typeof ListedCampaign>;
