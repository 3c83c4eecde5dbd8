import { z } from 'zod';
import { AdminCampaign, CampaignInput } from '../../core/api/campaigns.ts';
import { dropId, pageOf, userId } from '../../core/api/fields.ts';
import { Refusal } from '../../core/refusal.ts';
import { findCampaign, findCampaigns, saveCampaign } from '../../engine/campaigns/campaigns.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId } from './inputs.ts';

const access = { area: 'envelopes' } as const;

export function adminCampaignRoutes({ engine, members }: Parts): Route[] {
  const membership = (method: 'put' | 'delete', summary: string): Route =>
    route({
      method,
      path: '/api/admin/campaigns/:id/members/:userId',
      summary,
      access: { area: 'orders' },
      params: z.object({ id: dropId, userId }),
      statuses: [204],
      handle: async ({ params, who }) =>
        (await members.set(who.name, params.id, params.userId, method === 'put')) ?? new Reply(204),
    });

  return [
    route({
      method: 'put',
      path: '/api/admin/campaigns/:id',
      summary: 'Create or replace a campaign',
      access,
      params: ByDropId,
      body: CampaignInput,
      returns: AdminCampaign,
      statuses: [200, 201],
      async handle({ params: { id }, who, body }) {
        const outcome = await saveCampaign(engine, who.name, id, body);
        return outcome instanceof Refusal
          ? outcome
          : new Reply(outcome === 'created' ? 201 : 200, await findCampaign(engine, id));
      },
    }),

    route({
      method: 'get',
      path: '/api/admin/campaigns',
      summary: 'All campaigns, by id',
      access,
      query: z.object({ after: dropId.optional() }),
      returns: pageOf(AdminCampaign),
      handle: ({ query }) => findCampaigns(engine, query.after),
    }),

    route({
      method: 'get',
      path: '/api/admin/campaigns/:id',
      summary: 'A campaign with what it has committed',
      access,
      params: ByDropId,
      returns: AdminCampaign,
      handle: ({ params }) => findCampaign(engine, params.id),
    }),

    route({
      method: 'get',
      path: '/api/admin/campaigns/:id/members',
      summary: "A campaign's members, by id",
      access: { area: 'orders' },
      params: ByDropId,
      query: z.object({ after: userId.optional() }),
      returns: pageOf(z.object({ userId: z.string() })),
      handle: ({ params, query }) => members.list(params.id, query.after),
    }),

    membership('put', 'Enrol a user'),
    membership('delete', 'Remove a member. Their shares stand'),
  ];
}
