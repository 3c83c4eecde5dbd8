// Better odds for those who lost before. They follow from the claims, so a draw that gives none pays nothing for them.
import { type Claim, isOrder } from '../../core/claim.ts';
import { byId, groupBy, unique } from '../../core/collections.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { drawsAt, isDrawn, isRaffle } from '../../core/line.ts';
import type { Db } from '../../db/connect.ts';
import { readable, readDropRows } from '../../db/drops.ts';
import { rankedClaimsOf } from '../../db/entries.ts';

export const MAX_CHANCES = 10;

/** Someone who was turned away for a reason of their own has not lost. Nor has one who waits in a queue, or left it. */
const isLoss = (sale: SaleDrop, claim: Claim): boolean =>
  claim.status === 'rejected' ? claim.reason === 'sold_out' : isRaffle(sale) && !isOrder(claim);

/** By buyer, for those who get more than one: one more for each draw lost since their last win. */
export async function chancesOf(db: Db, buyers: { userId: string }[]): Promise<Map<string, number>> {
  const claims =
    buyers.length > 0 ? (await rankedClaimsOf(db, buyers)).filter(({ chances }) => chances !== 0) : [];
  const sales = readable(await readDropRows(db, unique(claims.map(({ dropId }) => dropId)))) as SaleDrop[];
  const draws = byId(sales.filter((sale) => isDrawn(sale) && !sale.terms.rehearsal && !sale.terms.calledOff));
  const past = claims.flatMap((claim) => {
    const sale = draws.get(claim.dropId);
    return sale
      ? { userId: claim.userId, at: drawsAt(sale), won: isOrder(claim), lost: isLoss(sale, claim) }
      : [];
  });

  const chances = new Map<string, number>();
  for (const [userId, own] of groupBy(past, (draw) => draw.userId)) {
    const lastWinAt = own.reduce((last, { won, at }) => (won ? Math.max(last, at) : last), -Infinity);
    const losses = own.filter(({ lost, at }) => lost && at > lastWinAt).length;
    if (losses > 0) chances.set(userId, Math.min(1 + losses, MAX_CHANCES));
  }
  return chances;
}
