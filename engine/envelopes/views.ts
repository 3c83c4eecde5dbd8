import type { AdminEnvelope, AdminShare, Envelope } from '../../core/api/envelopes.ts';
import type { ShareClaim } from '../../core/claim.ts';
import {
  available,
  type EnvelopeDrop,
  type Snapshot,
  stateOf,
  withoutKind,
  withoutQueue,
} from '../../core/drop.ts';
import { iso, isoOrNull } from '../../core/time.ts';
import type { ShopState } from '../ledger/shop.ts';
import { refundView } from '../payments/refunds.ts';

function envelopeState(snapshot: Snapshot<EnvelopeDrop>, now: number): Envelope['state'] {
  const { terms } = snapshot.drop;
  if (terms.cancelled) return 'cancelled';
  if (terms.payBy !== null) return now < terms.payBy ? 'unpaid' : 'expired';
  if (snapshot.drop.remaining === 0) return 'sold_out';
  // Nothing pauses an envelope.
  return stateOf(snapshot, now) as Envelope['state'];
}

/** With `shop`, an unpaid envelope shows the way to the checkout, and a refund shows. That is for its sender and for operators. */
export function envelopeView(snapshot: Snapshot<EnvelopeDrop>, now: number, shop?: ShopState): Envelope {
  const { drop } = snapshot;
  const { terms } = drop;
  const id = withoutKind(drop.id);
  const state = envelopeState(snapshot, now);
  return {
    id,
    state,
    senderName: terms.senderName,
    greeting: terms.greeting,
    amountMinor: terms.amountMinor,
    currency: terms.currency,
    shares: drop.stock,
    split: terms.split,
    startsAt: iso(drop.startsAt),
    endsAt: iso(drop.endsAt),
    campaignId: drop.groupId && withoutKind(drop.groupId),
    sharesLeft: available(snapshot),
    claimedMinor: drop.counts.claimedMinor,
    refundedMinor: drop.counts.refundedMinor,
    payBy: isoOrNull(terms.payBy) ?? undefined,
    checkoutUrl: state === 'unpaid' ? shop?.checkoutFor('envelope', id) : undefined,
    refund: shop && refundView(drop.counts),
  };
}

export const envelopeViewFor = (
  shop: ShopState,
  userId: string,
  snapshot: Snapshot<EnvelopeDrop>,
): Envelope => envelopeView(snapshot, Date.now(), snapshot.drop.senderId === userId ? shop : undefined);

/** From the ledger alone, so that the shares left and the amounts always agree. */
export function adminEnvelopeView(shop: ShopState, envelope: EnvelopeDrop, now = Date.now()): AdminEnvelope {
  const { senderId } = envelope;
  return { ...envelopeView(withoutQueue(envelope), now, shop), senderId, userId: senderId };
}

export function shareView(envelope: EnvelopeDrop, share: ShareClaim): AdminShare {
  return {
    id: share.id,
    envelopeId: withoutKind(envelope.id),
    userId: share.userId,
    name: share.name,
    amountMinor: share.amountMinor,
    currency: envelope.terms.currency,
    luckiest:
      envelope.terms.split === 'random' &&
      envelope.remaining === 0 &&
      share.position === envelope.counts.luckiestPosition,
    createdAt: iso(share.createdAt),
  };
}
