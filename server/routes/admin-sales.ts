import { z } from 'zod';
import { pageOf, text } from '../../core/api/fields.ts';
import { PreloadReport } from '../../core/api/preload.ts';
import { AdminSale, LiveSale, SaleInput, SaleState } from '../../core/api/sales.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { findDrop } from '../../engine/drops.ts';
import { MAX_FILE_BYTES, preload } from '../../engine/preload/preload.ts';
import { deleteSale, saveSales, setPaused } from '../../engine/sales/sales.ts';
import { adminSale, listAdminSales, liveSale } from '../../engine/sales/views.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterDrop, ByDropId, ifFound } from './inputs.ts';

/** New stock goes to those who wait in one transaction, which takes seconds for a line longer than this. */
const LONG_LINE = 5000;

const access = { area: 'sales' } as const;

export function adminSaleRoutes({ engine }: Parts): Route[] {
  const shown = (sale: Promise<SaleDrop | Refusal>): Promise<AdminSale | Refusal> =>
    ifFound(sale, (found) => adminSale(engine, found));

  const pausing = (verb: 'pause' | 'resume', summary: string): Route =>
    route({
      method: 'post',
      path: `/api/admin/sales/:id/${verb}`,
      summary,
      access,
      params: ByDropId,
      returns: AdminSale,
      handle: ({ params, who }) => shown(setPaused(engine, who.name, params.id, verb === 'pause')),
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
        const sale = await shown(findDrop(engine, 'sale', id));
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
      handle: ({ query }) => listAdminSales(engine, query),
    }),

    route({
      method: 'get',
      path: '/api/admin/sales/:id',
      summary: 'A sale with its counts',
      access,
      params: ByDropId,
      returns: AdminSale,
      handle: ({ params }) => shown(findDrop(engine, 'sale', params.id)),
    }),

    route({
      method: 'delete',
      path: '/api/admin/sales/:id',
      summary: 'Delete a sale that has no claims',
      access,
      params: ByDropId,
      statuses: [204],
      handle: async ({ params, who }) => (await deleteSale(engine, who.name, params.id)) ?? new Reply(204),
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
      handle: ({ params }) => ifFound(findDrop(engine, 'sale', params.id), (sale) => liveSale(engine, sale)),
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
        preload(engine, who.name, { name, bytes: request.body ?? Buffer.alloc(0) }, options),
    }),
  ];
}
