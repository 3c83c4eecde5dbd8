import type { Payment } from '../core/api/orders.ts';
import type { Drop } from '../core/drop.ts';
import { Refusal } from '../core/refusal.ts';
import type { MovementRow } from '../db/movements.ts';
import type { Book } from './ledger/book.ts';

type Reason = NonNullable<MovementRow['reason']>;

const why: Record<Reason, string> = {
  late: 'it came too late',
  wrong_amount: 'the amount is wrong',
  duplicate: 'another payment came first',
  not_payable: 'nothing is owed',
  cancelled: 'the order was cancelled',
};

/** What a payment is for: an order, or with an empty `claimId` an envelope. */
export type Bill = {
  claimId: string;
  userId: string;
  amountMinor: number;
  /** Why it can take no payment, if it cannot. */
  closed: Reason | undefined;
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
        ? book.move(drop, { ...line, type: 'refund_due' }, 'payment.refund_due')
        : book.move(drop, { ...line, type: 'payment' }),
    );
  }
  return reason ? new Refusal('refund_due', `This payment must be refunded: ${why[reason]}.`) : 'paid';
}
