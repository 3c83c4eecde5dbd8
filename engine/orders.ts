import type { Page } from '../core/api/fields.ts';
import type { Order, Payment } from '../core/api/orders.ts';
import { Batcher } from '../core/batcher.ts';
import { type Claim, isLive, isOrder } from '../core/claim.ts';
import { byId, groupBy, unique } from '../core/collections.ts';
import type { SaleDrop } from '../core/drop.ts';
import { noSuch, Refusal } from '../core/refusal.ts';
import { iso, orderView } from '../core/views.ts';
import { claimsById, listOrders, type OrderFilter } from '../db/claims.ts';
import type { Db } from '../db/connect.ts';
import { readDrops } from '../db/drops.ts';
import { type MovementRow, movementsFor } from '../db/movements.ts';
import type { Engine } from './engine.ts';
import { moveOrder } from './kinds/sale.ts';
import type { Book } from './ledger/book.ts';
import { takePayment } from './payments.ts';

export type OrderAction = { orderId: string } & (
  | { type: 'pay'; payment: Payment }
  | { type: 'extend' | 'cancel'; operator: string }
  | { type: 'withdraw'; userId: string }
);

function pay(
  book: Book,
  sale: SaleDrop,
  order: Claim,
  payment: Payment,
  movements: MovementRow[],
): Refusal | undefined {
  const closed = order.paidAt !== null ? 'duplicate' : isLive(order) ? undefined : 'late';
  const bill = {
    claimId: order.id,
    userId: order.userId,
    amountMinor: order.amountMinor,
    closed,
    movements,
  } as const;
  const outcome = takePayment(book, sale, bill, payment);
  if (outcome === 'paid')
    moveOrder(book, sale, order, { status: 'paid', paidAt: book.now, reference: payment.reference });
  return outcome instanceof Refusal ? outcome : undefined;
}

/** An operator may cancel any live order, and a buyer one that is unpaid. */
function cancel(book: Book, sale: SaleDrop, order: Claim, operator?: string): Refusal | undefined {
  const { status, id: claimId, userId, amountMinor, reference } = order;
  if (status === 'cancelled') return undefined;
  if (operator ? !isLive(order) : status !== 'unpaid')
    return new Refusal('conflict', `The order is ${status}.`);
  moveOrder(book, sale, order, { status: 'cancelled' });
  if (status === 'paid') {
    book.move(
      sale,
      { type: 'refund_due', claimId, userId, amountMinor, reference, reason: 'cancelled' },
      'payment.refund_due',
    );
  }
  const fields = { status: { from: status, to: 'cancelled' } };
  if (operator) book.record({ operator, action: 'cancel', subject: `order:${order.id}`, fields });
  return undefined;
}

/** Doubles the payment window, once. */
function extend(book: Book, sale: SaleDrop, order: Claim, operator: string): Refusal | undefined {
  if (order.status !== 'unpaid') return new Refusal('conflict', `The order is ${order.status}.`);
  if (order.extensions > 0) return undefined;
  const from = order.payBy as number;
  const to = from + (from - order.createdAt);
  book.put(sale, order, { payBy: to, extensions: 1 });
  book.record({
    operator,
    action: 'extend',
    subject: `order:${order.id}`,
    fields: { payBy: { from: iso(from), to: iso(to) } },
  });
  return undefined;
}

async function ordersOf(db: Db, actions: OrderAction[]): Promise<Claim[]> {
  const ids = actions.map(({ orderId }) => orderId);
  return (await claimsById(db, ids)).filter(isOrder);
}

async function applyActions(book: Book, actions: OrderAction[]): Promise<(Order | Refusal)[]> {
  const orders = byId(await ordersOf(book.trx, actions));
  const subjects = [...orders.values()].map(({ id, dropId }) => ({ dropId, claimId: id }));
  const movements = groupBy(await movementsFor(book.trx, subjects), ({ claimId }) => claimId);

  return actions.map((action) => {
    const order = orders.get(action.orderId);
    const sale = order && (book.drops.get(order.dropId) as SaleDrop | undefined);
    if (!sale || (action.type === 'withdraw' && action.userId !== order.userId)) return noSuch('order');
    // The deadline counts, not whether the expiry loop has come by yet.
    if (order.status === 'unpaid' && (order.payBy as number) <= book.now)
      moveOrder(book, sale, order, { status: 'expired' });

    let refusal: Refusal | undefined;
    if (action.type === 'pay') {
      const lines = movements.get(order.id) ?? [];
      movements.set(order.id, lines);
      refusal = pay(book, sale, order, action.payment, lines);
    } else if (action.type === 'extend') {
      refusal = extend(book, sale, order, action.operator);
    } else {
      refusal = cancel(book, sale, order, action.type === 'cancel' ? action.operator : undefined);
    }
    return refusal ?? orderView(sale, order, book.checkoutUrl);
  });
}

/** Payments, cancellations and extensions, batched like claims. Each is safe to repeat. */
export function orderActions(engine: Engine): Batcher<OrderAction, Order | Refusal> {
  return new Batcher(async (actions) => {
    // An order never moves to another sale, so this read needs no lock.
    const saleIds = (await ordersOf(engine.db, actions)).map(({ dropId }) => dropId);
    return engine.ledger.change(saleIds, (book) => applyActions(book, actions));
  });
}

/** A rehearsal's orders show only to someone who asks for that very sale. */
async function viewsOf(engine: Engine, claims: Claim[], rehearsals: boolean): Promise<Order[]> {
  const sales = byId((await readDrops(engine.db, unique(claims.map(({ dropId }) => dropId)))) as SaleDrop[]);
  return claims.flatMap((claim) => {
    const sale = sales.get(claim.dropId);
    const shown = sale && (rehearsals || !sale.terms.rehearsal);
    return shown ? orderView(sale, claim, engine.settings.SECKILL_CHECKOUT_URL) : [];
  });
}

export async function findOrder(engine: Engine, id: string): Promise<Order | undefined> {
  return (await viewsOf(engine, (await claimsById(engine.db, [id])).filter(isOrder), true))[0];
}

export async function findOrders(
  engine: Engine,
  filter: OrderFilter,
  order: 'asc' | 'desc' = 'desc',
  size?: number,
): Promise<Page<Order>> {
  const { items, next } = await listOrders(engine.db, filter, order, size);
  return { items: await viewsOf(engine, items, filter.dropId !== undefined), next };
}
