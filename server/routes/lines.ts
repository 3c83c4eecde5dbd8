import { JoinInput, Result } from '../../core/api/claims.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId, ifFound } from './inputs.ts';

export function lineRoutes({ engine, claims, waitlist }: Parts): Route[] {
  const leaving = (what: 'waitlist' | 'entry', summary: string): Route =>
    route({
      method: 'delete',
      path: `/api/sales/:id/${what}`,
      summary,
      access: { limit: 'write' },
      params: ByDropId,
      returns: Result,
      handle: ({ params, who }) =>
        ifFound(
          engine.catalog.find('sale', params.id),
          async ({ drop }) => (await waitlist.leave(drop, who.userId)) ?? claims.result(drop, who.userId),
        ),
    });

  return [
    route({
      method: 'post',
      path: '/api/sales/:id/waitlist',
      summary: "Join a sold-out sale's waiting list, for up to `quantity` units",
      access: { limit: 'write' },
      params: ByDropId,
      body: JoinInput,
      returns: Result,
      handle: ({ params, who, body }) =>
        ifFound(
          engine.catalog.find('sale', params.id),
          async (sale) => (await waitlist.join(sale, who, body)) ?? claims.result(sale.drop, who.userId),
        ),
    }),

    leaving('waitlist', 'Leave the waiting list'),
    leaving('entry', 'Withdraw from a raffle, or leave a queue'),
  ];
}
