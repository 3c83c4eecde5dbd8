import type { Claim, Ticket } from '../core/claim.ts';
import type { Drop } from '../core/drop.ts';
import { beginDraw, enterRaffle, isRaffle } from './draws/raffle.ts';
import { closeEnvelope, giveShare } from './envelopes/shares.ts';
import type { Book } from './ledger/book.ts';
import { placeOrder } from './orders/orders.ts';

/** All that settling and closing ask of a kind of drop. */
type Rules = {
  /** What a ticket that the policy admits turns into. */
  accept(book: Book, drop: Drop, ticket: Ticket): Claim;
  /** What happens when its time is up and no ticket is pending. */
  close(book: Book, drop: Drop): void;
};

const sale: Rules = { accept: placeOrder, close: (book, drop) => book.transition(drop, 'close') };
const raffle: Rules = { accept: enterRaffle, close: beginDraw };
const envelope: Rules = { accept: giveShare, close: closeEnvelope };

export function rulesOf(drop: Drop): Rules {
  if (drop.kind === 'envelope') return envelope;
  return isRaffle(drop) ? raffle : sale;
}
