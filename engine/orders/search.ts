import { DROP_ID, type Page } from '../../core/api/fields.ts';
import type { Order, SaleName } from '../../core/api/orders.ts';
import { isOrder, type OrderClaim } from '../../core/claim.ts';
import { byId, unique } from '../../core/collections.ts';
import { isVisible, type SaleDrop, withKind, withoutKind } from '../../core/drop.ts';
import { timeOfId } from '../../core/ids.ts';
import { noSuch, Refusal } from '../../core/refusal.ts';
import { iso } from '../../core/time.ts';
import { claimsById, listOrders, type OrderFilter } from '../../db/claims.ts';
import { allDrops } from '../../db/drop-lists.ts';
import { readable, readDropRows, readDrops } from '../../db/drops.ts';
import { findDrop } from '../drops.ts';
import type { Engine } from '../engine.ts';
import { forBuyer, orderView } from './orders.ts';

/** An id is made with its path, which is good for a minute. */
const NEW_ID_MS = 90_000;

export type OrderSearch = Omit<OrderFilter, 'dropId'> & { saleId?: string };

/** A rehearsal's orders show only to someone who asks for that very sale. */
async function viewsOf(engine: Engine, orders: OrderClaim[], rehearsals: boolean): Promise<Order[]> {
  const sales = byId(
    readable(await readDropRows(engine.db, unique(orders.map(({ dropId }) => dropId)))) as SaleDrop[],
  );
  return orders.flatMap((order) => {
    const sale = sales.get(order.dropId);
    return sale && (rehearsals || !sale.terms.rehearsal) ? orderView(engine.shop.state, sale, order) : [];
  });
}

export async function findOrder(engine: Engine, id: string): Promise<Order | Refusal> {
  const [claim] = await claimsById(engine.db, [id]);
  const [sale] = claim && isOrder(claim) ? await readDrops(engine.db, [claim.dropId]) : [];
  return sale
    ? orderView(engine.shop.state, sale as SaleDrop, claim as OrderClaim)
    : noSuchOrder(engine, claim ? [] : [id]);
}

/**
 * The ledger may have lost an order that is about to be put back, if there has just been an outage, or if one of the
 * ids that it knows nothing of is new. The shop must then ask again, and not give the payment up.
 */
export async function noSuchOrder({ shop }: Engine, unknownIds: string[]): Promise<Refusal> {
  const { isRecovering, now } = await shop.read();
  const isNew = (id: string): boolean => Math.abs(now - timeOfId(id)) < NEW_ID_MS;
  return isRecovering || unknownIds.some(isNew) ? new Refusal('unavailable') : noSuch('order');
}

/** Anyone else's order is not there. */
export async function findOwnOrder(engine: Engine, userId: string, id: string): Promise<Order | Refusal> {
  const order = await findOrder(engine, id);
  if (order instanceof Refusal) return order;
  return order.userId === userId ? forBuyer(order) : noSuch('order');
}

export async function findOwnOrders(engine: Engine, userId: string, after?: string): Promise<Page<Order>> {
  const { items, next } = await findOrders(engine, { userId, after });
  return { items: items.map(forBuyer), next };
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

const nameOf = ({ id, terms, startsAt }: SaleDrop): SaleName => ({
  id: withoutKind(id),
  title: terms.title,
  startsAt: iso(startsAt),
});

/** The visible sale of this very id, or else those that match and have claims: a role that sees orders learns of no other. */
export async function findSalesNamed(engine: Engine, words: string, after?: string): Promise<Page<SaleName>> {
  const exact = DROP_ID.test(words) && (await findDrop(engine, 'sale', words));
  if (exact && !(exact instanceof Refusal) && isVisible(exact, engine.shop.now()))
    return { items: [nameOf(exact)], next: null };
  const { items, next } = await allDrops<SaleDrop>(engine.db, 'sale', { words, after, isClaimed: true });
  return { items: items.map(nameOf), next };
}
