import type { ShareClaim, Ticket } from '../../core/claim.ts';
import type { EnvelopeDrop } from '../../core/drop.ts';
import type { Book } from '../ledger/book.ts';
import { equalShare, randomShare } from './split.ts';
import { adminEnvelopeView, shareView } from './views.ts';

export const leftMinor = ({ terms, counts }: EnvelopeDrop): number =>
  terms.amountMinor - counts.claimedMinor - counts.refundedMinor;

function tell(book: Book, envelope: EnvelopeDrop, type: 'envelope.announced' | 'envelope.finished'): void {
  book.addEvent(envelope, type, () => adminEnvelopeView(book.shop, envelope, book.now));
}

export function announceEnvelope(book: Book, envelope: EnvelopeDrop): void {
  book.transition(envelope, 'announce');
  tell(book, envelope, 'envelope.announced');
}

/** The share is worked out here, under the lock, from what is left. Nothing is split in advance. */
export function giveShare(
  book: Book,
  envelope: EnvelopeDrop,
  { id, dropId, userId, name, quantity }: Ticket,
): ShareClaim {
  // After a short notice or an outage, a ticket can get here before the loop that announces.
  if (envelope.phase === 'scheduled') announceEnvelope(book, envelope);
  const { counts, terms } = envelope;
  const amountMinor = (terms.split === 'equal' ? equalShare : randomShare)(
    leftMinor(envelope),
    envelope.remaining,
  );
  const position = ++counts.positions;
  const share = book.saveClaim<ShareClaim>(envelope, {
    id,
    dropId,
    userId,
    name,
    quantity,
    status: 'claimed',
    amountMinor,
    position,
    createdAt: book.now,
  });
  if (amountMinor > counts.luckiestMinor) {
    counts.luckiestMinor = amountMinor;
    counts.luckiestPosition = position;
  }
  book.addStatementLine(envelope, { type: 'share', claimId: id, userId, amountMinor });
  book.addEvent(envelope, 'envelope.share_claimed', () => shareView(envelope, share));
  if (envelope.remaining === 0) closeEnvelope(book, envelope);
  return share;
}

export function refundRest(book: Book, envelope: EnvelopeDrop, event?: 'envelope.refunded'): void {
  const amountMinor = leftMinor(envelope);
  if (amountMinor === 0) return;
  envelope.counts.refundedMinor += amountMinor;
  book.addStatementLine(
    envelope,
    { type: 'envelope_refund', claimId: null, userId: envelope.senderId, amountMinor },
    event,
  );
}

/** Refunds the rest. The phase changes in the same transaction, so this happens once. */
export function closeEnvelope(book: Book, envelope: EnvelopeDrop): void {
  const wasFunded = envelope.phase !== 'unfunded';
  book.transition(envelope, 'close');
  if (!wasFunded) return;
  refundRest(book, envelope, 'envelope.refunded');
  tell(book, envelope, 'envelope.finished');
}
