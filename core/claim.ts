import type { OrderStatus } from './api/orders.ts';
import type { RefusalCode } from './refusal.ts';

export type Buyer = { userId: string; name: string | null };

/** A claim that the gate admitted and the ledger has not yet settled. */
export type Ticket = Buyer & { id: string; dropId: string; quantity: number };

/** `claimed` is a share, `entered` a raffle entry, and `left` a place in line that its buyer gave up. */
export type ClaimStatus = OrderStatus | 'claimed' | 'entered' | 'waiting' | 'left' | 'rejected';

/** A settled ticket: one row of the ledger, under the ticket's id. */
export type Claim = Ticket & {
  status: ClaimStatus;
  reason: RefusalCode | null;
  amountMinor: number;
  /** In line, in the draw or among the shares. 0 before a draw, and where none of them applies. */
  position: number;
  payBy: number | null;
  extensions: number;
  paidAt: number | null;
  reference: string | null;
  /** The drop's version when this row last changed. */
  version: number;
  createdAt: number;
};

export const orderStatuses: ClaimStatus[] = ['unpaid', 'paid', 'confirmed', 'expired', 'cancelled'];
/** These take units from the stock, and count toward a group's cap. */
export const holdingStatuses: ClaimStatus[] = ['unpaid', 'paid', 'confirmed', 'claimed'];
/** A buyer has at most one claim in these for each drop. */
export const liveStatuses: ClaimStatus[] = [...holdingStatuses, 'entered', 'waiting'];

export const isOrder = (claim: Claim): boolean => orderStatuses.includes(claim.status);
export const holdsUnits = (claim: Claim): boolean => holdingStatuses.includes(claim.status);
export const isLive = (claim: Claim): boolean => liveStatuses.includes(claim.status);

/** A drop id holds no space, so the pair cannot be read two ways. */
export const holderKey = (of: { dropId: string; userId: string }): string => `${of.dropId} ${of.userId}`;

/** The row for a ticket, before any rule has decided on it. */
export function blankClaim(ticket: Ticket, now: number): Claim {
  return {
    id: ticket.id,
    dropId: ticket.dropId,
    userId: ticket.userId,
    name: ticket.name,
    quantity: ticket.quantity,
    status: 'rejected',
    reason: null,
    amountMinor: 0,
    position: 0,
    payBy: null,
    extensions: 0,
    paidAt: null,
    reference: null,
    version: 0,
    createdAt: now,
  };
}
