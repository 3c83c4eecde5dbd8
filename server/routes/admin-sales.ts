import { z } from 'zod';
import { pageOf, text } from '../../core/api/fields.ts';
import { PreloadOptions, PreloadReport } from '../../core/api/preload.ts';
import { Copy, RepeatInput } from '../../core/api/repeats.ts';
import {
  AdminSale,
  CallOff,
  LiveSale,
  SaleFields,
  SaleInput,
  SalePatch,
  SalePut,
  SaleState,
  TakeUp,
} from '../../core/api/sales.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { noSuch, Refusal, refuse } from '../../core/refusal.ts';
import { may } from '../../core/roles.ts';
import { findDrop } from '../../engine/drops.ts';
import { patched } from '../../engine/operators/edits.ts';
import { MAX_FILE_BYTES, preload } from '../../engine/preload/preload.ts';
import { callOff } from '../../engine/sales/call-off.ts';
import { repeatSales } from '../../engine/sales/repeat.ts';
import { deleteSale, type SaleEdit, saveSales, setPaused } from '../../engine/sales/sales.ts';
import { adminSale, listAdminSales, liveSale, takeUpOf } from '../../engine/sales/views.ts';
import { atMost } from '../http/middleware.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterDrop, ByDropId, ifFound, preconditionOf, Preconditions, withEtag } from './inputs.ts';

/** Each holds its file and all its rows in memory. */
const UPLOADS_AT_ONCE = 2;
/** A thousand ids and a thousand times. */
const MAX_REPEAT_BYTES = 2 ** 17;

const access = { area: 'sales' } as const;

export function adminSaleRoutes({ engine }: Parts): Route[] {
  const shown = (sale: Promise<SaleDrop | Refusal>, status?: number): Promise<Reply | Refusal> =>
    ifFound(sale, async (found) => withEtag(await adminSale(engine, found), status));

  async function save(operator: string, edit: SaleEdit): Promise<Reply | Refusal> {
    const [outcome] = await saveSales(engine, operator, [edit]);
    return outcome instanceof Refusal
      ? outcome
      : shown(findDrop(engine, 'sale', edit.id), outcome?.action === 'create' ? 201 : 200);
  }

  const pausing = (verb: 'pause' | 'resume', summary: string): Route =>
    route({
      method: 'post',
      path: `/api/admin/sales/:id/${verb}`,
      summary,
      access,
      params: ByDropId,
      headers: Preconditions,
      returns: AdminSale,
      handle: ({ params, who, request }) =>
        shown(setPaused(engine, who.name, params.id, verb === 'pause', preconditionOf(request))),
    });

  return [
    route({
      method: 'put',
      path: '/api/admin/sales/:id',
      summary: 'Create or replace a sale. What is sold stays sold',
      access,
      params: ByDropId,
      headers: Preconditions,
      body: SalePut,
      returns: AdminSale,
      statuses: [200, 201],
      handle: ({ params: { id }, who, body, request }) =>
        save(who.name, { id, precondition: preconditionOf(request), apply: () => body }),
    }),

    route({
      method: 'patch',
      path: '/api/admin/sales/:id',
      summary: 'Change some fields of a sale. The others keep their values',
      access,
      params: ByDropId,
      headers: Preconditions,
      body: SalePatch,
      returns: AdminSale,
      handle: ({ params: { id }, who, body, request }) =>
        save(who.name, {
          id,
          precondition: preconditionOf(request),
          apply: (stored) => (stored ? patched(SaleInput, SaleFields, stored, body) : noSuch('sale')),
        }),
    }),

    route({
      method: 'post',
      path: '/api/admin/sales/:id/call-off',
      summary:
        'End a sale for good: dismiss its line and entries, and cancel its unpaid orders. Safe to repeat',
      access,
      params: ByDropId,
      headers: Preconditions,
      body: CallOff,
      returns: AdminSale,
      async handle({ params, who, body: { cancelPaid }, request }) {
        // It makes refunds due, which is for those who may cancel an order.
        if (cancelPaid && !may(who.role, 'write', 'orders'))
          return refuse('forbidden', 'cancelPaid', 'role_may_not', { role: who.role });
        return shown(callOff(engine, who.name, params.id, cancelPaid, preconditionOf(request)));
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
      headers: Preconditions,
      handle: async ({ params, who, request }) =>
        (await deleteSale(engine, who.name, params.id, preconditionOf(request))) ?? new Reply(204),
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
      method: 'get',
      path: '/api/admin/sales/:id/take-up',
      summary: "How many of a sale's orders were paid for, and how many were let go",
      access,
      params: ByDropId,
      returns: TakeUp,
      handle: ({ params }) => ifFound(findDrop(engine, 'sale', params.id), (sale) => takeUpOf(engine, sale)),
    }),

    route({
      method: 'post',
      path: '/api/admin/repeats',
      summary: 'Copy sales to other times, all or none. Safe to repeat',
      access,
      body: RepeatInput,
      bodyBytes: MAX_REPEAT_BYTES,
      returns: z.object({ copies: z.array(Copy) }),
      slow: true,
      use: [atMost(UPLOADS_AT_ONCE)],
      handle: ({ who, body }) => repeatSales(engine, who.name, body),
    }),

    route({
      method: 'post',
      path: '/api/admin/preload',
      summary: 'Create or update sales from a CSV, xlsx or JSON file, whole or not at all',
      access,
      query: z.object({
        name: z.string().max(255).describe("The file's name, whose ending tells its format"),
        ...PreloadOptions.shape,
      }),
      uploadBytes: MAX_FILE_BYTES,
      returns: PreloadReport,
      slow: true,
      use: [atMost(UPLOADS_AT_ONCE)],
      handle: ({ who, query: { name, ...options }, request }) =>
        preload(engine, who.name, { name, bytes: request.body ?? Buffer.alloc(0) }, options),
    }),
  ];
}
