import type { Claim, Ticket } from '../core/claim.ts';
import type { Drop, SaleDrop } from '../core/drop.ts';
import { awaitsDraw } from '../core/line.ts';
import { beginDraw } from './draws/draw.ts';
import { enterQueue, enterRaffle } from './draws/entering.ts';
import { closeEnvelope, giveShare } from './envelopes/shares.ts';
import type { Book } from './ledger/book.ts';
import { placeOrder } from './orders/orders.ts';

/** All that settling and closing ask of a kind of drop. */
type Rules = {
  /** What a ticket that the policy admits turns into. */
  accept(book: Book, drop: Drop, ticket: Ticket): Claim;
  /** What happens when it is due, and no ticket from before that is pending. */
  moveOn(book: Book, drop: Drop): void;
};

const drawOrClose = (book: Book, sale: SaleDrop): void =>
  awaitsDraw(sale) ? beginDraw(book, sale) : book.transition(sale, 'close');

const sales: Record<SaleDrop['terms']['mode'], Rules> = {
  first_come: { accept: placeOrder, moveOn: drawOrClose },
  raffle: { accept: enterRaffle, moveOn: drawOrClose },
  queue: { accept: enterQueue, moveOn: drawOrClose },
};
const envelope: Rules = { accept: giveShare, moveOn: closeEnvelope };

export const rulesOf = (drop: Drop): Rules => (drop.kind === 'envelope' ? envelope : sales[drop.terms.mode]);
