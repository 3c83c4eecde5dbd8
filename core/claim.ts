import type { OrderStatus } from './api/orders.ts';
import type { RefusalCode } from './refusal.ts';

export type Buyer = {
  userId: string;
  name: string | null;
  /** Those that the shop vouches for in their token. */
  audiences?: string[];
};

/** One buyer's standing with one drop is looked up by this pair. */
export type Holder = { dropId: string; userId: string };

/** A claim that the gate admitted and the ledger has not yet settled. */
export type Ticket = Omit<Buyer, 'audiences'> & {
  id: string;
  dropId: string;
  quantity: number;
  /** Whether their token named an audience of the drop. The ledger sees no token, so it takes the server's word. */
  vouched?: boolean;
};

type Settled = Ticket & {
  /** The drop's version when this claim last changed. */
  version: number;
  createdAt: number;
  /** In a draw; one if left out. A queue's latecomer has none, and goes behind all who have. */
  chances?: number;
};

export type OrderClaim = Settled & {
  status: OrderStatus;
  amountMinor: number;
  payBy: number | null;
  extensions: number;
  paidAt: number | null;
  reference: string | null;
  /** What the provider took, if the shop said so. */
  chargedMinor: number | null;
  /** The shop's own texts, as JSON. */
  metadata: string | null;
  /** Of the payments for it that must go back, the sums that have not and that have. */
  refundDueMinor: number;
  refundDoneMinor: number;
  /** Whether its buyer had to wait in line for it. */
  waited: boolean;
  /** Where its buyer stood in the line or the draw. Null for an order that was bought outright. */
  position: number | null;
};

/** Part of an envelope. Positions count its shares from 1. */
export type ShareClaim = Settled & { status: 'claimed'; amountMinor: number; position: number };

/** In a raffle or a queue, until the draw has given it a position. */
export type EntryClaim = Settled & { status: 'entered' };

/** In a sale's line. A position never changes, however many ahead of it leave. */
export type PlaceClaim = Settled & {
  status: 'waiting';
  position: number;
  /** The fewest units that its buyer will take. */
  minQuantity: number;
};

/** A place or an entry that its buyer gave up. */
export type Withdrawal = Settled & { status: 'left'; position: number | null };

export type Rejection = Settled & {
  status: 'rejected';
  reason: RefusalCode;
  /** Where its buyer stood in the line or the draw, if they got that far. */
  position: number | null;
};

/** A settled ticket: one row of the ledger, under the ticket's id. A place or an entry can become an order. */
export type Claim = OrderClaim | ShareClaim | EntryClaim | PlaceClaim | Withdrawal | Rejection;
export type ClaimStatus = Claim['status'];

export const orderStatuses: ClaimStatus[] = ['unpaid', 'paid', 'confirmed', 'expired', 'cancelled'];
/** These take units from the stock, and count toward a group's cap. */
export const holdingStatuses: ClaimStatus[] = ['unpaid', 'paid', 'confirmed', 'claimed'];
/** A buyer has at most one claim in these for each drop. */
export const liveStatuses: ClaimStatus[] = [...holdingStatuses, 'entered', 'waiting'];

export const isOrder = (claim: Claim): claim is OrderClaim => orderStatuses.includes(claim.status);
export const awaitsTurn = (claim: Claim): claim is EntryClaim | PlaceClaim =>
  claim.status === 'entered' || claim.status === 'waiting';
export const holdsUnits = (claim: Claim): boolean => holdingStatuses.includes(claim.status);
export const isLive = (claim: Claim): boolean => liveStatuses.includes(claim.status);

/** A drop id holds no space, so the pair cannot be read two ways. */
export const holderKey = ({ dropId, userId }: Holder): string => `${dropId} ${userId}`;
