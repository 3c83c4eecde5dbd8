import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { AdminEnvelope, AdminShare, EnvelopeInput } from '../../core/api/envelopes.ts';
import { dropId, pageOf } from '../../core/api/fields.ts';
import { Payment } from '../../core/api/orders.ts';
import type { EnvelopeDrop } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { findDrop } from '../../engine/drops.ts';
import { cancelEnvelope, createEnvelope, payEnvelope } from '../../engine/envelopes/envelopes.ts';
import { listEnvelopes, sharesOf } from '../../engine/envelopes/lists.ts';
import { adminEnvelopeView } from '../../engine/envelopes/views.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterDrop, afterNumber, ByDropId, ifFound } from './inputs.ts';

const access = { area: 'envelopes' } as const;

export function adminEnvelopeRoutes({ engine }: Parts): Route[] {
  const view = (envelope: EnvelopeDrop): AdminEnvelope => adminEnvelopeView(engine.shop.state, envelope);
  const create = (operator: string, id: string, input: EnvelopeInput): Promise<Reply | Refusal> =>
    ifFound(
      createEnvelope(engine, operator, id, input),
      ({ envelope, created }) => new Reply(created ? 201 : 200, view(envelope)),
    );

  return [
    route({
      method: 'put',
      path: '/api/admin/envelopes/:id',
      summary: 'Create a funded envelope. Safe to repeat. Any signed-in user who knows the id may claim',
      access,
      params: ByDropId,
      body: EnvelopeInput,
      returns: AdminEnvelope,
      statuses: [200, 201],
      handle: ({ who, params, body }) => create(who.name, params.id, body),
    }),

    route({
      method: 'post',
      path: '/api/admin/envelopes',
      summary: 'Create a funded envelope under an id that cannot be guessed. Not safe to repeat: PUT is',
      access,
      body: EnvelopeInput,
      returns: AdminEnvelope,
      statuses: [201],
      handle: ({ who, body }) => create(who.name, randomUUID(), body),
    }),

    route({
      method: 'get',
      path: '/api/admin/envelopes',
      summary: 'All envelopes, latest start first',
      access,
      query: z.object({ campaignId: dropId.optional(), after: afterDrop }),
      returns: pageOf(AdminEnvelope),
      handle: ({ query }) => listEnvelopes(engine, query),
    }),

    route({
      method: 'get',
      path: '/api/admin/envelopes/:id',
      summary: 'An envelope',
      access: { area: 'orders' },
      params: ByDropId,
      returns: AdminEnvelope,
      handle: ({ params }) => ifFound(findDrop(engine, 'envelope', params.id), view),
    }),

    route({
      method: 'get',
      path: '/api/admin/envelopes/:id/shares',
      summary: "An envelope's shares, first claimer first",
      access,
      params: ByDropId,
      query: z.object({ after: afterNumber }),
      returns: pageOf(AdminShare),
      handle: ({ params, query }) =>
        ifFound(findDrop(engine, 'envelope', params.id), (envelope) =>
          sharesOf(engine, envelope, Number(query.after ?? 0)),
        ),
    }),

    route({
      method: 'post',
      path: '/api/admin/envelopes/:id/pay',
      summary: "Report the sender's payment, which opens the envelope. Safe to repeat",
      access: { area: 'orders' },
      params: ByDropId,
      body: Payment,
      returns: AdminEnvelope,
      handle: ({ params, body }) => ifFound(payEnvelope(engine, params.id, body), view),
    }),

    route({
      method: 'post',
      path: '/api/admin/envelopes/:id/cancel',
      summary: 'Close an envelope and refund the rest',
      access,
      params: ByDropId,
      returns: AdminEnvelope,
      handle: ({ params, who }) => ifFound(cancelEnvelope(engine, who.name, params.id), view),
    }),
  ];
}
