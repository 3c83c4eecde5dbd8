import { z } from 'zod';
import { Draw } from '../../core/api/sales.ts';
import type { SaleDrop } from '../../core/drop.ts';
import type { Refusal } from '../../core/refusal.ts';
import { entryOf, proofOf } from '../../engine/draws/proof.ts';
import { isDrawn } from '../../engine/draws/raffle.ts';
import { SharedReads } from '../../engine/shared-reads.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, ifFound } from './inputs.ts';

export function drawRoutes({ engine }: Parts): Route[] {
  // A draw never changes, and its list of entries is large.
  const draws = new SharedReads(4, 60_000);

  function replyFor(sale: SaleDrop): Promise<Reply | Refusal> {
    const build = (): Promise<Reply | Refusal> =>
      ifFound(proofOf(engine, sale), (proof) => Reply.shared(proof));
    return isDrawn(sale) ? draws.get(sale.terms.seed, build) : build();
  }

  return [
    route({
      method: 'get',
      path: '/api/sales/:id/draw',
      summary: "A raffle's commitment, and after the draw all that is needed to recompute it",
      access: 'public',
      params: ByDropId,
      returns: Draw,
      handle: ({ params }) => ifFound(engine.catalog.find('sale', params.id), ({ drop }) => replyFor(drop)),
    }),

    route({
      method: 'get',
      path: '/api/sales/:id/entry',
      summary: 'Your entry in a raffle, to find in its draw',
      access: { limit: 'read' },
      params: ByDropId,
      returns: z.object({ ticketId: z.string() }),
      handle: ({ params, who }) =>
        ifFound(engine.catalog.find('sale', params.id), ({ drop }) => entryOf(engine, drop, who.userId)),
    }),
  ];
}
