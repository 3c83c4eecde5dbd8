import { hasWorkDue, type SaleDrop } from '../../core/drop.ts';
import { isDrawn, ordersAllowed } from '../../core/line.ts';
import { mayTransition } from '../../core/phases.ts';
import type { Refusal } from '../../core/refusal.ts';
import { firstInTurn } from '../../db/claims.ts';
import { forgetLostClaims } from '../../db/lost.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';
import { CLAIMS_PER_STEP, dismiss } from '../lines/line.ts';
import type { Precondition } from '../operators/edits.ts';
import { cancelOrder } from '../orders/orders.ts';
import { changeSale } from './sales.ts';

/** Dismisses and cancels up to `limit` claims of a sale that is called off. It leaves work due while there may be more. */
export async function windDown(book: Book, sale: SaleDrop, limit: number): Promise<void> {
  let room = limit;
  for (const status of ['waiting', 'entered'] as const)
    if (room > 0) room -= await dismiss(book, sale, status, 'ended', room);
  for (const status of sale.terms.calledOff?.cancelPaid
    ? (['unpaid', 'confirmed', 'paid'] as const)
    : (['unpaid'] as const)) {
    const orders = room > 0 ? await firstInTurn(book.trx, status, [{ dropId: sale.id, limit: room }]) : [];
    for (const order of orders) cancelOrder(book, sale, order);
    room -= orders.length;
  }
  book.markChanged(sale);
  sale.workDueAt = room === 0 ? book.now : null;
}

/** Ends a sale for good. Safe to repeat, and a later call may add `cancelPaid`. */
export function callOff(
  engine: Engine,
  operator: string,
  id: string,
  cancelPaid: boolean,
  precondition: Precondition,
): Promise<SaleDrop | Refusal> {
  return changeSale(engine, id, precondition, async (book, sale) => {
    const before = sale.terms.calledOff;
    await forgetLostClaims(book.trx, sale.id);
    if (before && (before.cancelPaid || !cancelPaid)) return sale;
    book.markChanged(sale);
    sale.terms.calledOff = { cancelPaid, wasDrawn: isDrawn(sale) };
    sale.endsAt = Math.min(sale.endsAt, book.now);
    if (mayTransition(sale, 'close')) book.transition(sale, 'close');
    book.addHistory({
      operator,
      action: 'call_off',
      subject: sale.id,
      fields: { cancelPaid: { from: null, to: cancelPaid } },
    });
    await windDown(book, sale, CLAIMS_PER_STEP);
    return sale;
  });
}

/** The next step of whatever these sales have due. Serving a line needs none here: every transaction ends with that. */
export async function doDueWork(book: Book, items: { dropId: string }[]): Promise<boolean[]> {
  const sales = ([...book.drops.values()] as SaleDrop[]).filter(hasWorkDue);
  for (const sale of sales) {
    if (sale.terms.calledOff) await windDown(book, sale, Math.ceil(CLAIMS_PER_STEP / sales.length));
    else book.markChanged(sale);
  }
  // A paced line is served a few times a second, and not with a transaction for each order.
  return items.map(() =>
    sales.some((sale) => sale.terms.calledOff || ordersAllowed(sale, book.now) > CLAIMS_PER_STEP),
  );
}
