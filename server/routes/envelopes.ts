import { z } from 'zod';
import { Envelope, MyEnvelope, Share, UserEnvelopeInput } from '../../core/api/envelopes.ts';
import { pageOf } from '../../core/api/fields.ts';
import { withoutQueue } from '../../core/drop.ts';
import { sendEnvelope } from '../../engine/envelopes/envelopes.ts';
import { listEnvelopesOf, sharesSeenBy } from '../../engine/envelopes/lists.ts';
import { envelopeViewFor } from '../../engine/envelopes/views.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterDrop, afterNumber, ByDropId, ifFound } from './inputs.ts';

export function envelopeRoutes({ engine, settings, members }: Parts): Route[] {
  const { catalog, shop } = engine;
  return [
    route({
      method: 'get',
      path: '/api/envelopes/:id',
      summary: 'An envelope',
      access: { limit: 'read' },
      params: ByDropId,
      returns: Envelope,
      handle: ({ params, who }) =>
        ifFound(catalog.find('envelope', params.id), (snapshot) =>
          envelopeViewFor(shop.state, who.userId, snapshot),
        ),
    }),

    route({
      method: 'get',
      path: '/api/envelopes/:id/shares',
      summary: 'Who got what, first claimer first',
      access: { limit: 'read' },
      params: ByDropId,
      query: z.object({ after: afterNumber }),
      returns: pageOf(Share),
      handle: ({ params, query, who }) =>
        ifFound(catalog.find('envelope', params.id), ({ drop }) =>
          sharesSeenBy(engine, members, who, drop, Number(query.after ?? 0)),
        ),
    }),

    route({
      method: 'get',
      path: '/api/envelopes',
      summary: 'The envelopes that you have sent or have a share of, latest first',
      access: { limit: 'read' },
      query: z.object({ after: afterDrop }),
      returns: pageOf(MyEnvelope),
      handle: ({ who, query }) => listEnvelopesOf(engine, who.userId, query.after),
    }),

    route({
      method: 'post',
      path: '/api/envelopes',
      summary: "Send an envelope. It opens once you have paid at the shop's checkout",
      access: { limit: 'write' },
      headers: z.object({ 'idempotency-key': z.string().min(1).max(255) }),
      body: UserEnvelopeInput,
      returns: Envelope,
      statuses: [200, 201],
      handle: ({ who, body, request }) =>
        ifFound(
          sendEnvelope(engine, settings, who, request.get('idempotency-key') as string, body),
          ({ envelope, created }) =>
            new Reply(created ? 201 : 200, envelopeViewFor(shop.state, who.userId, withoutQueue(envelope))),
        ),
    }),
  ];
}
