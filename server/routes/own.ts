import { z } from 'zod';
import { OwnClaim, Standing } from '../../core/api/own.ts';
import { Refusal } from '../../core/refusal.ts';
import { Standings } from '../../engine/own/standings.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, ifFound } from './inputs.ts';

export function ownRoutes({ engine, claims, admission }: Parts): Route[] {
  const standings = new Standings(engine, claims, admission);
  return [
    ...(['sale', 'envelope'] as const).map((kind) =>
      route({
        method: 'get',
        path: `/api/${kind}s/:id/standing`,
        summary: 'Your result, and what would keep you from claiming',
        access: { limit: 'result' },
        params: ByDropId,
        returns: Standing,
        waits: true,
        handle: ({ params, who, waitMs }) =>
          ifFound(engine.catalog.find(kind, params.id), (snapshot) => standings.of(snapshot, who, waitMs)),
      }),
    ),

    route({
      method: 'get',
      path: '/api/claims',
      summary: 'Your tickets, entries and places in line, and those of the last 30 days that came to nothing',
      access: { limit: 'read' },
      returns: z.object({ items: z.array(OwnClaim) }),
      async handle({ who }) {
        const items = await standings.claimsOf(who.userId);
        return items instanceof Refusal ? items : { items };
      },
    }),
  ];
}
