import { Order, Payment } from '../../core/api/orders.ts';
import { Batcher } from '../../core/batcher.ts';
import { isLive, isOrder, type OrderClaim } from '../../core/claim.ts';
import { byId, groupBy } from '../../core/collections.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { noSuch, Refusal, refuse } from '../../core/refusal.ts';
import { iso } from '../../core/time.ts';
import { claimsById } from '../../db/claims.ts';
import type { Db } from '../../db/connect.ts';
import { type MovementRow, movementsFor } from '../../db/movements.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';
import { Lanes } from '../ledger/lanes.ts';
import { takePayment } from '../payments/payments.ts';
import { moveOrder, orderView } from './orders.ts';

export type OrderAction = { orderId: string } & (
  | { type: 'pay'; payment: Payment }
  | { type: 'extend' | 'cancel'; operator: string }
  | { type: 'withdraw'; userId: string }
);

const wrongStatus = ({ status }: OrderClaim): Refusal => refuse('conflict', null, 'order_status', { status });

function pay(
  book: Book,
  sale: SaleDrop,
  order: OrderClaim,
  payment: Payment,
  movements: MovementRow[],
): OrderClaim | Refusal {
  const closed = order.paidAt !== null ? 'duplicate' : isLive(order) ? undefined : 'late';
  const bill = {
    claimId: order.id,
    userId: order.userId,
    amountMinor: order.amountMinor,
    closed,
    movements,
  } as const;
  const outcome = takePayment(book, sale, bill, payment);
  if (outcome instanceof Refusal) return outcome;
  return outcome === 'paid'
    ? moveOrder(book, sale, order, { status: 'paid', paidAt: book.now, reference: payment.reference })
    : order;
}

/** An operator may cancel any live order, and a buyer one that is unpaid. */
function cancel(book: Book, sale: SaleDrop, order: OrderClaim, operator?: string): OrderClaim | Refusal {
  const { status, id: claimId, userId, amountMinor, reference } = order;
  if (status === 'cancelled') return order;
  if (operator ? !isLive(order) : status !== 'unpaid') return wrongStatus(order);
  const cancelled = moveOrder(book, sale, order, { status: 'cancelled' });
  if (status === 'paid') {
    book.addStatementLine(
      sale,
      { type: 'refund_due', claimId, userId, amountMinor, reference, reason: 'cancelled' },
      'payment.refund_due',
    );
  }
  const fields = { status: { from: status, to: 'cancelled' } };
  if (operator) book.addHistory({ operator, action: 'cancel', subject: `order:${order.id}`, fields });
  return cancelled;
}

/** Doubles the payment window, once. */
function extend(book: Book, sale: SaleDrop, order: OrderClaim, operator: string): OrderClaim | Refusal {
  if (order.status !== 'unpaid') return wrongStatus(order);
  if (order.extensions > 0) return order;
  const from = order.payBy as number;
  const to = from + (from - order.createdAt);
  book.addHistory({
    operator,
    action: 'extend',
    subject: `order:${order.id}`,
    fields: { payBy: { from: iso(from), to: iso(to) } },
  });
  return book.saveClaim<OrderClaim>(sale, { ...order, payBy: to, extensions: 1 }, order);
}

async function ordersOf(db: Db, actions: OrderAction[]): Promise<Map<string, OrderClaim>> {
  const ids = actions.map(({ orderId }) => orderId);
  return byId((await claimsById(db, ids)).filter(isOrder));
}

async function applyActions(book: Book, actions: OrderAction[]): Promise<(Order | Refusal)[]> {
  const orders = await ordersOf(book.trx, actions);
  const subjects = [...orders.values()].map(({ id, dropId }) => ({ dropId, claimId: id }));
  const movements = groupBy(await movementsFor(book.trx, subjects), ({ claimId }) => claimId);

  return actions.map((action) => {
    let order = orders.get(action.orderId);
    const sale = order && (book.drops.get(order.dropId) as SaleDrop | undefined);
    if (!order || !sale || (action.type === 'withdraw' && action.userId !== order.userId))
      return noSuch('order');
    // The deadline counts, not whether the expiry loop has come by yet.
    if (order.status === 'unpaid' && (order.payBy as number) <= book.now) {
      orders.set(order.id, (order = moveOrder(book, sale, order, { status: 'expired' })));
    }

    let outcome: OrderClaim | Refusal;
    if (action.type === 'pay') {
      const lines = movements.get(order.id) ?? [];
      movements.set(order.id, lines);
      outcome = pay(book, sale, order, action.payment, lines);
    } else if (action.type === 'extend') {
      outcome = extend(book, sale, order, action.operator);
    } else {
      outcome = cancel(book, sale, order, action.type === 'cancel' ? action.operator : undefined);
    }
    if (outcome instanceof Refusal) return outcome;
    orders.set(outcome.id, outcome);
    return orderView(book.shop, sale, outcome);
  });
}

/** Payments, cancellations and extensions, batched like claims. Each is safe to repeat. */
export function orderActions(engine: Engine): Batcher<OrderAction, Order | Refusal> {
  const lanes = new Lanes<OrderAction & { dropId: string }, Order | Refusal>(engine.ledger, applyActions);
  return new Batcher(async (actions) => {
    // An order never moves to another sale, so this read needs no lock.
    const orders = await ordersOf(engine.db, actions);
    const known = actions.flatMap((action) => {
      const order = orders.get(action.orderId);
      return order ? { ...action, dropId: order.dropId } : [];
    });
    const outcomes = (await lanes.run(known)).values();
    return actions.map(({ orderId }) =>
      orders.has(orderId) ? (outcomes.next().value as Promise<Order | Refusal>) : noSuch('order'),
    );
  });
}
