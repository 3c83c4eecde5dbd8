// One line serves a sale's waiting list and a raffle's entries. While anyone waits, no unit is free.
import type { EntryClaim, PlaceClaim, Ticket } from '../../core/claim.ts';
import { type Drop, type SaleDrop, waitingIn } from '../../core/drop.ts';
import { firstInTurn } from '../../db/claims.ts';
import { BuyerFacts } from '../admission/facts.ts';
import { decide } from '../admission/policy.ts';
import type { Book } from '../ledger/book.ts';
import { placeOrder } from '../orders/orders.ts';

const CLAIMS_PER_QUERY = 1000;

/** Someone to be served: a buyer who is joining, or one whose entry or place is stored. */
export type Candidate = Ticket | EntryClaim | PlaceClaim;

/** Gives each buyer in turn the next position: an order while units last, then a place in line if there is one. */
export async function serveInTurn(book: Book, candidates: Candidate[]): Promise<void> {
  const saleOf = ({ dropId }: Candidate): SaleDrop => book.drops.get(dropId) as SaleDrop;
  const wishes = candidates.map((candidate) => ({ drop: saleOf(candidate), userId: candidate.userId }));
  const known = await BuyerFacts.read(book.trx, book.groups, wishes);

  for (const candidate of candidates) {
    const sale = saleOf(candidate);
    const before = 'status' in candidate ? candidate : undefined;
    if (before?.status === 'waiting' && sale.remaining === 0) continue;
    const { id, dropId, userId, name, quantity } = candidate;
    const position = before?.status === 'waiting' ? before.position : ++sale.counts.positions;
    const claim = { id, dropId, userId, name, quantity, position, createdAt: before?.createdAt ?? book.now };
    const refusal = decide(sale, { userId, step: 'serve', quantity }, known.about(sale, userId), book.now);

    if (!refusal && sale.remaining > 0) {
      // Someone in line takes what there is, rather than wait beside free stock.
      placeOrder(
        book,
        sale,
        { ...claim, quantity: Math.min(quantity, sale.remaining) },
        { position, before },
      );
      known.addHolding(sale, userId);
    } else if (!refusal && sale.terms.waitlist) {
      book.saveClaim(sale, { ...claim, status: 'waiting' }, before);
    } else {
      book.saveClaim(sale, { ...claim, status: 'rejected', reason: refusal?.code ?? 'sold_out' }, before);
    }
  }
}

/** Runs at the end of every transaction, so whatever freed a unit also hands it to the head of the line. */
export async function promoteLines(book: Book): Promise<void> {
  for (;;) {
    const wanted = [...book.changes.values()]
      .filter(({ drop }) => drop.remaining > 0 && waitingIn(drop) > 0)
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
  const places = await firstInTurn(book.trx, 'waiting', [{ dropId: drop.id, limit: CLAIMS_PER_QUERY }]);
  for (const place of places)
    book.saveClaim(drop, { ...place, status: 'rejected', reason: 'sold_out' }, place);
}
