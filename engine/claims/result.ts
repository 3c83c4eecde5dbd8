import type { Result } from '../../core/api/claims.ts';
import type { Claim } from '../../core/claim.ts';
import type { Drop, SaleDrop } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import type { GateAnswer } from '../gate/gate.ts';
import type { ShopState } from '../ledger/shop.ts';
import { orderView } from '../orders/orders.ts';

/** The gate's answer as its buyer is told it. */
export function resultOf(shop: ShopState, drop: Drop, answer: GateAnswer): Result | Refusal {
  switch (answer.is) {
    case 'admitted':
    case 'pending':
      return { status: 'queued', ticketId: answer.ticketId };
    case 'row':
      return resultOfClaim(shop, drop, answer.claim);
    case 'in_line':
      return { status: 'waiting', position: answer.position };
    case 'none':
      return { status: 'none' };
    case 'refused':
      return new Refusal(answer.code);
  }
}

function resultOfClaim(shop: ShopState, drop: Drop, claim: Claim): Result | Refusal {
  switch (claim.status) {
    case 'claimed':
      return { status: 'claimed', share: { id: claim.id, amountMinor: claim.amountMinor } };
    case 'entered':
      return { status: 'entered' };
    case 'waiting':
      // How many are ahead is for the gate to count, which answers `in_line` when it can.
      return new Refusal('unavailable');
    case 'left':
      return { status: 'none' };
    case 'rejected':
      return { status: 'rejected', reason: claim.reason };
    default:
      return {
        status: 'ordered',
        order: orderView(
          shop,
          drop as SaleDrop,
          claim.metadata === null ? claim : { ...claim, metadata: null },
        ),
      };
  }
}
