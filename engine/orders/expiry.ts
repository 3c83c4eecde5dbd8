import { groupBy } from '../../core/collections.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { firstInTurn } from '../../db/claims.ts';
import type { Book } from '../ledger/book.ts';
import { moveOrder } from './orders.ts';

export const SALES_PER_TURN = 100;
/** Shared out among the sales that are due, so a flood in one does not hold up the others. */
const ORDERS_PER_TURN = 1500;

const isDue = ({ payDueAt }: SaleDrop, now: number): boolean => payDueAt !== null && payDueAt <= now;

/** Expires some of each sale's overdue orders, and tells for each whether it has more. */
export async function expireDue(book: Book, items: { dropId: string }[]): Promise<boolean[]> {
  const sales = ([...book.drops.values()] as SaleDrop[]).filter((sale) => isDue(sale, book.now));
  if (sales.length === 0) return [];
  const share = Math.ceil(ORDERS_PER_TURN / sales.length);
  // One order more than its share tells each sale's next deadline.
  const wanted = sales.map(({ id }) => ({ dropId: id, limit: share + 1 }));
  const unpaid = groupBy(await firstInTurn(book.trx, 'unpaid', wanted), ({ dropId }) => dropId);
  for (const sale of sales) {
    const orders = (unpaid.get(sale.id) ?? []).sort((a, b) => (a.payBy as number) - (b.payBy as number));
    const due = orders.slice(0, share).filter(({ payBy }) => (payBy as number) <= book.now);
    for (const order of due) moveOrder(book, sale, order, { status: 'expired' });
    book.markChanged(sale);
    sale.payDueAt = orders[due.length]?.payBy ?? null;
  }
  return items.map(({ dropId }) => sales.some((sale) => sale.id === dropId && isDue(sale, book.now)));
}
