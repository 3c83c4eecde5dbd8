import { z } from 'zod';
import { asFault } from './faults.ts';
import { amountMinor, currency, dropId, instant, text, userId } from './fields.ts';
import { Refund } from './orders.ts';

const Split = z.enum(['random', 'equal']);

const offer = {
  amountMinor: amountMinor.min(1),
  currency,
  shares: z.int().min(1).max(10_000_000),
  split: Split.default('random'),
  greeting: text(0, 200).nullish(),
};
const coversShares = (envelope: { amountMinor: number; shares: number }): boolean =>
  envelope.amountMinor >= envelope.shares;
const tooSmall = { path: ['amountMinor'], error: asFault('less_than_shares') };

export const UserEnvelopeInput = z
  .strictObject(offer)
  .refine(coversShares, tooSmall)
  .meta({ id: 'UserEnvelopeInput' });
export type UserEnvelopeInput = z.output<typeof UserEnvelopeInput>;

export const EnvelopeInput = z
  .strictObject({
    ...offer,
    senderId: userId.describe('Who gets the refund'),
    senderName: text(1, 64).nullish(),
    startsAt: instant.optional().describe('Now by default'),
    endsAt: instant.optional().describe('24 hours after the start by default'),
    campaignId: dropId.nullish(),
  })
  .refine(coversShares, tooSmall)
  .meta({ id: 'EnvelopeInput' });
export type EnvelopeInput = z.output<typeof EnvelopeInput>;

export const Envelope = z
  .object({
    id: z.string(),
    state: z
      .enum(['unpaid', 'expired', 'upcoming', 'open', 'sold_out', 'ended', 'cancelled'])
      .describe('"expired" was never paid for; "sold_out" is empty'),
    senderName: z.string().nullable(),
    greeting: z.string().nullable(),
    amountMinor: z.int(),
    currency: z.string(),
    shares: z.int(),
    split: Split,
    startsAt: instant,
    endsAt: instant,
    campaignId: z.string().nullable(),
    sharesLeft: z.int(),
    claimedMinor: z.int(),
    refundedMinor: z.int(),
    payBy: instant.optional(),
    checkoutUrl: z.string().optional(),
    refund: Refund.optional().describe('For its sender: a payment that could not be accepted'),
  })
  .meta({ id: 'Envelope' });
export type Envelope = z.infer<typeof Envelope>;

export const AdminEnvelope = Envelope.extend({
  senderId: z.string(),
  userId: z.string().describe('The sender again, so that a checkout matches it as it does an order'),
}).meta({ id: 'AdminEnvelope' });
export type AdminEnvelope = z.infer<typeof AdminEnvelope>;

export const MyEnvelope = Envelope.extend({
  sent: z.boolean(),
  share: z.object({ id: z.string(), amountMinor: z.int() }).nullable(),
}).meta({ id: 'MyEnvelope' });
export type MyEnvelope = z.infer<typeof MyEnvelope>;

export const Share = z
  .object({ name: z.string().nullable(), amountMinor: z.int(), mine: z.boolean(), luckiest: z.boolean() })
  .meta({ id: 'Share' });
export type Share = z.infer<typeof Share>;

export const AdminShare = Share.omit({ mine: true })
  .extend({
    id: z.string(),
    envelopeId: z.string(),
    userId: z.string(),
    currency: z.string(),
    createdAt: instant,
  })
  .meta({ id: 'AdminShare' });
export type AdminShare = z.infer<typeof AdminShare>;
