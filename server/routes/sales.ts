import { z } from 'zod';
import { dropId, pageOf } from '../../core/api/fields.ts';
import { Sale, SaleState } from '../../core/api/sales.ts';
import { listPublicSales, saleView } from '../../engine/sales/views.ts';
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
      summary: 'The sales, earliest start first. Ended ones come latest first',
      access: 'public',
      query: z.object({ state: SaleState.optional(), groupId: dropId.optional(), after: afterDrop }),
      returns: pageOf(Sale),
      handle: ({ query: { state, groupId, after } }) =>
        reads.get(`sales ${state} ${groupId ?? ''} ${after}`, async () =>
          Reply.shared(await listPublicSales(engine, { state, groupId, after })),
        ),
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
