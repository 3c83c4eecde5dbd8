// One line serves a sale's waiting list and a raffle's losers. While anyone waits, no unit is free.
import type { Claim } from '../../core/claim.ts';
import type { Drop, SaleDrop } from '../../core/drop.ts';
import { firstInTurn } from '../../db/claims.ts';
import type { Book } from '../ledger/book.ts';
import { Caps } from '../ledger/caps.ts';
import { placeOrder } from './sale.ts';

const CLAIMS_PER_QUERY = 1000;

/** Gives each buyer in turn the next position: an order while units last, then a place in line if there is one. */
export async function serveInTurn(book: Book, claims: Claim[]): Promise<void> {
  const saleOf = (claim: Claim): SaleDrop => book.drops.get(claim.dropId) as SaleDrop;
  const caps = await Caps.read(
    book.trx,
    book.groups,
    claims.map((claim) => ({ drop: saleOf(claim), userId: claim.userId })),
  );
  for (const claim of claims) {
    const sale = saleOf(claim);
    if (sale.remaining === 0 && claim.status === 'waiting') continue;
    claim.position ||= ++sale.counts.positions;
    const objection = caps.objection(sale, claim.userId);
    if (objection) {
      book.put(sale, claim, { status: 'rejected', reason: objection });
    } else if (sale.remaining > 0) {
      placeOrder(book, sale, claim);
      caps.take(sale, claim.userId);
    } else {
      book.put(
        sale,
        claim,
        sale.terms.waitlist ? { status: 'waiting' } : { status: 'rejected', reason: 'sold_out' },
      );
    }
  }
}

/** Runs at the end of every transaction, so whatever freed a unit also hands it to the head of the line. */
export async function promoteLines(book: Book): Promise<void> {
  for (;;) {
    const wanted = [...book.entries.values()]
      .filter(({ drop }) => drop.remaining > 0 && drop.counts.waiting > 0)
      .map(({ drop }) => ({ dropId: drop.id, limit: Math.min(drop.remaining, CLAIMS_PER_QUERY) }));
    if (wanted.length === 0) return;
    await book.writeClaims();
    const heads = await firstInTurn(book.trx, 'waiting', wanted);
    if (heads.length === 0) return;
    await serveInTurn(book, heads);
  }
}

/** Tells some of those who still wait that nothing can come back any more. */
export async function dismissLine(book: Book, drop: Drop): Promise<void> {
  for (const claim of await firstInTurn(book.trx, 'waiting', [
    { dropId: drop.id, limit: CLAIMS_PER_QUERY },
  ])) {
    book.put(drop, claim, { status: 'rejected', reason: 'sold_out' });
  }
}
