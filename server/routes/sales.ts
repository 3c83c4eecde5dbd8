import { z } from 'zod';
import { dropId, pageOf } from '../../core/api/fields.ts';
import { Sale, SaleState } from '../../core/api/sales.ts';
import { type Snapshot, stateOf, withKind, withoutQueue } from '../../core/drop.ts';
import { saleView } from '../../core/views.ts';
import { publicSales } from '../../db/drop-lists.ts';
import { Reply } from '../http/reply.ts';
import { type Route, route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterDrop, ByDropId, withDrop } from './inputs.ts';

export function saleRoutes({ engine, reads }: Parts): Route[] {
  const replies = new WeakMap<Snapshot, { state: SaleState; reply: Reply }>();
  return [
    route({
      method: 'get',
      path: '/api/sales/:id',
      summary: 'A sale',
      access: 'public',
      params: ByDropId,
      returns: Sale,
      handle: ({ params }) =>
        withDrop(engine, 'sale', params.id, (snapshot, now) => {
          const state = stateOf(snapshot, now);
          const known = replies.get(snapshot);
          if (known?.state === state) return known.reply;
          const reply = Reply.shared(saleView(snapshot, now));
          replies.set(snapshot, { state, reply });
          return reply;
        }),
    }),

    route({
      method: 'get',
      path: '/api/sales',
      summary: 'The sales, earliest start first. Ended ones come latest first',
      access: 'public',
      query: z.object({ state: SaleState.optional(), groupId: dropId.optional(), after: afterDrop }),
      returns: pageOf(Sale),
      handle: ({ query: { state, groupId, after } }) =>
        reads.get(`sales ${state} ${groupId ?? ''} ${after}`, async () => {
          const now = Date.now();
          const filter = { state, after, groupId: groupId && withKind('sale', groupId) };
          const { items, next } = await publicSales(engine.db, filter, now);
          return Reply.shared({ items: items.map((sale) => saleView(withoutQueue(sale), now)), next });
        }),
    }),
  ];
}
