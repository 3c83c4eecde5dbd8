import { groupBy } from '../../core/collections.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { firstInTurn } from '../../db/claims.ts';
import type { Book } from '../ledger/book.ts';
import { graceAfter } from '../ledger/shop.ts';
import { moveOrder } from './orders.ts';

export const SALES_PER_TURN = 100;
/** Shared out among the sales that are due, so a flood in one does not hold up the others. */
const ORDERS_PER_TURN = 1500;

export type DueSale = { dropId: string; retriesDueBy: number; stuckForMs?: number };

const isDue = ({ payDueAt }: SaleDrop, until: number): boolean => payDueAt !== null && payDueAt <= until;

/** After an outage, of all or of this one sale, the shop's retries get their chance before any order is given away. */
function isSpared(book: Book, sale: SaleDrop, { stuckForMs, retriesDueBy }: DueSale): boolean {
  const until = Math.max(
    book.shop.graceUntil,
    retriesDueBy,
    stuckForMs === undefined ? 0 : book.now + graceAfter(stuckForMs),
  );
  if (until <= book.now) return false;
  book.markChanged(sale);
  sale.payDueAt = until;
  return true;
}

/** Expires some of each sale's overdue orders, and tells for each whether there may be more to do. */
export async function expireDue(book: Book, items: DueSale[]): Promise<boolean[]> {
  const { servedUntil } = book.shop;
  const sales = items.flatMap((item) => {
    const sale = book.drops.get(item.dropId) as SaleDrop | undefined;
    return sale && isDue(sale, servedUntil) && !isSpared(book, sale, item) ? sale : [];
  });
  if (sales.length === 0) return items.map(() => items.length === SALES_PER_TURN);
  const share = Math.ceil(ORDERS_PER_TURN / sales.length);
  // One order more than its share tells each sale's next deadline.
  const wanted = sales.map(({ id }) => ({ dropId: id, limit: share + 1 }));
  const unpaid = groupBy(await firstInTurn(book.trx, 'unpaid', wanted), ({ dropId }) => dropId);
  for (const sale of sales) {
    const orders = (unpaid.get(sale.id) ?? []).sort((a, b) => (a.payBy as number) - (b.payBy as number));
    const due = orders.slice(0, share).filter(({ payBy }) => (payBy as number) <= servedUntil);
    for (const order of due) {
      moveOrder(book, sale, order, { status: 'expired' });
      book.countLetGo(sale, order.userId, 1);
    }
    book.markChanged(sale);
    sale.payDueAt = orders[due.length]?.payBy ?? null;
  }
  const more = items.length === SALES_PER_TURN || sales.some((sale) => isDue(sale, servedUntil));
  return items.map(() => more);
}
