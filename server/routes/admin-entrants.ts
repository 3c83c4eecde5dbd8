import { z } from 'zod';
import { Block, BlockInput } from '../../core/api/audiences.ts';
import { AdminEntry, ENTRY_CURSOR, EntryOutcome } from '../../core/api/entries.ts';
import { pageOf, userId } from '../../core/api/fields.ts';
import { Blocks } from '../../engine/blocks/blocks.ts';
import { findDrop } from '../../engine/drops.ts';
import { findEntries } from '../../engine/lines/entries.ts';
import { forPeople, ROWS_PER_PAGE, sendCsv } from '../http/csv.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterNumber, ByDropId, cursor, exportZone, ifFound } from './inputs.ts';

const access = { area: 'orders' } as const;
const ByUserId = z.object({ userId });
const ENTRY_COLUMNS = [
  'rank',
  'userId',
  'name',
  'quantity',
  'chances',
  'outcome',
  'reason',
  'ticketId',
  'createdAt',
];

/** Screening buyers: who has entered a sale or waits for it, and who is blocked everywhere. */
export function adminEntrantRoutes({ engine, waitlist, fewExports }: Parts): Route[] {
  const blocks = new Blocks(engine);
  return [
    route({
      method: 'get',
      path: '/api/admin/sales/:id/entries',
      summary: "A sale's entrants and its line, with rank and outcome",
      access,
      params: ByDropId,
      query: z.object({
        status: EntryOutcome.optional(),
        userId: userId.optional(),
        after: cursor(ENTRY_CURSOR),
      }),
      returns: pageOf(AdminEntry),
      handle: ({ params, query }) =>
        ifFound(findDrop(engine, 'sale', params.id), (sale) => findEntries(engine, sale, query)),
    }),

    route({
      method: 'get',
      path: '/api/admin/sales/:id/entries.csv',
      summary: 'The same as a file',
      access,
      params: ByDropId,
      query: z.object({ status: EntryOutcome.optional(), userId: userId.optional(), timeZone: exportZone }),
      returns: 'text/csv',
      slow: true,
      use: [fewExports],
      handle: ({ params, query: { timeZone, ...filter }, response }) =>
        ifFound(findDrop(engine, 'sale', params.id), (sale) =>
          sendCsv(
            response,
            `${params.id}-entries.csv`,
            forPeople({ columns: ENTRY_COLUMNS }, timeZone),
            (after) => findEntries(engine, sale, { ...filter, after }, ROWS_PER_PAGE),
          ),
        ),
    }),

    route({
      method: 'delete',
      path: '/api/admin/sales/:id/entries/:userId',
      summary: "Remove a buyer's entry or place in line. Unless they are blocked, they may enter again",
      access,
      params: ByDropId.extend({ userId }),
      statuses: [204],
      handle: ({ params, who }) =>
        ifFound(
          findDrop(engine, 'sale', params.id),
          async (sale) => (await waitlist.remove(sale, params.userId, who.name)) ?? new Reply(204),
        ),
    }),

    route({
      method: 'put',
      path: '/api/admin/blocks/:userId',
      summary:
        'Stop a buyer everywhere, and take away their entries, places in line and unpaid orders. Safe to repeat',
      access,
      params: ByUserId,
      body: BlockInput,
      returns: Block,
      handle: ({ params, who, body }) => blocks.block(who.name, params.userId, body),
    }),

    route({
      method: 'get',
      path: '/api/admin/blocks/:userId',
      summary: "A buyer's block",
      access,
      params: ByUserId,
      returns: Block,
      handle: ({ params }) => blocks.find(params.userId),
    }),

    route({
      method: 'delete',
      path: '/api/admin/blocks/:userId',
      summary: 'Lift a block. What it took away is not given back',
      access,
      params: ByUserId,
      statuses: [204],
      handle: ({ params, who }) => blocks.lift(who.name, params.userId).then(() => new Reply(204)),
    }),

    route({
      method: 'get',
      path: '/api/admin/blocks',
      summary: 'Blocked buyers, newest first',
      access,
      query: z.object({ userId: userId.optional(), after: afterNumber }),
      returns: pageOf(Block),
      handle: ({ query }) => blocks.list(query),
    }),
  ];
}
