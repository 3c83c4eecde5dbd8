import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { AdminEnvelope, AdminShare, EnvelopeInput } from '../../core/api/envelopes.ts';
import { dropId, pageOf } from '../../core/api/fields.ts';
import { Payment } from '../../core/api/orders.ts';
import { type EnvelopeDrop, withoutQueue } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { adminEnvelopeView, shareView } from '../../core/views.ts';
import { listShares } from '../../db/claims.ts';
import { allDrops } from '../../db/drop-lists.ts';
import { groupIdOf } from '../../engine/campaigns.ts';
import { findDrop } from '../../engine/drops.ts';
import { cancelEnvelope, createEnvelope, payEnvelope } from '../../engine/envelopes.ts';
import { Reply } from '../http/reply.ts';
import { type Route, route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterDrop, afterNumber, ByDropId } from './inputs.ts';

const access = { area: 'envelopes' } as const;

export function adminEnvelopeRoutes({ engine, settings, reads }: Parts): Route[] {
  // From the ledger alone, so that the shares left and the amounts always agree.
  const view = (envelope: EnvelopeDrop): AdminEnvelope =>
    adminEnvelopeView(withoutQueue(envelope), Date.now(), settings.SECKILL_CHECKOUT_URL);
  const shown = (envelope: EnvelopeDrop | Refusal): AdminEnvelope | Refusal =>
    envelope instanceof Refusal ? envelope : view(envelope);

  async function create(operator: string, id: string, input: EnvelopeInput): Promise<Reply | Refusal> {
    const made = await createEnvelope(engine, operator, id, input);
    if (input.campaignId) reads.clear();
    return made instanceof Refusal ? made : new Reply(made.created ? 201 : 200, view(made.envelope));
  }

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
      async handle({ query: { campaignId, after } }) {
        const filter = { groupId: campaignId && groupIdOf(campaignId), after };
        const { items, next } = await allDrops<EnvelopeDrop>(engine.db, 'envelope', filter);
        return { items: items.map(view), next };
      },
    }),

    route({
      method: 'get',
      path: '/api/admin/envelopes/:id',
      summary: 'An envelope',
      access: { area: 'orders' },
      params: ByDropId,
      returns: AdminEnvelope,
      handle: ({ params }) => findDrop(engine, 'envelope', params.id).then(shown),
    }),

    route({
      method: 'get',
      path: '/api/admin/envelopes/:id/shares',
      summary: "An envelope's shares, first claimer first",
      access,
      params: ByDropId,
      query: z.object({ after: afterNumber }),
      returns: pageOf(AdminShare),
      async handle({ params, query }) {
        const envelope = await findDrop(engine, 'envelope', params.id);
        if (envelope instanceof Refusal) return envelope;
        const { items, next } = await listShares(engine.db, envelope.id, Number(query.after ?? 0));
        return { items: items.map((claim) => shareView(envelope, claim)), next };
      },
    }),

    route({
      method: 'post',
      path: '/api/admin/envelopes/:id/pay',
      summary: "Report the sender's payment, which opens the envelope. Safe to repeat",
      access: { area: 'orders' },
      params: ByDropId,
      body: Payment,
      returns: AdminEnvelope,
      handle: ({ params, body }) => payEnvelope(engine, params.id, body).then(shown),
    }),

    route({
      method: 'post',
      path: '/api/admin/envelopes/:id/cancel',
      summary: 'Close an envelope and refund the rest',
      access,
      params: ByDropId,
      returns: AdminEnvelope,
      handle: ({ params, who }) => cancelEnvelope(engine, who.name, params.id).then(shown),
    }),
  ];
}
