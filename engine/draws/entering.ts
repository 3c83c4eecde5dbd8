// What the tickets of a raffle and of a queue turn into.
import type { Claim, EntryClaim, PlaceClaim, Ticket } from '../../core/claim.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { timeOfId } from '../../core/ids.ts';
import { awaitsDraw, isDrawn, ordersAllowed } from '../../core/line.ts';
import type { Book } from '../ledger/book.ts';
import { placeOrder } from '../orders/orders.ts';

export const enterRaffle = (book: Book, raffle: SaleDrop, ticket: Ticket): EntryClaim =>
  book.saveClaim<EntryClaim>(raffle, { ...ticket, status: 'entered', createdAt: book.now });

/**
 * Before the start, an entry. After it, the back of the line, or an order if that would be the front. Until the draw is
 * over the line has no back, so a latecomer is an entry without a chance, which the draw takes last.
 */
export function enterQueue(book: Book, queue: SaleDrop, ticket: Ticket): Claim {
  const createdAt = book.now;
  if (!isDrawn(queue)) {
    const isInTime = awaitsDraw(queue) && timeOfId(ticket.id) < queue.startsAt;
    return book.saveClaim<EntryClaim>(queue, {
      ...ticket,
      status: 'entered',
      chances: Number(isInTime),
      createdAt,
    });
  }
  if (queue.counts.waiting === 0 && ticket.quantity <= queue.remaining && ordersAllowed(queue, book.now) > 0)
    return placeOrder(book, queue, ticket);
  const position = ++queue.counts.positions;
  return book.saveClaim<PlaceClaim>(queue, {
    ...ticket,
    status: 'waiting',
    position,
    minQuantity: 1,
    chances: 0,
    createdAt,
  });
}

/** Whether the draw is working on a list that has this entry, which must therefore stay as it is until its turn. */
export const isBeingRanked = (sale: SaleDrop, claim: Claim): boolean =>
  sale.phase === 'drawing' && claim.status === 'entered' && claim.chances !== 0;
