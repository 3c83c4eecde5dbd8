import { z } from 'zod';
import { ClaimInput, Path, PathInput, Result } from '../../core/api/claims.ts';
import { dropId } from '../../core/api/fields.ts';
import { type Drop, type Kind, stateOf, withoutKind } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { PATH_LIFETIME_MS, VerifyCodes } from '../../core/verify-code.ts';
import { iso } from '../../core/views.ts';
import { Reply } from '../http/reply.ts';
import { type Route, route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, objectionTo, tooMany, withDrop } from './inputs.ts';

/** The same for every buyer and lasting, so this header lets nginx repeat it to a crowd for a second. */
function forEveryone(refusal: Refusal): Reply {
  const reply = Reply.refusing(refusal);
  reply.headers['x-accel-expires'] = 1;
  return reply;
}

const acceptedIfQueued = (result: Result | Refusal): Result | Reply | Refusal =>
  'status' in result && result.status === 'queued' ? new Reply(202, result) : result;

/** The way of a claim, which is the same for every kind of drop: path, buy, result. */
export function claimingRoutes(parts: Parts, kind: Kind): Route[] {
  const { engine, settings, claims } = parts;
  const base = `/api/${kind}s`;
  const codes = new VerifyCodes(settings.SECKILL_SECRET);
  const count = (drop: Drop, outcome: string): void => engine.traffic.count(drop.id, outcome);
  const turnedAway = {
    upcoming: Reply.refusing(new Refusal('not_started')),
    paused: Reply.refusing(new Refusal('paused')),
    sold_out: forEveryone(new Refusal('sold_out')),
    ended: forEveryone(new Refusal('ended')),
    overloaded: Reply.refusing(new Refusal('unavailable')),
  };

  function pathFor(drop: Drop, userId: string): Path {
    const now = Date.now();
    const path = `${base}/${withoutKind(drop.id)}/buy/${codes.issue(drop.id, userId, now)}`;
    return { path, expiresAt: iso(now + PATH_LIFETIME_MS) };
  }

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
      screen: ({ id }, overloaded) =>
        withDrop(engine, kind, id, (snapshot, now): Drop | Reply => {
          const state = stateOf(snapshot, now);
          // Load is shed here and nowhere later, so no work is spent on a journey that is then cut off.
          const reply = state === 'open' ? overloaded && turnedAway.overloaded : turnedAway[state];
          count(snapshot.drop, 'requests');
          if (reply) count(snapshot.drop, reply.code as string);
          return reply || snapshot.drop;
        }),
      handle({ subject: drop, who: { userId }, body }) {
        if (!drop.groupId && !drop.terms.challenge) return pathFor(drop, userId);
        return objectionTo(parts, drop, userId, body.altcha).then(
          (refusal) => refusal ?? pathFor(drop, userId),
        );
      },
      refused: count,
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
      screen: ({ id }) =>
        withDrop(engine, kind, id, ({ drop }): Drop => {
          count(drop, 'requests');
          return drop;
        }),
      handle({ params, subject: drop, who: { userId, name }, body: { quantity }, waitMs }) {
        const id = codes.check(params.code, drop.id, userId, Date.now());
        if (!id) return new Refusal('bad_path');
        const ticket = { id, dropId: drop.id, userId, name, quantity };
        return tooMany(drop, quantity) ?? claims.claim(drop, ticket, waitMs).then(acceptedIfQueued);
      },
      refused: count,
    }),

    route({
      method: 'get',
      path: `${base}/:id/result`,
      summary: 'What came of your claim: the authority after any refusal or lost reply',
      access: { limit: 'result' },
      params: ByDropId,
      returns: Result,
      waits: true,
      handle: ({ params, who, waitMs }) =>
        withDrop(engine, kind, params.id, ({ drop }) => claims.result(drop, who.userId, waitMs)),
    }),
  ];
}
