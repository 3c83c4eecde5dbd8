import type { Page } from '../../core/api/fields.ts';
import { Order } from '../../core/api/orders.ts';
import { isOrder, type OrderClaim } from '../../core/claim.ts';
import { byId, unique } from '../../core/collections.ts';
import { type SaleDrop, withKind } from '../../core/drop.ts';
import { noSuch, type Refusal } from '../../core/refusal.ts';
import { claimsById, listOrders, type OrderFilter } from '../../db/claims.ts';
import { readDrops } from '../../db/drops.ts';
import type { Engine } from '../engine.ts';
import { orderView } from './orders.ts';

export type OrderSearch = Omit<OrderFilter, 'dropId'> & { saleId?: string };

/** A rehearsal's orders show only to someone who asks for that very sale. */
async function viewsOf(engine: Engine, orders: OrderClaim[], rehearsals: boolean): Promise<Order[]> {
  const sales = byId((await readDrops(engine.db, unique(orders.map(({ dropId }) => dropId)))) as SaleDrop[]);
  return orders.flatMap((order) => {
    const sale = sales.get(order.dropId);
    return sale && (rehearsals || !sale.terms.rehearsal) ? orderView(engine.shop, sale, order) : [];
  });
}

/** With `userId`, anyone else's order is not there. */
export async function findOrder(engine: Engine, id: string, userId?: string): Promise<Order | Refusal> {
  const [order] = await viewsOf(engine, (await claimsById(engine.db, [id])).filter(isOrder), true);
  return order && (userId === undefined || order.userId === userId) ? order : noSuch('order');
}

export async function findOrders(
  engine: Engine,
  { saleId, ...filter }: OrderSearch,
  order: 'asc' | 'desc' = 'desc',
  size?: number,
): Promise<Page<Order>> {
  const { items, next } = await listOrders(
    engine.db,
    { ...filter, dropId: saleId && withKind('sale', saleId) },
    order,
    size,
  );
  return { items: await viewsOf(engine, items, saleId !== undefined), next };
}
