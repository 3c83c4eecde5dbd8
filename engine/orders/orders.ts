// What an order is, and how it moves on.
import type { Order } from '../../core/api/orders.ts';
import type { EntryClaim, OrderClaim, PlaceClaim, Ticket } from '../../core/claim.ts';
import { payWindowOf, type SaleDrop, withoutKind } from '../../core/drop.ts';
import { countTowardPace, hasDraw } from '../../core/line.ts';
import { iso, isoOrNull } from '../../core/time.ts';
import type { Book } from '../ledger/book.ts';
import type { ShopState } from '../ledger/shop.ts';
import { refundView } from '../payments/refunds.ts';

function sourceOf(sale: SaleDrop, { position, waited }: OrderClaim): Order['source'] {
  if (position === null) return 'buy';
  return waited || !hasDraw(sale) ? 'line' : 'draw';
}

/** As the shop sees it. A buyer's view is this without `metadata`. */
export function orderView(shop: ShopState, sale: SaleDrop, order: OrderClaim): Order {
  return {
    id: order.id,
    saleId: withoutKind(sale.id),
    userId: order.userId,
    quantity: order.quantity,
    amountMinor: order.amountMinor,
    currency: sale.terms.currency,
    status: order.status,
    source: sourceOf(sale, order),
    version: order.version,
    createdAt: iso(order.createdAt),
    sku: sale.terms.sku ?? undefined,
    payBy: isoOrNull(order.payBy) ?? undefined,
    checkoutUrl: order.status === 'unpaid' ? shop.checkoutFor('order', order.id) : undefined,
    paidAt: isoOrNull(order.paidAt) ?? undefined,
    reference: order.reference ?? undefined,
    chargedMinor: order.chargedMinor ?? undefined,
    refund: refundView(order),
    metadata: order.metadata === null ? undefined : JSON.parse(order.metadata),
  };
}

export const forBuyer = ({ metadata: _shopsOwn, ...order }: Order): Order => order;

/** Tells the shop that an order was made, or has come to a status. */
export function tellOfOrder(
  book: Book,
  sale: SaleDrop,
  order: OrderClaim,
  what: 'created' | 'paid' | 'cancelled' | 'expired',
): void {
  const { id, createdAt, paidAt } = order;
  const at = what === 'created' ? createdAt : what === 'paid' && Math.max(paidAt as number, createdAt);
  book.addEvent(sale, `order.${what}`, () => orderView(book.shop, sale, order), at ? { id, at } : undefined);
}

/** Makes an order with a fresh payment window. Someone whose turn has come brings their position and their claim. */
export function placeOrder(
  book: Book,
  sale: SaleDrop,
  { id, dropId, userId, name, quantity, vouched }: Ticket,
  turn?: { position: number; before: EntryClaim | PlaceClaim },
): OrderClaim {
  const { priceMinor } = sale.terms;
  const payWithinSeconds = payWindowOf(sale, book.shop.hasCheckout);
  const payBy = payWithinSeconds === null ? null : book.now + payWithinSeconds * 1000;
  const order = book.saveClaim<OrderClaim>(
    sale,
    {
      id,
      dropId,
      userId,
      name,
      quantity,
      status: payBy === null ? 'confirmed' : 'unpaid',
      amountMinor: priceMinor * quantity,
      payBy,
      extensions: 0,
      paidAt: null,
      reference: null,
      chargedMinor: null,
      metadata: null,
      refundDueMinor: 0,
      refundDoneMinor: 0,
      vouched,
      chances: turn?.before.chances,
      waited: turn?.before.status === 'waiting' || turn?.before.chances === 0,
      position: turn?.position ?? null,
      createdAt: book.now,
    },
    turn?.before,
  );
  if (payBy !== null) sale.payDueAt = Math.min(sale.payDueAt ?? Infinity, payBy);
  countTowardPace(sale, book.now);
  tellOfOrder(book, sale, order, 'created');
  return order;
}

/** Takes an order to its next status, and tells the shop. */
export function moveOrder(
  book: Book,
  sale: SaleDrop,
  before: OrderClaim,
  changes: Partial<OrderClaim> & { status: 'paid' | 'cancelled' | 'expired' },
): OrderClaim {
  const order = book.saveClaim<OrderClaim>(sale, { ...before, ...changes }, before);
  tellOfOrder(book, sale, order, changes.status);
  return order;
}

/** What was paid for it becomes a refund due. */
export function cancelOrder(book: Book, sale: SaleDrop, order: OrderClaim): OrderClaim {
  const { id: claimId, userId, reference, status } = order;
  const amountMinor = status === 'paid' ? (order.chargedMinor ?? order.amountMinor) : 0;
  const cancelled = moveOrder(book, sale, order, {
    status: 'cancelled',
    refundDueMinor: order.refundDueMinor + amountMinor,
  });
  if (status === 'paid') {
    book.addStatementLine(
      sale,
      { type: 'refund_due', claimId, userId, amountMinor, reference, reason: 'cancelled' },
      'payment.refund_due',
    );
  }
  return cancelled;
}
