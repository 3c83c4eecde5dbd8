import { type Order, OrderPayment, type OrderStatus } from '../../core/api/orders.ts';
import { Batcher } from '../../core/batcher.ts';
import { type Claim, isLive, isOrder, type OrderClaim } from '../../core/claim.ts';
import { byId, groupBy } from '../../core/collections.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { noSuch, Refusal, refuse } from '../../core/refusal.ts';
import { iso } from '../../core/time.ts';
import { claimsById } from '../../db/claims.ts';
import type { Db } from '../../db/connect.ts';
import { type MovementRow, movementsFor } from '../../db/movements.ts';
import type { Engine } from '../engine.ts';
import type { Gate } from '../gate/gate.ts';
import type { Book } from '../ledger/book.ts';
import { Lanes } from '../ledger/lanes.ts';
import { cancelOrder, forBuyer, orderView } from './orders.ts';
import { type Notice, pay, prepareRevivals } from './paying.ts';
import { noteRefusedNotice } from './refused-notices.ts';
import { noSuchOrder } from './search.ts';

const MAX_EXTENSION_SECONDS = 3600;
/** A shop that asks for the whole hour is not refused because its clock is ahead. */
const CLOCK_TOLERANCE_MS = 60_000;

export type OrderAction = { orderId: string } & (
  | { type: 'pay'; payment: OrderPayment }
  | { type: 'extend'; operator: string; until?: string }
  | { type: 'cancel'; operator: string; ifStatus?: OrderStatus }
  | { type: 'withdraw'; userId: string }
);

const wrongStatus = ({ status }: OrderClaim): Refusal => refuse('conflict', null, 'order_status', { status });

/** An operator may cancel any live order. A buyer may cancel one that is unpaid, which counts as an attempt. */
function cancel(book: Book, sale: SaleDrop, order: OrderClaim, operator?: string): OrderClaim | Refusal {
  const { status } = order;
  if (status === 'cancelled') return order;
  if (operator ? !isLive(order) : status !== 'unpaid') return wrongStatus(order);
  const fields = { status: { from: status, to: 'cancelled' } };
  if (operator) book.addHistory({ operator, action: 'cancel', subject: `order:${order.id}`, fields });
  else book.countLetGo(sale, order.userId, 1);
  return cancelOrder(book, sale, order);
}

/** Holds the order `until` then, or doubles its window. It does so once, and never shortens it. */
function extend(
  book: Book,
  sale: SaleDrop,
  order: OrderClaim,
  operator: string,
  until?: string,
): OrderClaim | Refusal {
  if (order.status !== 'unpaid') return wrongStatus(order);
  const from = order.payBy as number;
  const to = until ? Date.parse(until) : from + (from - order.createdAt);
  if (until && to > book.now + MAX_EXTENSION_SECONDS * 1000 + CLOCK_TOLERANCE_MS) {
    return refuse('invalid', 'until', 'too_far_ahead', { seconds: MAX_EXTENSION_SECONDS });
  }
  if (to <= from) return order;
  if (order.extensions > 0)
    return until ? refuse('conflict', null, 'extended_before', { payBy: iso(from) }) : order;
  book.addHistory({
    operator,
    action: 'extend',
    subject: `order:${order.id}`,
    fields: { payBy: { from: iso(from), to: iso(to) } },
  });
  return book.saveClaim<OrderClaim>(sale, { ...order, payBy: to, extensions: 1 }, order);
}

const claimsOf = (db: Db, actions: OrderAction[]): Promise<Claim[]> =>
  claimsById(
    db,
    actions.map(({ orderId }) => orderId),
  );

async function applyActions(gate: Gate, book: Book, actions: OrderAction[]): Promise<(Order | Refusal)[]> {
  const orders = byId((await claimsOf(book.trx, actions)).filter(isOrder));
  const subjects = [...orders.values()].map(({ id, dropId }) => ({ dropId, claimId: id }));
  const lines = groupBy(await movementsFor(book.trx, subjects), ({ claimId }) => claimId);
  function noticeOf(order: OrderClaim, payment: OrderPayment): Notice {
    if (!lines.has(order.id)) lines.set(order.id, []);
    return { order, payment, lines: lines.get(order.id) as MovementRow[] };
  }
  const notices = actions.flatMap((action) => {
    const order = orders.get(action.orderId);
    return order && book.drops.has(order.dropId) && action.type === 'pay'
      ? noticeOf(order, action.payment)
      : [];
  });
  const revive = await prepareRevivals(gate, book, notices);

  function apply(sale: SaleDrop, order: OrderClaim, action: OrderAction): [OrderClaim, Refusal?] {
    if (action.type === 'pay') return pay(book, sale, noticeOf(order, action.payment), revive);
    // One that is cancelled already is no surprise to whoever repeats the call.
    if (action.type === 'cancel' && ![action.ifStatus ?? order.status, 'cancelled'].includes(order.status))
      return [order, refuse('changed_meanwhile', null, 'order_status', { status: order.status })];
    const outcome =
      action.type === 'extend'
        ? extend(book, sale, order, action.operator, action.until)
        : cancel(book, sale, order, action.type === 'cancel' ? action.operator : undefined);
    return outcome instanceof Refusal ? [order, outcome] : [outcome];
  }

  return actions.map((action) => {
    const before = orders.get(action.orderId);
    const sale = before && (book.drops.get(before.dropId) as SaleDrop | undefined);
    if (!before || !sale || (action.type === 'withdraw' && action.userId !== before.userId))
      return noSuch('order');
    const [order, refusal] = apply(sale, before, action);
    orders.set(order.id, order);
    if (refusal) return refusal;
    const view = orderView(book.shop, sale, order);
    return action.type === 'withdraw' ? forBuyer(view) : view;
  });
}

/** Payments, cancellations and extensions, batched like claims. Each is safe to repeat. */
export function orderActions(engine: Engine): Batcher<OrderAction, Order | Refusal> {
  const lanes = new Lanes<OrderAction & { dropId: string }, Order | Refusal>(
    engine.ledger,
    'orders',
    (book, actions) => applyActions(engine.gate, book, actions),
  );
  return new Batcher(async (actions) => {
    // A claim never moves to another drop, so this read needs no lock.
    const claims = byId(await claimsOf(engine.db, actions));
    const located = actions.map((action) => {
      const claim = claims.get(action.orderId);
      return claim && { ...action, dropId: claim.dropId };
    });
    const unknownIds = actions.map(({ orderId }) => orderId).filter((id) => !claims.has(id));
    const outcomes = await lanes.runFound(located, () => noSuchOrder(engine, unknownIds));
    for (const [index, action] of located.entries())
      if (action?.type === 'pay') outcomes[index]?.catch(() => noteRefusedNotice(engine, action.dropId));
    return outcomes;
  });
}
