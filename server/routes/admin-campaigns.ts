import { z } from 'zod';
import { AdminCampaign, CampaignInput, CampaignPatch, CampaignPut } from '../../core/api/campaigns.ts';
import { dropId, pageOf, userId } from '../../core/api/fields.ts';
import { noSuch, Refusal } from '../../core/refusal.ts';
import { campaignAudience } from '../../engine/admission/policy.ts';
import { addMembers, findMembers, removeMember } from '../../engine/audiences/audiences.ts';
import { findCampaign, findCampaigns, saveCampaign } from '../../engine/campaigns/campaigns.ts';
import { patched, type Precondition } from '../../engine/operators/edits.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, ifFound, preconditionOf, Preconditions, withEtag } from './inputs.ts';

const access = { area: 'envelopes' } as const;

export function adminCampaignRoutes({ engine }: Parts): Route[] {
  const save = (
    operator: string,
    id: string,
    precondition: Precondition,
    apply: (stored?: CampaignInput) => CampaignInput | Refusal,
  ): Promise<Reply | Refusal> =>
    ifFound(saveCampaign(engine, operator, id, precondition, apply), (outcome) =>
      ifFound(findCampaign(engine, id), (campaign) => withEtag(campaign, outcome === 'created' ? 201 : 200)),
    );

  const membership = (method: 'put' | 'delete', summary: string): Route =>
    route({
      method,
      path: '/api/admin/campaigns/:id/members/:userId',
      summary,
      access: { area: 'orders' },
      params: z.object({ id: dropId, userId }),
      statuses: [204],
      async handle({ params, who }) {
        const audience = campaignAudience(params.id);
        const outcome = await (method === 'put'
          ? addMembers(engine, who.name, audience, [params.userId])
          : removeMember(engine, who.name, audience, params.userId));
        return outcome instanceof Refusal ? outcome : new Reply(204);
      },
    });

  return [
    route({
      method: 'put',
      path: '/api/admin/campaigns/:id',
      summary: 'Create or replace a campaign',
      access,
      params: ByDropId,
      headers: Preconditions,
      body: CampaignPut,
      returns: AdminCampaign,
      statuses: [200, 201],
      handle: ({ params, who, body, request }) =>
        save(who.name, params.id, preconditionOf(request), () => body),
    }),

    route({
      method: 'patch',
      path: '/api/admin/campaigns/:id',
      summary: 'Change some fields of a campaign. The others keep their values',
      access,
      params: ByDropId,
      headers: Preconditions,
      body: CampaignPatch,
      returns: AdminCampaign,
      handle: ({ params, who, body, request }) =>
        save(who.name, params.id, preconditionOf(request), (stored) =>
          stored ? patched(CampaignInput, CampaignInput, stored, body) : noSuch('campaign'),
        ),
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
      handle: ({ params }) => ifFound(findCampaign(engine, params.id), withEtag),
    }),

    route({
      method: 'get',
      path: '/api/admin/campaigns/:id/members',
      summary: "A campaign's members, by id",
      access: { area: 'orders' },
      params: ByDropId,
      query: z.object({ after: userId.optional() }),
      returns: pageOf(z.object({ userId: z.string() })),
      handle: ({ params, query }) => findMembers(engine, campaignAudience(params.id), query),
    }),

    membership('put', 'Enrol a user'),
    membership('delete', 'Remove a member. Their shares stand'),
  ];
}
