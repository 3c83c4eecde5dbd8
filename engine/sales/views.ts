import type { Page } from '../../core/api/fields.ts';
import type { AdminSale, LiveSale, Sale, TakeUp } from '../../core/api/sales.ts';
import {
  available,
  payWindowOf,
  reservesUnits,
  type SaleDrop,
  type Snapshot,
  stateOf,
  withKind,
  withoutKind,
  withoutQueue,
} from '../../core/drop.ts';
import { hasNumbersAhead, isDrawn } from '../../core/line.ts';
import { iso, isoOrNull } from '../../core/time.ts';
import { allDrops, type PublicSaleFilter, publicSales, type SaleFilter } from '../../db/drop-lists.ts';
import { countTakeUp } from '../../db/take-up.ts';
import type { Engine } from '../engine.ts';
import { withQueue } from '../ledger/queued.ts';
import type { ShopState } from '../ledger/shop.ts';
import { earlyAccessOf, saleTag } from './terms.ts';

export function saleView({ hasCheckout }: ShopState, snapshot: Snapshot<SaleDrop>, now: number): Sale {
  const { drop } = snapshot;
  const { terms } = drop;
  return {
    id: withoutKind(drop.id),
    title: terms.title,
    description: terms.description,
    imageUrl: terms.imageUrl,
    priceMinor: terms.priceMinor,
    listPriceMinor: terms.listPriceMinor,
    currency: terms.currency,
    stock: drop.stock,
    startsAt: iso(drop.startsAt),
    endsAt: iso(drop.endsAt),
    maxPerBuyer: terms.maxPerBuyer,
    payWithinSeconds: payWindowOf(drop, hasCheckout),
    groupId: drop.groupId && withoutKind(drop.groupId),
    option: terms.option,
    sku: terms.sku,
    position: terms.position,
    audience: terms.audience,
    earlyAccess: earlyAccessOf(drop),
    mode: terms.mode,
    rewardLosses: terms.rewardLosses,
    queueOpensAt: isoOrNull(terms.queueOpensAt),
    ordersPerSecond: terms.ordersPerSecond,
    waitlist: terms.waitlist,
    challenge: terms.challenge,
    maxAttempts: terms.maxAttempts,
    calledOff: terms.calledOff !== null,
    state: stateOf(snapshot, now),
    remaining: reservesUnits(drop) ? available(snapshot) : drop.remaining,
    unpaid: drop.counts.unpaidUnits,
    waiting: drop.counts.waiting,
    // Release 0.1.0 does not keep these two in step, which shows for a while after an upgrade.
    wanted: drop.counts.waiting && Math.max(drop.counts.wantedUnits, drop.counts.waiting),
    entered: isDrawn(drop) ? 0 : Math.max(drop.counts.entered, 0),
    serving: drop.counts.serving,
    drawn: isDrawn(drop) || hasNumbersAhead(drop) ? (terms.draw?.entries ?? drop.counts.positions) : null,
  };
}

function adminSaleView(shop: ShopState, snapshot: Snapshot<SaleDrop>, now: number): AdminSale {
  const { drop } = snapshot;
  return {
    ...saleView(shop, snapshot, now),
    payWithinByDefault: drop.terms.payWithinByDefault,
    etag: saleTag(drop),

    visibleAt: isoOrNull(drop.terms.visibleAt),
    admitPerSecond: drop.terms.admitPerSecond,
    rehearsal: drop.terms.rehearsal,
    paused: drop.paused,
    sold: drop.stock - drop.remaining,
    queued: snapshot.queuedUnits,
    paid: drop.counts.paidUnits,
    reminders: drop.counts.reminders,
  };
}

export const adminSale = async (engine: Engine, sale: SaleDrop): Promise<AdminSale> =>
  adminSaleView(engine.shop.state, await withQueue(engine.gate, sale), Date.now());

export async function liveSale(engine: Engine, sale: SaleDrop): Promise<LiveSale> {
  const [snapshot, traffic] = await Promise.all([withQueue(engine.gate, sale), engine.traffic.read(sale.id)]);
  const { requests = 0, admitted = 0, ...refused } = traffic;
  const now = Date.now();
  return {
    at: iso(now),
    sale: adminSaleView(engine.shop.state, snapshot, now),
    requests,
    admitted,
    refused,
    backlog: snapshot.queuedTickets,
  };
}

export async function listAdminSales(
  engine: Engine,
  filter: SaleFilter & { words?: string },
): Promise<Page<AdminSale>> {
  const { items, next } = await allDrops<SaleDrop>(engine.db, 'sale', filter);
  return { items: await Promise.all(items.map((sale) => adminSale(engine, sale))), next };
}

export async function listPublicSales(
  { db, shop }: Engine,
  { groupId, ...filter }: PublicSaleFilter,
): Promise<Page<Sale>> {
  const now = Date.now();
  const { items, next } = await publicSales(
    db,
    { ...filter, groupId: groupId && withKind('sale', groupId) },
    now,
  );
  return { items: items.map((sale) => saleView(shop.state, withoutQueue(sale), now)), next };
}

export const takeUpOf = ({ db }: Engine, sale: SaleDrop): Promise<TakeUp> => countTakeUp(db, sale.id);
