import type { Result } from '../../core/api/claims.ts';
import type { Claim, PlaceClaim } from '../../core/claim.ts';
import type { Drop, SaleDrop } from '../../core/drop.ts';
import { isQueue, isRaffle, isResting } from '../../core/line.ts';
import { Refusal } from '../../core/refusal.ts';
import { isBeingRanked } from '../draws/entering.ts';
import { postedPlace } from '../draws/numbers.ts';
import type { Engine } from '../engine.ts';
import type { GateAnswer } from '../gate/gate.ts';
import type { ShopState } from '../ledger/shop.ts';
import { orderView } from '../orders/orders.ts';

/** The gate's answer as its buyer is told it. */
export async function tell(engine: Engine, drop: Drop, answer: GateAnswer): Promise<Result | Refusal> {
  const isBeingShuffled =
    answer.is === 'row' && isQueue(drop) && isBeingRanked(drop as SaleDrop, answer.claim);
  const place = isBeingShuffled && (await postedPlace(engine, drop as SaleDrop, answer.claim.id));
  return place ? { status: 'waiting', ...place } : resultOf(engine.shop.state, drop, answer);
}

function resultOf(shop: ShopState, drop: Drop, answer: GateAnswer): Result | Refusal {
  switch (answer.is) {
    case 'admitted':
    case 'pending':
      return { status: 'queued', ticketId: answer.ticketId };
    case 'row':
      return resultOfClaim(shop, drop, answer.claim);
    case 'in_line':
      return resultOfPlace(drop as SaleDrop, answer.claim, answer.position);
    case 'none':
      return { status: 'none' };
    case 'refused':
      return new Refusal(answer.code);
  }
}

/** How many are ahead is for the gate to count, so a row that was read without it has no `position`. */
function resultOfPlace(sale: SaleDrop, place: PlaceClaim, position?: number): Result | Refusal {
  if (isResting(sale)) return { status: 'rejected', reason: 'sold_out' };
  if (position === undefined) return new Refusal('unavailable');
  if (isQueue(sale)) return { status: 'waiting', position, number: place.position };
  return isRaffle(sale) ? { status: 'waiting', position, lost: true } : { status: 'waiting', position };
}

function resultOfClaim(shop: ShopState, drop: Drop, claim: Claim): Result | Refusal {
  switch (claim.status) {
    case 'claimed':
      return { status: 'claimed', share: { id: claim.id, amountMinor: claim.amountMinor } };
    case 'entered':
      // A latecomer is in no draw, and gets a place as soon as it is over.
      return claim.chances === 0 ? { status: 'queued', ticketId: claim.id } : { status: 'entered' };
    case 'waiting':
      return resultOfPlace(drop as SaleDrop, claim);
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
