import type { Claim } from '../../core/claim.ts';
import { type EnvelopeDrop, withoutQueue } from '../../core/drop.ts';
import { equalShare, randomShare } from '../../core/split.ts';
import { adminEnvelopeView, shareView } from '../../core/views.ts';
import type { Book } from '../ledger/book.ts';

const leftMinor = ({ terms, counts }: EnvelopeDrop): number =>
  terms.amountMinor - counts.claimedMinor - counts.refundedMinor;

function tell(book: Book, envelope: EnvelopeDrop, type: 'envelope.announced' | 'envelope.finished'): void {
  book.announce(envelope, type, () => adminEnvelopeView(withoutQueue(envelope), book.now));
}

export function announceEnvelope(book: Book, envelope: EnvelopeDrop): void {
  book.edit(envelope).drop.phase = 'running';
  tell(book, envelope, 'envelope.announced');
}

/** The share is worked out here, under the lock, from what is left. Nothing is split in advance. */
export function giveShare(book: Book, envelope: EnvelopeDrop, claim: Claim): void {
  // After a short notice or an outage, a ticket can get here before the loop that announces.
  if (envelope.phase === 'scheduled') announceEnvelope(book, envelope);
  const { counts, terms } = envelope;
  const amountMinor = (terms.split === 'equal' ? equalShare : randomShare)(
    leftMinor(envelope),
    envelope.remaining,
  );
  book.put(envelope, claim, { status: 'claimed', amountMinor, position: ++counts.positions });
  if (amountMinor > counts.luckiestMinor) {
    counts.luckiestMinor = amountMinor;
    counts.luckiestPosition = claim.position;
  }
  book.move(envelope, { type: 'share', claimId: claim.id, userId: claim.userId, amountMinor });
  book.announce(envelope, 'envelope.share_claimed', () => shareView(envelope, claim));
  if (envelope.remaining === 0) closeEnvelope(book, envelope);
}

/** Refunds the rest. The phase changes in the same transaction, so this happens once. */
export function closeEnvelope(book: Book, envelope: EnvelopeDrop): void {
  book.edit(envelope);
  const wasFunded = envelope.phase !== 'unfunded';
  envelope.phase = 'closed';
  if (!wasFunded) return;
  const amountMinor = leftMinor(envelope);
  envelope.counts.refundedMinor += amountMinor;
  if (amountMinor > 0) {
    const userId = envelope.senderId as string;
    book.move(envelope, { type: 'envelope_refund', claimId: '', userId, amountMinor }, 'envelope.refunded');
  }
  tell(book, envelope, 'envelope.finished');
}
