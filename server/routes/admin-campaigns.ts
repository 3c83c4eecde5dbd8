import { z } from 'zod';
import { AdminCampaign, CampaignInput } from '../../core/api/campaigns.ts';
import { dropId, pageOf, userId } from '../../core/api/fields.ts';
import { withoutKind } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { listCampaigns, listMembers } from '../../db/groups.ts';
import { campaignViews, findCampaign, groupIdOf, saveCampaign, setMember } from '../../engine/campaigns.ts';
import { Reply } from '../http/reply.ts';
import { type Route, route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId } from './inputs.ts';

const access = { area: 'envelopes' } as const;

export function adminCampaignRoutes({ engine, reads }: Parts): Route[] {
  const membership = (method: 'put' | 'delete', summary: string): Route =>
    route({
      method,
      path: '/api/admin/campaigns/:id/members/:userId',
      summary,
      access: { area: 'orders' },
      params: z.object({ id: dropId, userId }),
      statuses: [204],
      handle: async ({ params, who }) =>
        (await setMember(engine, who.name, params.id, params.userId, method === 'put')) ??
        new Reply(204, undefined),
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
        reads.clear();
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
      async handle({ query: { after } }) {
        const { items, next } = await listCampaigns(engine.db, after && groupIdOf(after));
        return { items: await campaignViews(engine.db, items), next: next && withoutKind(next) };
      },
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
      async handle({ params, query }) {
        const campaign = await findCampaign(engine, params.id);
        if (campaign instanceof Refusal) return campaign;
        const { items, next } = await listMembers(engine.db, groupIdOf(params.id), query.after);
        return { items: items.map((member) => ({ userId: member.userId })), next };
      },
    }),

    membership('put', 'Enrol a user'),
    membership('delete', 'Remove a member. Their shares stand'),
  ];
}
