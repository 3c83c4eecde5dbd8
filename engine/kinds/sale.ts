import type { Claim } from '../../core/claim.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { orderView } from '../../core/views.ts';
import type { Book } from '../ledger/book.ts';

/** Turns a ticket, or a place in line, into an order with a fresh payment window. */
export function placeOrder(book: Book, sale: SaleDrop, claim: Claim): void {
  const { priceMinor, payWithinSeconds } = sale.terms;
  // A ticket's units were checked. Someone in line takes what there is, rather than wait beside free stock.
  const quantity = Math.min(claim.quantity, sale.remaining);
  book.put(sale, claim, {
    status: payWithinSeconds === null ? 'confirmed' : 'unpaid',
    quantity,
    amountMinor: priceMinor * quantity,
    payBy: payWithinSeconds === null ? null : book.now + payWithinSeconds * 1000,
    createdAt: book.now,
  });
  book.announce(sale, 'order.created', () => orderView(sale, claim, book.checkoutUrl));
}

/** Takes an order to its next status, and tells the shop. */
export function moveOrder(
  book: Book,
  sale: SaleDrop,
  order: Claim,
  changes: Partial<Claim> & { status: 'paid' | 'cancelled' | 'expired' },
): void {
  book.put(sale, order, changes);
  book.announce(sale, `order.${changes.status}`, () => orderView(sale, order, book.checkoutUrl));
}
