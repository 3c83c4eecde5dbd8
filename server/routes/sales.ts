import { z } from 'zod';
import { dropId, instant, pageOf, text } from '../../core/api/fields.ts';
import { Sale, SaleState } from '../../core/api/sales.ts';
import { Slots } from '../../core/api/site.ts';
import { listPublicSales, saleView } from '../../engine/sales/views.ts';
import { listSlots } from '../../engine/storefront/slots.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterDrop, ByDropId, ifFound, whileUnchanged } from './inputs.ts';

export function saleRoutes({ engine, admission }: Parts): Route[] {
  const { catalog, reads } = engine;
  return [
    route({
      method: 'get',
      path: '/api/sales/:id',
      summary: 'A sale',
      access: 'public',
      params: ByDropId,
      returns: Sale,
      handle: ({ params }) =>
        ifFound(catalog.find('sale', params.id), (snapshot) => {
          const now = Date.now();
          return whileUnchanged(
            Reply.shared(saleView(engine.shop.state, snapshot, now)),
            catalog,
            snapshot,
            now,
          );
        }),
    }),

    route({
      method: 'get',
      path: '/api/sales',
      summary: 'The sales, earliest start first and then by position. With state=ended, latest first',
      access: 'public',
      query: z.object({
        state: SaleState.optional(),
        groupId: dropId.optional(),
        sku: text(1, 128).optional(),
        from: instant.optional().describe('Those that start then or later'),
        to: instant.optional().describe('Those that start then or earlier'),
        after: afterDrop,
      }),
      returns: pageOf(Sale),
      handle: ({ query }) =>
        reads.get(`sales ${JSON.stringify(query)}`, async () =>
          Reply.shared(await listPublicSales(engine, query)),
        ),
    }),

    route({
      method: 'get',
      path: '/api/slots',
      summary: 'The start times of the sales that are on, to come, or ended within a day',
      access: 'public',
      returns: Slots,
      handle: () => reads.get('slots', async () => Reply.shared(await listSlots(engine))),
    }),

    route({
      method: 'get',
      path: '/api/sales/:id/challenge',
      summary: 'An ALTCHA challenge for you and this sale, good for ten minutes and one use',
      access: { limit: 'challenge' },
      params: ByDropId,
      returns: z.object({ parameters: z.object({ algorithm: z.string() }).loose(), signature: z.string() }),
      handle: ({ params, who }) =>
        ifFound(catalog.find('sale', params.id), ({ drop }) =>
          ifFound(admission.challenges.issue(drop, who.userId), (challenge) => new Reply(200, challenge)),
        ),
    }),
  ];
}
