import { LIVE_SALE_FIELDS, type StreamEvents, termsTagOf } from '../core/api/stream.ts';
import { byId } from '../core/collections.ts';
import { admitsFrom, type Drop, withoutKind, withoutQueue } from '../core/drop.ts';
import { publicNews } from '../db/drop-lists.ts';
import { OVERLAP_MS } from '../db/drops.ts';
import type { Engine } from './engine.ts';
import { envelopeView } from './envelopes/views.ts';
import { withQueue } from './ledger/queued.ts';
import { saleView } from './sales/views.ts';

const MAX_DROPS = 200;

export type PublicEvent = {
  [Name in 'sale' | 'campaign']: { dropId: string; name: Name; data: StreamEvents[Name] };
}['sale' | 'campaign'];

async function eventOf({ gate, shop }: Engine, drop: Drop, now: number): Promise<PublicEvent> {
  if (drop.kind === 'envelope') {
    const data = { id: withoutKind(drop.groupId as string), envelope: envelopeView(withoutQueue(drop), now) };
    return { dropId: drop.id, name: 'campaign', data };
  }
  // As in a read of the sale, units that are queued for are gone.
  const snapshot = admitsFrom(drop) <= now ? await withQueue(gate, drop) : withoutQueue(drop);
  const sale = saleView(shop.state, snapshot, now);
  const live = Object.fromEntries(LIVE_SALE_FIELDS.map((name) => [name, sale[name]]));
  const data = { ...live, termsTag: termsTagOf(sale) };
  return { dropId: drop.id, name: 'sale', data: data as StreamEvents['sale'] };
}

/** The latest state of each listed drop that has changed, opened or ended from a little before `since` until `now`. */
export async function readPublicNews(engine: Engine, since: number, now: number): Promise<PublicEvent[]> {
  const drops = await publicNews(engine.db, since - OVERLAP_MS, now, MAX_DROPS);
  return Promise.all([...byId(drops).values()].map((drop) => eventOf(engine, drop, now)));
}
