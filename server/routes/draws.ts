import { z } from 'zod';
import { Entry } from '../../core/api/entries.ts';
import { Draw } from '../../core/api/sales.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { isDrawn } from '../../core/line.ts';
import { Refusal } from '../../core/refusal.ts';
import { proofOf, summaryOf } from '../../engine/draws/proof.ts';
import { ownEntry } from '../../engine/lines/entries.ts';
import { SharedReads } from '../../engine/shared-reads.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, ifFound } from './inputs.ts';

export function drawRoutes({ engine }: Parts): Route[] {
  // A draw never changes, and its list of entries is large.
  const draws = new SharedReads(4, 60_000);

  function replyFor(sale: SaleDrop, withEntries: boolean): Promise<Reply> | Reply | Refusal {
    if (withEntries && isDrawn(sale))
      return draws.get(sale.terms.seed, async () => Reply.shared(await proofOf(engine, sale)));
    const summary = summaryOf(sale);
    return summary instanceof Refusal ? summary : Reply.shared(summary);
  }

  return [
    route({
      method: 'get',
      path: '/api/sales/:id/draw',
      summary: 'The commitment of a raffle or a queue, and after its draw all that is needed to recompute it',
      access: 'public',
      params: ByDropId,
      query: z.object({
        entries: z
          .stringbool()
          .default(true)
          .describe('With false, the lists are left out. They take 24 bytes an entry'),
      }),
      returns: Draw,
      // A million entries take seconds to read, once for all who ask.
      slow: true,
      handle: ({ params, query }) =>
        ifFound(engine.catalog.find('sale', params.id), ({ drop }) => replyFor(drop, query.entries)),
    }),

    route({
      method: 'get',
      path: '/api/sales/:id/entry',
      summary: 'Your entry in a raffle or a queue, to find in its draw',
      access: { limit: 'read' },
      params: ByDropId,
      returns: Entry,
      handle: ({ params, who }) =>
        ifFound(engine.catalog.find('sale', params.id), ({ drop }) => ownEntry(engine, drop, who.userId)),
    }),
  ];
}
