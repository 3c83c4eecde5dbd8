import { z } from 'zod';
import { pageOf, text } from '../../core/api/fields.ts';
import { PreloadReport } from '../../core/api/preload.ts';
import { AdminSale, LiveSale, SaleInput, SaleState } from '../../core/api/sales.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { adminSaleView, iso } from '../../core/views.ts';
import { allDrops } from '../../db/drop-lists.ts';
import { findDrop, withQueue } from '../../engine/drops.ts';
import { MAX_FILE_BYTES, preload } from '../../engine/preload/preload.ts';
import { deleteSale, saveSales, setPaused } from '../../engine/sales.ts';
import { Reply } from '../http/reply.ts';
import { type Route, route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterDrop, ByDropId } from './inputs.ts';

/** New stock goes to those who wait in one transaction, which takes seconds for a line longer than this. */
const LONG_LINE = 5000;

const access = { area: 'sales' } as const;

export function adminSaleRoutes({ engine, reads }: Parts): Route[] {
  const view = async (sale: SaleDrop): Promise<AdminSale> =>
    adminSaleView(await withQueue(engine, sale), Date.now());
  const shown = async (sale: SaleDrop | Refusal): Promise<AdminSale | Refusal> =>
    sale instanceof Refusal ? sale : view(sale);

  const pausing = (verb: 'pause' | 'resume', summary: string): Route =>
    route({
      method: 'post',
      path: `/api/admin/sales/:id/${verb}`,
      summary,
      access,
      params: ByDropId,
      returns: AdminSale,
      handle: ({ params, who }) =>
        setPaused(engine, who.name, params.id, verb === 'pause')
          .finally(() => reads.clear())
          .then(shown),
    });

  return [
    route({
      method: 'put',
      path: '/api/admin/sales/:id',
      summary: 'Create or replace a sale. What is sold stays sold',
      access,
      params: ByDropId,
      body: SaleInput,
      returns: AdminSale,
      statuses: [200, 201],
      async handle({ params: { id }, who, body, takeLonger }) {
        const stored = await findDrop(engine, 'sale', id);
        if (!(stored instanceof Refusal) && stored.counts.waiting > LONG_LINE) takeLonger();
        const [outcome] = await saveSales(engine, who.name, [{ id, apply: () => body }]);
        if (outcome instanceof Refusal) return outcome;
        reads.clear();
        const sale = await shown(await findDrop(engine, 'sale', id));
        return sale instanceof Refusal ? sale : new Reply(outcome?.action === 'create' ? 201 : 200, sale);
      },
    }),

    route({
      method: 'get',
      path: '/api/admin/sales',
      summary: 'All sales, latest start first',
      access,
      query: z.object({
        words: text(1, 200).optional().describe('Part of the id, title, SKU or group, in any case'),
        state: SaleState.optional().describe('A sale counts as open here until its last ticket is settled'),
        after: afterDrop,
      }),
      returns: pageOf(AdminSale),
      async handle({ query }) {
        const { items, next } = await allDrops<SaleDrop>(engine.db, 'sale', query);
        return { items: await Promise.all(items.map(view)), next };
      },
    }),

    route({
      method: 'get',
      path: '/api/admin/sales/:id',
      summary: 'A sale with its counts',
      access,
      params: ByDropId,
      returns: AdminSale,
      handle: ({ params }) => findDrop(engine, 'sale', params.id).then(shown),
    }),

    route({
      method: 'delete',
      path: '/api/admin/sales/:id',
      summary: 'Delete a sale that has no claims',
      access,
      params: ByDropId,
      statuses: [204],
      async handle({ params, who }) {
        const refusal = await deleteSale(engine, who.name, params.id);
        reads.clear();
        return refusal ?? new Reply(204, undefined);
      },
    }),

    pausing('pause', 'Stop admitting buyers. Tickets in the queue are still settled'),
    pausing('resume', 'Admit buyers again'),

    route({
      method: 'get',
      path: '/api/admin/sales/:id/live',
      summary: "A sale's running totals over all servers",
      access,
      params: ByDropId,
      returns: LiveSale,
      async handle({ params }) {
        const sale = await findDrop(engine, 'sale', params.id);
        if (sale instanceof Refusal) return sale;
        const [snapshot, traffic] = await Promise.all([
          withQueue(engine, sale),
          engine.traffic.read(sale.id),
        ]);
        const { requests = 0, admitted = 0, ...refused } = traffic;
        const now = Date.now();
        return {
          at: iso(now),
          sale: adminSaleView(snapshot, now),
          requests,
          admitted,
          refused,
          backlog: snapshot.queuedTickets,
        };
      },
    }),

    route({
      method: 'post',
      path: '/api/admin/preload',
      summary: 'Create or update sales from a CSV, xlsx or JSON file, whole or not at all',
      access,
      query: z.object({
        name: z.string().max(255).describe("The file's name, whose ending tells its format"),
        dryRun: z.stringbool().default(false),
        timeZone: z.string().max(64).optional(),
        encoding: z.string().max(64).optional(),
      }),
      uploadBytes: MAX_FILE_BYTES,
      returns: PreloadReport,
      slow: true,
      handle: ({ who, query: { name, ...options }, request }) =>
        preload(engine, who.name, { name, bytes: request.body ?? Buffer.alloc(0) }, options).finally(() =>
          reads.clear(),
        ),
    }),
  ];
}
