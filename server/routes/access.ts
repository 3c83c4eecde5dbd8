import { z } from 'zod';
import { Access, Audience } from '../../core/api/audiences.ts';
import { text } from '../../core/api/fields.ts';
import type { Kind } from '../../core/drop.ts';
import { redemptions } from '../../engine/audiences/codes.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, ifFound } from './inputs.ts';

/** Whether and when a buyer may claim, and the codes that let them in. */
export function accessRoutes({ engine, admission }: Parts): Route[] {
  const redeem = redemptions(engine);
  const accessTo = (kind: Kind): Route =>
    route({
      method: 'get',
      path: `/api/${kind}s/:id/access`,
      summary: `Whose turn it is, when the ${kind} opens for you, and what would stand in your way`,
      access: { limit: 'read', optional: true },
      params: ByDropId,
      returns: Access,
      handle: ({ params, who }) =>
        ifFound(engine.catalog.find(kind, params.id), ({ drop }) => admission.access(drop, who)),
    });

  return [
    accessTo('sale'),
    accessTo('envelope'),
    route({
      method: 'post',
      path: '/api/codes',
      summary: 'Redeem a code, and so join its audience. Safe to repeat',
      access: { limit: 'code' },
      body: z.strictObject({ code: text(1, 64) }),
      returns: Audience,
      handle: ({ who, body }) => redeem({ userId: who.userId, code: body.code }),
    }),
  ];
}
