import { z } from 'zod';
import { ClaimInput, Path, PathInput, Result } from '../../core/api/claims.ts';
import { dropId } from '../../core/api/fields.ts';
import { type Kind, type Snapshot, withKind } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { iso } from '../../core/time.ts';
import { whyClosed } from '../../engine/admission/policy.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, ifFound, whileUnchanged } from './inputs.ts';

/** The way of a claim, which is the same for every kind of drop: path, buy, result. */
export function claimingRoutes({ engine: { catalog, traffic }, claims }: Parts, kind: Kind): Route[] {
  const base = `/api/${kind}s`;

  function count({ id }: { id: string }, outcome: string): void {
    const key = withKind(kind, id);
    traffic.count(key, 'requests');
    if (outcome !== 'ok') traffic.count(key, outcome);
  }

  async function ifOpen({ id }: { id: string }): Promise<Snapshot | Reply | Refusal> {
    const snapshot = await catalog.find(kind, id);
    if (snapshot instanceof Refusal) return snapshot;
    const now = Date.now();
    const closed = whyClosed(snapshot, now);
    // Someone may hold a share of an envelope that is over, so that answer is not the same for everyone.
    if (!closed || (kind === 'envelope' && closed.code !== 'not_started')) return snapshot;
    const reply = Reply.refusing(closed);
    // These two last, so nginx may repeat them for a second. It must never delay an opening.
    if (closed.code === 'sold_out' || closed.code === 'ended') reply.headers['x-accel-expires'] = 1;
    return whileUnchanged(reply, catalog, snapshot, now);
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
      lookUp: ifOpen,
      onAnswer: count,
      // Load is shed here and nowhere later, so no work is spent on a journey that is then cut off.
      onShed: ({ id = '' }) => catalog.knows(withKind(kind, id)) && count({ id }, 'unavailable'),
      async handle({ params, subject, who, body }) {
        const issued = await claims.issueCode(subject, who, body);
        if (issued instanceof Refusal) return issued;
        return { path: `${base}/${params.id}/buy/${issued.code}`, expiresAt: iso(issued.expiresAt) };
      },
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
      lookUp: ({ id }) => catalog.find(kind, id),
      onAnswer: count,
      async handle({ params, subject, who, body, waitMs }) {
        const result = await claims.claim(subject, who, params.code, body.quantity, waitMs);
        return 'status' in result && result.status === 'queued' ? new Reply(202, result) : result;
      },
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
        ifFound(catalog.find(kind, params.id), ({ drop }) => claims.result(drop, who.userId, waitMs)),
    }),
  ];
}
