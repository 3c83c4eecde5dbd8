import type { RequestHandler } from 'express';
import { z } from 'zod';
import {
  AdminAudience,
  Audience,
  AudienceInput,
  CodesInput,
  MembersInput,
} from '../../core/api/audiences.ts';
import { audienceId, dropId, pageOf, userId } from '../../core/api/fields.ts';
import { refuse } from '../../core/refusal.ts';
import { may, type Operator } from '../../core/roles.ts';
import {
  addMembers,
  deleteAudience,
  findAudience,
  findAudiences,
  findMembers,
  isCampaigns,
  removeMember,
  saveAudience,
} from '../../engine/audiences/audiences.ts';
import { makeCodes, voidCodes } from '../../engine/audiences/codes.ts';
import { localsOf } from '../http/calls.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, ifFound, preconditionOf, Preconditions } from './inputs.ts';

const access = { area: 'audiences' } as const;
const ByAudienceId = z.object({ id: audienceId });

/** A thousand ids of the greatest length, each character of which may be escaped. */
const MAX_MEMBERS_BYTES = 2 ** 20;

/** A campaign's members get money, so they are for the same roles here as under the campaign's own address. */
const guardCampaigns: RequestHandler = (request, response, next) => {
  const { role } = localsOf(response).who as Operator;
  const isAllowed =
    !isCampaigns(request.params.id as string) ||
    may(role, request.method === 'GET' ? 'read' : 'write', 'orders');
  next(isAllowed ? undefined : refuse('forbidden', null, 'role_may_not', { role }));
};
const use = [guardCampaigns];

export function adminAudienceRoutes({ engine }: Parts): Route[] {
  return [
    route({
      method: 'put',
      path: '/api/admin/audiences/:id',
      summary: 'Create or rename an audience',
      access,
      params: z.object({ id: dropId }),
      headers: Preconditions.pick({ 'if-none-match': true }),
      body: AudienceInput,
      returns: AdminAudience,
      statuses: [200, 201],
      handle: ({ params: { id }, who, body, request }) =>
        ifFound(
          saveAudience(engine, who.name, { id, ...body }, preconditionOf(request).mustBeNew),
          (outcome) =>
            ifFound(
              findAudience(engine, id),
              (audience) => new Reply(outcome === 'created' ? 201 : 200, audience),
            ),
        ),
    }),

    route({
      method: 'get',
      path: '/api/admin/audiences',
      summary: "All audiences by id. A campaign's members are one, as campaign:<id>",
      access,
      query: z.object({ after: audienceId.optional() }),
      returns: pageOf(Audience),
      handle: ({ query }) => findAudiences(engine, query.after),
    }),

    route({
      method: 'get',
      path: '/api/admin/audiences/:id',
      summary: 'An audience with its counts',
      access,
      params: ByAudienceId,
      returns: AdminAudience,
      handle: ({ params }) => findAudience(engine, params.id),
    }),

    route({
      method: 'delete',
      path: '/api/admin/audiences/:id',
      summary: 'Delete an audience with its members and codes, unless a sale that is not over names it',
      access,
      params: ByDropId,
      statuses: [204],
      slow: true,
      handle: async ({ params, who }) =>
        (await deleteAudience(engine, who.name, params.id)) ?? new Reply(204),
    }),

    route({
      method: 'get',
      path: '/api/admin/audiences/:id/members',
      summary: "An audience's members, by id",
      access,
      params: ByAudienceId,
      use,
      query: z.object({ after: userId.optional(), userId: userId.optional() }),
      returns: pageOf(z.object({ userId: z.string() })),
      handle: ({ params, query }) => findMembers(engine, params.id, query),
    }),

    route({
      method: 'post',
      path: '/api/admin/audiences/:id/members',
      summary: 'Add members. Safe to repeat',
      access,
      params: ByAudienceId,
      use,
      body: MembersInput,
      bodyBytes: MAX_MEMBERS_BYTES,
      returns: z.object({ added: z.int().describe('Those who were not members yet') }),
      handle: ({ params, who, body }) => addMembers(engine, who.name, params.id, body.userIds),
    }),

    route({
      method: 'delete',
      path: '/api/admin/audiences/:id/members/:userId',
      summary: 'Remove a member. Their orders stand',
      access,
      params: ByAudienceId.extend({ userId }),
      use,
      statuses: [204],
      handle: async ({ params, who }) =>
        (await removeMember(engine, who.name, params.id, params.userId)) ?? new Reply(204),
    }),

    route({
      method: 'post',
      path: '/api/admin/audiences/:id/codes',
      summary: 'Make codes that let buyers into the audience. They are shown only this once',
      access,
      params: ByAudienceId,
      use,
      body: CodesInput,
      returns: z.object({ codes: z.array(z.string()) }),
      slow: true,
      handle: ({ params, who, body }) => makeCodes(engine, who.name, params.id, body),
    }),

    route({
      method: 'delete',
      path: '/api/admin/audiences/:id/codes',
      summary: "Void all of the audience's codes. Its members stay",
      access,
      params: ByAudienceId,
      use,
      statuses: [204],
      slow: true,
      handle: async ({ params, who }) => (await voidCodes(engine, who.name, params.id)) ?? new Reply(204),
    }),
  ];
}
