import { z } from 'zod';
import { Campaign, ListedCampaign } from '../../core/api/campaigns.ts';
import { currentCampaigns, publicCampaign } from '../../engine/campaigns/campaigns.ts';
import { Reply } from '../http/reply.ts';
import { type Route, route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, ifFound } from './inputs.ts';

export function campaignRoutes({ engine, members }: Parts): Route[] {
  return [
    route({
      method: 'get',
      path: '/api/campaigns',
      summary: 'The campaigns that are not over. One for invited members is listed only to them',
      access: { limit: 'read', optional: true },
      returns: z.object({ items: z.array(ListedCampaign) }),
      async handle({ who }) {
        const all = await currentCampaigns(engine);
        const isListed = await Promise.all(
          all.map(
            async (campaign) =>
              campaign.enrolment !== 'operator' || (who && members.isEnrolled(campaign, who)),
          ),
        );
        const listed = all.filter((_campaign, index) => isListed[index]);
        return { items: listed.map(({ id, title, enrolment }) => ({ id, title, enrolment })) };
      },
    }),

    route({
      method: 'get',
      path: '/api/campaigns/:id',
      summary: 'A campaign, with its announced or open envelope',
      access: { limit: 'read', optional: true },
      params: ByDropId,
      returns: Campaign,
      handle: ({ params, who }) =>
        ifFound(publicCampaign(engine, params.id), async (campaign) => {
          if (who) return { ...campaign, enrolled: await members.isEnrolled(campaign, who) };
          const reply = Reply.shared(campaign);
          reply.headers.vary = 'Authorization, Origin';
          return reply;
        }),
    }),

    route({
      method: 'post',
      path: '/api/campaigns/:id/enrolment',
      summary: 'Enrol in a campaign',
      access: { limit: 'write' },
      params: ByDropId,
      returns: Campaign,
      handle: ({ params, who }) =>
        ifFound(
          publicCampaign(engine, params.id),
          async (campaign) => (await members.enrol(campaign, who.userId)) ?? { ...campaign, enrolled: true },
        ),
    }),
  ];
}
