import { groupBy } from '../core/collections.ts';
import type { SaleDrop } from '../core/drop.ts';
import { firstInTurn } from '../db/claims.ts';
import { idsWithPaymentsDue } from '../db/drops.ts';
import type { Engine } from '../engine/engine.ts';
import { moveOrder } from '../engine/kinds/sale.ts';
import type { Book } from '../engine/ledger/book.ts';
import type { Loop } from './loop.ts';

const SALES_PER_TURN = 100;
/** Shared out among the sales that are due, so a flood in one does not hold up the others. */
const ORDERS_PER_TURN = 1500;

/** Whether any of these sales has more orders that are due. */
async function expire(book: Book): Promise<boolean> {
  const sales = ([...book.drops.values()] as SaleDrop[]).filter(
    ({ payDueAt }) => payDueAt !== null && payDueAt <= book.now,
  );
  if (sales.length === 0) return false;
  const share = Math.ceil(ORDERS_PER_TURN / sales.length);
  // One order more than its share tells each sale's next deadline.
  const wanted = sales.map(({ id }) => ({ dropId: id, limit: share + 1 }));
  const unpaid = groupBy(await firstInTurn(book.trx, 'unpaid', wanted), ({ dropId }) => dropId);
  for (const sale of sales) {
    const orders = (unpaid.get(sale.id) ?? []).sort((a, b) => (a.payBy as number) - (b.payBy as number));
    const due = orders.slice(0, share).filter(({ payBy }) => (payBy as number) <= book.now);
    for (const order of due) moveOrder(book, sale, order, { status: 'expired' });
    book.edit(sale).drop.payDueAt = orders[due.length]?.payBy ?? null;
  }
  return (
    sales.length === SALES_PER_TURN || sales.some(({ payDueAt }) => payDueAt !== null && payDueAt <= book.now)
  );
}

export const expireOrders = (engine: Engine): Loop => ({
  name: 'expire-orders',
  pauseMs: 200,
  async runOnce(): Promise<boolean> {
    const ids = await idsWithPaymentsDue(engine.db, Date.now(), SALES_PER_TURN);
    return ids.length > 0 && engine.ledger.change(ids, expire);
  },
});
