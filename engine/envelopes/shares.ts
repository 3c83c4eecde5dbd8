import type { ShareClaim, Ticket } from '../../core/claim.ts';
import type { EnvelopeDrop } from '../../core/drop.ts';
import { toMovement } from '../../db/movements.ts';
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

/** Puts a share on the statement, and tells the shop to pay it out. */
export function creditShare(book: Book, envelope: EnvelopeDrop, share: ShareClaim): void {
  const { id, userId, amountMinor, createdAt } = share;
  book.addStatementLine(envelope, { type: 'share', claimId: id, userId, amountMinor });
  book.addEvent(envelope, 'envelope.share_claimed', () => shareView(envelope, share), { id, at: createdAt });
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
  creditShare(book, envelope, share);
  if (envelope.remaining === 0) closeEnvelope(book, envelope);
  return share;
}

/** For a funded envelope that has closed: refunds the rest, and tells the shop. */
export function finishEnvelope(book: Book, envelope: EnvelopeDrop): void {
  const amountMinor = leftMinor(envelope);
  if (amountMinor > 0) {
    envelope.counts.refundedMinor += amountMinor;
    const line = book.addStatementLine(envelope, {
      type: 'envelope_refund',
      claimId: null,
      userId: envelope.senderId,
      amountMinor,
    });
    book.addEvent(envelope, 'envelope.refunded', () => toMovement(line), {
      id: envelope.id,
      at: envelope.endsAt,
    });
  }
  tell(book, envelope, 'envelope.finished');
}

/** The phase changes in the same transaction as the refund, so that happens once. */
export function closeEnvelope(book: Book, envelope: EnvelopeDrop): void {
  const wasFunded = envelope.phase !== 'unfunded';
  book.transition(envelope, 'close');
  if (wasFunded) finishEnvelope(book, envelope);
}
