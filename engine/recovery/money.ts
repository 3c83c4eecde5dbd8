// The statement's lines for what is put back. A refund raises no event again: it could be made twice.
import type { RefundReason } from '../../core/api/orders.ts';
import type { OrderClaim } from '../../core/claim.ts';
import type { Drop, EnvelopeDrop } from '../../core/drop.ts';
import { markRefunded, type MovementRow, movementsFor } from '../../db/movements.ts';
import { finishEnvelope } from '../envelopes/shares.ts';
import type { Book } from '../ledger/book.ts';
import { refundsIn } from '../payments/refunds.ts';

type Refunds = ReturnType<typeof refundsIn>;
type NewRefund = Partial<MovementRow> & Pick<MovementRow, 'amountMinor' | 'reason'>;

/** Brings `lines` up to the totals that the gate knew. Gives the stored ones that it has found to be done. */
function putBackRefunds(
  book: Book,
  known: Refunds,
  lines: MovementRow[],
  add: (line: NewRefund) => void,
  reason: RefundReason,
): MovementRow[] {
  const listed = refundsIn(lines);
  const amountMinor =
    known.refundDueMinor + known.refundDoneMinor - listed.refundDueMinor - listed.refundDoneMinor;
  if (amountMinor > 0) add({ amountMinor, reason });
  let doneMinor = known.refundDoneMinor - listed.refundDoneMinor;
  return lines.filter((line) => {
    if (line.type !== 'refund_due' || line.refundedAt !== null || line.amountMinor > doneMinor) return false;
    doneMinor -= line.amountMinor;
    line.refundedAt = book.now;
    return true;
  });
}

/** Adds to the order's `lines`. Gives those of them that were stored and have to be marked as refunded. */
export function putBackOrderMoney(
  book: Book,
  drop: Drop,
  order: OrderClaim,
  lines: MovementRow[],
): MovementRow[] {
  const stored = new Set(lines);
  const about = { claimId: order.id, userId: order.userId };
  const add = (line: NewRefund): void =>
    void lines.push(book.addStatementLine(drop, { ...about, type: 'refund_due', ...line }));
  const has = (type: MovementRow['type'], reason: RefundReason | null): boolean =>
    lines.some((line) => line.type === type && line.reason === reason);
  if (order.paidAt !== null) {
    const paid = {
      amountMinor: order.chargedMinor ?? order.amountMinor,
      billedMinor: order.amountMinor,
      reference: order.reference,
    };
    if (!has('payment', null)) add({ ...paid, type: 'payment', reason: null });
    if (order.status === 'cancelled' && !has('refund_due', 'cancelled'))
      add({ ...paid, reason: 'cancelled' });
  }
  return putBackRefunds(book, order, lines, add, order.paidAt === null ? 'late' : 'duplicate').filter(
    (line) => stored.has(line),
  );
}

/** The sender's payment and refunds, the luckiest share, and the end of an envelope that had closed. */
export async function putBackEnvelope(
  book: Book,
  envelope: EnvelopeDrop,
  known: EnvelopeDrop,
  wasClosed: boolean,
): Promise<void> {
  const { terms, counts } = envelope;
  const lines = await movementsFor(book.trx, [{ dropId: envelope.id, claimId: null }]);
  const stored = new Set(lines);
  const about = { claimId: null, userId: envelope.senderId };
  const add = (line: NewRefund): void =>
    void lines.push(book.addStatementLine(envelope, { ...about, type: 'refund_due', ...line }));
  if (terms.paidWith && !lines.some(({ type }) => type === 'payment'))
    add({ ...terms.paidWith, billedMinor: terms.amountMinor, type: 'payment', reason: null });
  const done = putBackRefunds(book, known.counts, lines, add, terms.paidWith ? 'duplicate' : 'late');
  await markRefunded(
    book.trx,
    done.filter((line) => stored.has(line)),
  );
  Object.assign(counts, refundsIn(lines));

  const { luckiestMinor, luckiestPosition } = known.counts;
  if (luckiestMinor > counts.luckiestMinor) Object.assign(counts, { luckiestMinor, luckiestPosition });
  if (envelope.phase === 'closed' && !wasClosed && terms.payBy === null) finishEnvelope(book, envelope);
}
