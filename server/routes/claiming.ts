import { z } from 'zod';
import { ClaimInput, Path, PathInput, Result } from '../../core/api/claims.ts';
import { dropId } from '../../core/api/fields.ts';
import { type Kind, stateOf, withKind } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { PATH_LIFETIME_MS, VerifyCodes } from '../../core/verify-code.ts';
import { iso } from '../../core/views.ts';
import { Challenges } from '../../engine/claiming/challenges.ts';
import { Reply } from '../http/reply.ts';
import { type Route, route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, visibleDrop } from './inputs.ts';

/** The same for every buyer and lasting, so this header lets nginx repeat it to a crowd for a second. */
function forEveryone(refusal: Refusal): Reply {
  const reply = Reply.refusing(refusal);
  reply.headers['x-accel-expires'] = 1;
  return reply;
}

/** The way of a claim, which is the same for every kind of drop: path, buy, result. */
export function claimingRoutes({ engine, settings, claims }: Parts, kind: Kind): Route[] {
  const base = `/api/${kind}s`;
  const codes = new VerifyCodes(settings.SECKILL_SECRET);
  const challenges = new Challenges(engine, settings.SECKILL_SECRET);
  const turnedAway = {
    upcoming: Reply.refusing(new Refusal('not_started')),
    paused: Reply.refusing(new Refusal('paused')),
    sold_out: forEveryone(new Refusal('sold_out')),
    ended: forEveryone(new Refusal('ended')),
    overloaded: Reply.refusing(new Refusal('unavailable')),
  };

  return [
    route({
      method: 'post',
      path: `${base}/:id/path`,
      summary: `Get your own path to claim at, while the ${kind} is open`,
      access: { limit: 'path' },
      params: ByDropId,
      body: PathInput,
      returns: Path,
      opensJourney: true,
      async screen({ id }, overloaded) {
        const snapshot = await visibleDrop(engine, kind, id);
        if (snapshot instanceof Refusal) return snapshot;
        const state = stateOf(snapshot, Date.now());
        // Load is shed here and nowhere later, so no work is spent on a journey that is then cut off.
        const reply = state === 'open' ? (overloaded ? turnedAway.overloaded : undefined) : turnedAway[state];
        engine.traffic.count(snapshot.drop.id, 'requests');
        if (reply) engine.traffic.count(snapshot.drop.id, reply.code as string);
        return reply;
      },
      async handle({ params: { id }, who: { userId }, body }) {
        const snapshot = await visibleDrop(engine, kind, id);
        if (snapshot instanceof Refusal) return snapshot;
        const { drop } = snapshot;
        const objection = drop.groupId && (await claims.standing(drop, userId));
        if (objection) return objection;
        if (
          drop.terms.challenge &&
          !(await challenges.redeem({ dropId: drop.id, userId }, body.altcha ?? ''))
        ) {
          return new Refusal('challenge_required');
        }
        const now = Date.now();
        return {
          path: `${base}/${id}/buy/${codes.issue(drop.id, userId, now)}`,
          expiresAt: iso(now + PATH_LIFETIME_MS),
        };
      },
      refused: ({ id }, code) => engine.traffic.count(withKind(kind, id), code),
    }),

    route({
      method: 'post',
      path: `${base}/:id/buy/:code`,
      summary: 'Claim at your path. Safe to repeat',
      access: { limit: 'buy' },
      params: z.object({ id: dropId, code: z.string() }),
      body: ClaimInput,
      returns: Result,
      statuses: [200, 202],
      waits: true,
      async screen({ id }) {
        const snapshot = await visibleDrop(engine, kind, id);
        if (snapshot instanceof Refusal) return snapshot;
        engine.traffic.count(snapshot.drop.id, 'requests');
        return undefined;
      },
      async handle({ params, who: { userId, name }, body: { quantity }, waitMs }) {
        const drop = (await engine.catalog.get(withKind(kind, params.id)))?.drop;
        const ticketId = drop && codes.check(params.code, drop.id, userId, Date.now());
        if (!drop || !ticketId) return new Refusal('bad_path');
        const { maxPerBuyer } = drop.terms;
        if (quantity > maxPerBuyer) return new Refusal('invalid', `quantity: must be at most ${maxPerBuyer}`);
        const result = await claims.claim(
          drop,
          { id: ticketId, dropId: drop.id, userId, name, quantity },
          waitMs,
        );
        return result instanceof Refusal ? result : new Reply(result.status === 'queued' ? 202 : 200, result);
      },
      refused: ({ id }, code) => engine.traffic.count(withKind(kind, id), code),
    }),

    route({
      method: 'get',
      path: `${base}/:id/result`,
      summary: 'What came of your claim: the authority after any refusal or lost reply',
      access: { limit: 'result' },
      params: ByDropId,
      returns: Result,
      waits: true,
      async handle({ params, who, waitMs }) {
        const snapshot = await visibleDrop(engine, kind, params.id);
        return snapshot instanceof Refusal ? snapshot : claims.result(snapshot.drop, who.userId, waitMs);
      },
    }),
  ];
}
