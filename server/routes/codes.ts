import { z } from 'zod';
import { Audience } from '../../core/api/audiences.ts';
import { text } from '../../core/api/fields.ts';
import { redemptions } from '../../engine/audiences/codes.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';

export function codeRoutes({ engine }: Parts): Route[] {
  const redeem = redemptions(engine);
  return [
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
