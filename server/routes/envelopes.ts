import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { Envelope, MyEnvelope, Share, UserEnvelopeInput } from '../../core/api/envelopes.ts';
import { pageOf } from '../../core/api/fields.ts';
import { type EnvelopeDrop, type Snapshot, withoutQueue } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { envelopeView, shareView } from '../../core/views.ts';
import { claimsOfBuyers, listShares } from '../../db/claims.ts';
import { envelopesOfUser } from '../../db/drop-lists.ts';
import { createEnvelope } from '../../engine/envelopes.ts';
import { Reply } from '../http/reply.ts';
import { type Route, route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterDrop, afterNumber, ByDropId, withDrop } from './inputs.ts';

export function envelopeRoutes({ engine, settings, reads }: Parts): Route[] {
  /** Only its sender is shown the way to the checkout. */
  const viewFor = (userId: string, snapshot: Snapshot<EnvelopeDrop>): Envelope =>
    envelopeView(
      snapshot,
      Date.now(),
      snapshot.drop.senderId === userId ? settings.SECKILL_CHECKOUT_URL : undefined,
    );

  function objection({ amountMinor, currency }: UserEnvelopeInput): Refusal | undefined {
    const { SECKILL_USER_ENVELOPE_MAX_MINOR: most, SECKILL_USER_ENVELOPE_CURRENCY: only } = settings;
    if (most === undefined) return new Refusal('forbidden', 'Users cannot send envelopes here.');
    if (amountMinor > most) return new Refusal('invalid', `amountMinor: must be at most ${most}`);
    return only && currency !== only ? new Refusal('invalid', `currency: must be ${only}`) : undefined;
  }

  return [
    route({
      method: 'get',
      path: '/api/envelopes/:id',
      summary: 'An envelope',
      access: { limit: 'read' },
      params: ByDropId,
      returns: Envelope,
      handle: ({ params, who }) =>
        withDrop(engine, 'envelope', params.id, (snapshot) => viewFor(who.userId, snapshot)),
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
        withDrop(engine, 'envelope', params.id, async ({ drop }) => {
          const after = Number(query.after ?? 0);
          const { items, next } = await reads.get(`shares ${drop.id} ${drop.version} ${after}`, () =>
            listShares(engine.db, drop.id, after),
          );
          const shares = items.map((claim): Share => {
            const { name, amountMinor, luckiest } = shareView(drop, claim);
            return { name, amountMinor, mine: claim.userId === who.userId, luckiest };
          });
          return { items: shares, next };
        }),
    }),

    route({
      method: 'get',
      path: '/api/envelopes',
      summary: 'The envelopes that you have sent or have a share of, latest first',
      access: { limit: 'read' },
      query: z.object({ after: afterDrop }),
      returns: pageOf(MyEnvelope),
      async handle({ who: { userId }, query }) {
        const { items, next } = await envelopesOfUser(engine.db, userId, query.after);
        const claims = await claimsOfBuyers(
          engine.db,
          items.map(({ id }) => ({ dropId: id, userId })),
        );
        const mine = items.map((envelope): MyEnvelope => {
          const share = claims.find(({ dropId, status }) => dropId === envelope.id && status === 'claimed');
          return {
            ...viewFor(userId, withoutQueue(envelope)),
            sent: envelope.senderId === userId,
            share: share ? { id: share.id, amountMinor: share.amountMinor } : null,
          };
        });
        return { items: mine, next };
      },
    }),

    route({
      method: 'post',
      path: '/api/envelopes',
      summary: "Send an envelope. It opens once you have paid at the shop's checkout",
      access: { limit: 'write' },
      headers: z.object({ 'idempotency-key': z.string('this header is required').min(1).max(255) }),
      body: UserEnvelopeInput,
      returns: Envelope,
      statuses: [200, 201],
      async handle({ who: { userId, name }, body, request }) {
        // The same key gives the same id, which nobody else can guess.
        const origin = JSON.stringify(['envelope', userId, request.get('idempotency-key')]);
        const id = createHmac('sha256', settings.SECKILL_SECRET).update(origin).digest('hex').slice(0, 32);
        const made =
          objection(body) ??
          (await createEnvelope(engine, undefined, id, { ...body, senderId: userId, senderName: name }));
        return made instanceof Refusal
          ? made
          : new Reply(made.created ? 201 : 200, viewFor(userId, withoutQueue(made.envelope)));
      },
    }),
  ];
}
