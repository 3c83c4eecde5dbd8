import type { Page } from '../../core/api/fields.ts';
import type { Movement, Payment, RefundReason } from '../../core/api/orders.ts';
import type { Drop } from '../../core/drop.ts';
import { Refusal, refuse } from '../../core/refusal.ts';
import { listMovements, type MovementRow, type StatementFilter } from '../../db/movements.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';

/** What a payment is for: an order, or without a `claimId` an envelope. */
export type Bill = {
  claimId: string | null;
  userId: string;
  amountMinor: number;
  /** Why it can take no payment, if it cannot. */
  closed: RefundReason | undefined;
  /** Its lines on the statement so far. A new one is added to these. */
  movements: MovementRow[];
};

/**
 * Puts a payment on the statement exactly once, as a payment or as a refund due. A notice with the
 * reference and amount of an earlier one is that same payment, and gets the same answer.
 */
export function takePayment(
  book: Book,
  drop: Drop,
  bill: Bill,
  payment: Payment,
): 'paid' | 'repeat' | Refusal {
  const same = bill.movements.filter(
    ({ reference, amountMinor }) => reference === payment.reference && amountMinor === payment.amountMinor,
  );
  if (same.some(({ type }) => type === 'payment')) return 'repeat';

  const reason =
    same[0]?.reason ?? bill.closed ?? (payment.amountMinor === bill.amountMinor ? null : 'wrong_amount');
  if (same.length === 0) {
    const line = { ...payment, claimId: bill.claimId, userId: bill.userId, reason };
    bill.movements.push(
      reason
        ? book.addStatementLine(drop, { ...line, type: 'refund_due' }, 'payment.refund_due')
        : book.addStatementLine(drop, { ...line, type: 'payment' }),
    );
  }
  return reason ? refuse('refund_due', null, 'must_refund', { reason }) : 'paid';
}

export const readStatement = (
  engine: Engine,
  filter: StatementFilter,
  size?: number,
): Promise<Page<Movement>> => listMovements(engine.db, filter, size);
