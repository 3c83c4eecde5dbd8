// How the ledger's records look in answers and events.
import type { Result } from './api/claims.ts';
import type { AdminEnvelope, AdminShare, Envelope } from './api/envelopes.ts';
import type { Order, OrderStatus } from './api/orders.ts';
import type { AdminSale, Sale } from './api/sales.ts';
import type { Claim } from './claim.ts';
import {
  available,
  type Drop,
  type EnvelopeDrop,
  type SaleDrop,
  type Snapshot,
  stateOf,
  withoutKind,
} from './drop.ts';

export const iso = (time: number): string => new Date(time).toISOString();
export const isoOrNull = (time: number | null): string | null => (time === null ? null : iso(time));

function checkoutFor(
  checkoutUrl: string | undefined,
  name: 'order' | 'envelope',
  id: string,
): string | undefined {
  if (!checkoutUrl) return undefined;
  const url = new URL(checkoutUrl);
  url.searchParams.set(name, id);
  return url.href;
}

export function saleView(snapshot: Snapshot<SaleDrop>, now: number): Sale {
  const { drop } = snapshot;
  const { terms } = drop;
  return {
    id: withoutKind(drop.id),
    title: terms.title,
    description: terms.description,
    imageUrl: terms.imageUrl,
    priceMinor: terms.priceMinor,
    listPriceMinor: terms.listPriceMinor,
    currency: terms.currency,
    stock: drop.stock,
    startsAt: iso(drop.startsAt),
    endsAt: iso(drop.endsAt),
    maxPerBuyer: terms.maxPerBuyer,
    payWithinSeconds: terms.payWithinSeconds,
    groupId: drop.groupId && withoutKind(drop.groupId),
    mode: terms.mode,
    waitlist: terms.waitlist,
    challenge: terms.challenge,
    state: stateOf(snapshot, now),
    remaining: available(snapshot),
    unpaid: drop.counts.unpaidUnits,
    waiting: drop.counts.waiting,
  };
}

export function adminSaleView(snapshot: Snapshot<SaleDrop>, now: number): AdminSale {
  const { drop } = snapshot;
  return {
    ...saleView(snapshot, now),
    sku: drop.terms.sku,
    visibleAt: isoOrNull(drop.terms.visibleAt),
    admitPerSecond: drop.terms.admitPerSecond,
    rehearsal: drop.terms.rehearsal,
    paused: drop.paused,
    sold: drop.stock - drop.remaining,
    queued: snapshot.queuedUnits,
    paid: drop.counts.paidUnits,
  };
}

export function orderView(sale: SaleDrop, claim: Claim, checkoutUrl: string | undefined): Order {
  return {
    id: claim.id,
    saleId: withoutKind(sale.id),
    userId: claim.userId,
    quantity: claim.quantity,
    amountMinor: claim.amountMinor,
    currency: sale.terms.currency,
    status: claim.status as OrderStatus,
    version: claim.version,
    createdAt: iso(claim.createdAt),
    sku: sale.terms.sku ?? undefined,
    payBy: isoOrNull(claim.payBy) ?? undefined,
    checkoutUrl: claim.status === 'unpaid' ? checkoutFor(checkoutUrl, 'order', claim.id) : undefined,
    paidAt: isoOrNull(claim.paidAt) ?? undefined,
    reference: claim.reference ?? undefined,
  };
}

function envelopeState(snapshot: Snapshot<EnvelopeDrop>, now: number): Envelope['state'] {
  const { terms } = snapshot.drop;
  if (terms.cancelled) return 'cancelled';
  if (terms.payBy !== null) return now < terms.payBy ? 'unpaid' : 'expired';
  if (snapshot.drop.remaining === 0) return 'sold_out';
  // Nothing pauses an envelope.
  return stateOf(snapshot, now) as Envelope['state'];
}

export function envelopeView(snapshot: Snapshot<EnvelopeDrop>, now: number, checkoutUrl?: string): Envelope {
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
    checkoutUrl: state === 'unpaid' ? checkoutFor(checkoutUrl, 'envelope', id) : undefined,
  };
}

export function adminEnvelopeView(
  snapshot: Snapshot<EnvelopeDrop>,
  now: number,
  checkoutUrl?: string,
): AdminEnvelope {
  const senderId = snapshot.drop.senderId as string;
  return { ...envelopeView(snapshot, now, checkoutUrl), senderId, userId: senderId };
}

export function shareView(envelope: EnvelopeDrop, claim: Claim): AdminShare {
  return {
    id: claim.id,
    envelopeId: withoutKind(envelope.id),
    userId: claim.userId,
    name: claim.name,
    amountMinor: claim.amountMinor,
    currency: envelope.terms.currency,
    luckiest: envelope.remaining === 0 && claim.position === envelope.counts.luckiestPosition,
    createdAt: iso(claim.createdAt),
  };
}

/** For a waiting claim, `position` must already be its place among those who still wait. */
export function resultView(drop: Drop, claim: Claim, checkoutUrl: string | undefined): Result {
  switch (claim.status) {
    case 'claimed':
      return { status: 'claimed', share: { id: claim.id, amountMinor: claim.amountMinor } };
    case 'entered':
      return { status: 'entered' };
    case 'waiting':
      return { status: 'waiting', position: claim.position };
    case 'left':
      return { status: 'none' };
    case 'rejected':
      return { status: 'rejected', reason: claim.reason ?? 'sold_out' };
    default:
      return { status: 'ordered', order: orderView(drop as SaleDrop, claim, checkoutUrl) };
  }
}
