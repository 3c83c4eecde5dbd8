// An order's payment, also when the notice comes after the order has expired.
import type { OrderPayment } from '../../core/api/orders.ts';
import { holderKey, isLive, type OrderClaim } from '../../core/claim.ts';
import { groupBy } from '../../core/collections.ts';
import { type SaleDrop, withoutQueue } from '../../core/drop.ts';
import { Refusal, refuse } from '../../core/refusal.ts';
import { liveClaimsOf } from '../../db/claims.ts';
import type { MovementRow } from '../../db/movements.ts';
import { BuyerFacts } from '../admission/facts.ts';
import { decide } from '../admission/policy.ts';
import type { Gate } from '../gate/gate.ts';
import type { Book } from '../ledger/book.ts';
import { withholding } from '../ledger/queued.ts';
import { type Bill, earlierNotice, isSoonEnough, paidAtOf, takePayment } from '../payments/payments.ts';
import { refundsIn } from '../payments/refunds.ts';
import { cancelOrder, moveOrder } from './orders.ts';

export type Notice = { order: OrderClaim; payment: OrderPayment; lines: MovementRow[] };

const billOf = ({ order: { id, userId, amountMinor }, lines }: Notice): Bill => ({
  claimId: id,
  userId,
  amountMinor,
  lines,
});

/** Whether the order would come back for this notice, if the policy lets it. */
const mayRevive = (notice: Notice, now: number): boolean =>
  notice.order.status === 'expired' &&
  notice.payment.amountMinor === notice.order.amountMinor &&
  isSoonEnough(notice.payment, notice.order.payBy as number, now) &&
  !earlierNotice(billOf(notice), notice.payment);

/** Gives back an expired order's units if the policy allows it. Undefined while that cannot be known. */
type Revive = (sale: SaleDrop, order: OrderClaim) => boolean | undefined;

/** Reads what it takes to decide on the expired orders among these. It costs nothing if there are none. */
export async function prepareRevivals(gate: Gate, book: Book, notices: Notice[]): Promise<Revive> {
  const orders = notices.filter((notice) => mayRevive(notice, book.now)).map(({ order }) => order);
  if (orders.length === 0) return () => undefined;
  const saleOf = ({ dropId }: OrderClaim): SaleDrop => book.drops.get(dropId) as SaleDrop;
  const holders = new Set((await liveClaimsOf(book.trx, orders)).map(holderKey));
  const known = await BuyerFacts.read(
    book,
    orders.map((order) => ({ drop: saleOf(order), userId: order.userId })),
  );
  const asked = [...groupBy(orders, saleOf)].map(async ([sale, own]) => {
    const units = own.reduce((sum, { quantity }) => sum + quantity, 0);
    return [
      sale.id,
      sale.remaining === 0 ? withoutQueue(sale) : await withholding(gate, book, sale, units),
    ] as const;
  });
  const queues = new Map(await Promise.all(asked));
  // A unit that this very transaction frees is owed to whoever waits.
  const freeBefore = new Map(
    [...queues.keys()].map((id) => [id, (book.drops.get(id) as SaleDrop).remaining]),
  );

  return (sale, order) => {
    const { userId, quantity } = order;
    const queue = queues.get(sale.id);
    if (!queue) return undefined;
    const free = freeBefore.get(sale.id) as number;
    const queuedUnits = queue.queuedUnits + (sale.counts.waiting > 0 ? sale.remaining - free : 0);
    const facts = { ...known.about(sale, userId), holdsClaim: holders.has(holderKey(order)), queuedUnits };
    if (decide(sale, { userId, step: 'revive', quantity }, facts, book.now)) return false;
    freeBefore.set(sale.id, free - quantity);
    holders.add(holderKey(order));
    known.addHolding(sale, { userId, status: 'paid' });
    book.countLetGo(sale, userId, -1);
    return true;
  };
}

/** Gives the order as it is afterwards, and the refusal if the payment was not accepted. */
export function pay(book: Book, sale: SaleDrop, notice: Notice, revive: Revive): [OrderClaim, Refusal?] {
  const { payment, lines } = notice;
  // A large call-off takes several steps, and an order that it has not reached yet must not get in by being paid.
  const order =
    sale.terms.calledOff && notice.order.status === 'unpaid'
      ? cancelOrder(book, sale, notice.order)
      : notice.order;
  const isOpen = isLive(order) || (mayRevive(notice, book.now) && revive(sale, order));
  if (isOpen === undefined) return [order, refuse('unavailable', null, 'queue_unknown')];

  const linesBefore = lines.length;
  const outcome = takePayment(
    book,
    sale,
    billOf(notice),
    payment,
    order.paidAt !== null ? 'duplicate' : isOpen ? undefined : 'late',
  );
  const metadata = payment.metadata ? JSON.stringify(payment.metadata) : null;
  const save = (changes: Partial<OrderClaim>): OrderClaim =>
    book.saveClaim<OrderClaim>(sale, { ...order, ...changes }, order);
  if (outcome instanceof Refusal) {
    const added = refundsIn(lines.slice(linesBefore)).refundDueMinor;
    return [added > 0 ? save({ refundDueMinor: order.refundDueMinor + added }) : order, outcome];
  }
  // A repeat may bring what the first notice did not have yet, such as the address.
  if (outcome === 'repeat')
    return [metadata !== null && metadata !== order.metadata ? save({ metadata }) : order];
  const { reference, chargedMinor = null } = payment;
  return [
    moveOrder(book, sale, order, {
      status: 'paid',
      paidAt: paidAtOf(payment, book.now),
      reference,
      chargedMinor,
      metadata,
    }),
  ];
}
