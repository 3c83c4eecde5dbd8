import type { Claim } from '../../core/claim.ts';
import type { Drop } from '../../core/drop.ts';
import type { Book } from '../ledger/book.ts';
import { closeEnvelope, giveShare } from './envelope.ts';
import { placeOrder } from './sale.ts';

/** All that the pipeline asks of a kind of drop. */
type Rules = {
  /** What a ticket that fits turns into. */
  accept(book: Book, drop: Drop, claim: Claim): void;
  /** What happens when its time is up and no ticket is pending. */
  close(book: Book, drop: Drop): void;
};

const sale: Rules = {
  accept: placeOrder,
  close: (book, drop) => void (book.edit(drop).drop.phase = 'closed'),
};

const raffle: Rules = {
  accept: (book, drop, claim) => book.put(drop, claim, { status: 'entered' }),
  close: (book, drop) => void (book.edit(drop).drop.phase = 'drawing'),
};

const envelope: Rules = { accept: giveShare, close: closeEnvelope };

export function rulesOf(drop: Drop): Rules {
  if (drop.kind === 'envelope') return envelope;
  return drop.terms.mode === 'raffle' ? raffle : sale;
}
