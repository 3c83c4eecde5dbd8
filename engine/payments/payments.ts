import type { Page } from '../../core/api/fields.ts';
import type { Movement, Payment, RefundReason, StatementTotal } from '../../core/api/orders.ts';
import type { Drop } from '../../core/drop.ts';
import { type Refusal, refuse } from '../../core/refusal.ts';
import { listMovements, type MovementRow, type StatementFilter, sumMovements } from '../../db/movements.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';

/** A notice that comes later than this after the deadline counts only if the buyer paid in time. */
const LATE_NOTICE_MS = 3_600_000;

/** What a payment is for: an order, or without a `claimId` an envelope. */
export type Bill = {
  claimId: string | null;
  userId: string;
  amountMinor: number;
  /** Its lines on the statement so far. A new one is added to these. */
  lines: MovementRow[];
};

/** A shop's clock may be ahead, and no payment is refused for that. */
export const paidAtOf = ({ paidAt }: Payment, now: number): number =>
  Math.min(paidAt ? Date.parse(paidAt) : now, now);

/** Whether a payment may still count for something whose deadline has passed. */
export const isSoonEnough = (payment: Payment, payBy: number, now: number): boolean =>
  paidAtOf(payment, now) <= payBy || now - payBy < LATE_NOTICE_MS;

/** The line of an earlier notice with the same reference and amount, which is that same payment. */
export function earlierNotice({ lines }: Bill, payment: Payment): MovementRow | undefined {
  const { reference, amountMinor, chargedMinor = amountMinor } = payment;
  const notices = lines.filter(
    ({ type, reason }) => type === 'payment' || (type === 'refund_due' && reason !== 'cancelled'),
  );
  return (
    notices.find(
      (line) => line.reference === reference && (line.billedMinor ?? line.amountMinor) === amountMinor,
    ) ??
    // A refund that was put back after a restore has only its amount.
    notices.find((line) => line.reference === null && line.amountMinor === chargedMinor)
  );
}

/**
 * Puts a payment on the statement exactly once, as a payment or as a refund due. A repeated notice gets the same answer.
 * `closed` says why the bill can take no payment, if it cannot.
 */
export function takePayment(
  book: Book,
  drop: Drop,
  bill: Bill,
  payment: Payment,
  closed: RefundReason | undefined,
): 'paid' | 'repeat' | Refusal {
  const { reference, amountMinor: billedMinor, chargedMinor } = payment;
  const earlier = earlierNotice(bill, payment);
  if (earlier && chargedMinor !== undefined && chargedMinor !== earlier.amountMinor) {
    return refuse('conflict', 'chargedMinor', 'reported_before', {
      chargedMinor: earlier.amountMinor,
      currency: earlier.currency,
    });
  }
  const reason = earlier
    ? earlier.reason
    : (closed ?? (billedMinor === bill.amountMinor ? null : 'wrong_amount'));
  if (!earlier) {
    const line = {
      claimId: bill.claimId,
      userId: bill.userId,
      reference,
      reason,
      billedMinor,
      amountMinor: chargedMinor ?? billedMinor,
    };
    bill.lines.push(
      reason
        ? book.addStatementLine(drop, { ...line, type: 'refund_due' }, 'payment.refund_due')
        : book.addStatementLine(drop, { ...line, type: 'payment' }),
    );
  }
  if (reason) return refuse('refund_due', null, 'must_refund', { reason });
  return earlier ? 'repeat' : 'paid';
}

export const readStatement = (
  engine: Engine,
  filter: StatementFilter,
  size?: number,
): Promise<Page<Movement>> => listMovements(engine.db, filter, size);

export const sumStatement = (
  engine: Engine,
  filter: Omit<StatementFilter, 'status'>,
): Promise<Page<StatementTotal>> => sumMovements(engine.db, filter);
