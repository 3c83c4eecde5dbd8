import { LIVE_SALE_FIELDS, type StreamEvents } from '../core/api/stream.ts';
import { type Drop, withoutKind, withoutQueue } from '../core/drop.ts';
import { publicNews } from '../db/drop-lists.ts';
import { OVERLAP_MS } from '../db/drops.ts';
import type { Engine } from './engine.ts';
import { envelopeView } from './envelopes/views.ts';
import type { ShopState } from './ledger/shop.ts';
import { saleView } from './sales/views.ts';

const MAX_DROPS = 200;

export type PublicEvent = {
  [Name in keyof StreamEvents]: { dropId: string; name: Name; data: StreamEvents[Name] };
}[keyof StreamEvents];

function eventOf(shop: ShopState, drop: Drop, now: number): PublicEvent {
  if (drop.kind === 'envelope') {
    const data = { id: withoutKind(drop.groupId as string), envelope: envelopeView(withoutQueue(drop), now) };
    return { dropId: drop.id, name: 'campaign', data };
  }
  const sale = saleView(shop, withoutQueue(drop), now);
  const data = Object.fromEntries(LIVE_SALE_FIELDS.map((name) => [name, sale[name]]));
  return { dropId: drop.id, name: 'sale', data: data as StreamEvents['sale'] };
}

/** The latest state of each listed drop that has changed, opened or ended from a little before `since` until `now`. */
export const readPublicNews = async (
  { db, shop }: Engine,
  since: number,
  now: number,
): Promise<PublicEvent[]> =>
  (await publicNews(db, since - OVERLAP_MS, now, MAX_DROPS)).map((drop) => eventOf(shop.state, drop, now));
