import { z } from 'zod';
import { ClaimInput, PathInput, Result } from '../../core/api/claims.ts';
import { Draw } from '../../core/api/sales.ts';
import { commitmentOf, entriesHashOf, isDrawn } from '../../core/draw.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { noSuch, Refusal } from '../../core/refusal.ts';
import { claimsOfBuyers, entryIds } from '../../db/claims.ts';
import { Waitlist } from '../../engine/claiming/waitlist.ts';
import { Reply } from '../http/reply.ts';
import { type Route, route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { SharedReads } from '../shared-reads.ts';
import { ByDropId, objectionTo, tooMany, withDrop } from './inputs.ts';

/** Waiting list, raffle and challenge. */
export function fairnessRoutes(parts: Parts): Route[] {
  const { engine, claims, challenges } = parts;
  const waitlist = new Waitlist(engine);
  // A draw never changes, and its list of entries is large.
  const draws = new SharedReads(4, 60_000);

  async function drawOf(sale: SaleDrop): Promise<Reply | Refusal> {
    const { mode, seed } = sale.terms;
    const commitment = commitmentOf(seed);
    if (mode !== 'raffle') return noSuch('raffle');
    if (!isDrawn(sale)) return Reply.shared({ commitment });
    return draws.get(commitment, async () => {
      const entries = await entryIds(engine.db, sale.id);
      return Reply.shared({ commitment, seed, entriesHash: entriesHashOf(entries), entries });
    });
  }

  return [
    route({
      method: 'post',
      path: '/api/sales/:id/waitlist',
      summary: "Join a sold-out sale's waiting list, for up to `quantity` units",
      access: { limit: 'write' },
      params: ByDropId,
      body: ClaimInput.extend(PathInput.shape),
      returns: Result,
      handle: ({ params, who, body: { quantity, altcha } }) =>
        withDrop(engine, 'sale', params.id, async ({ drop: sale }) => {
          const refusal =
            tooMany(sale, quantity) ??
            (await objectionTo(parts, sale, who.userId, altcha)) ??
            (await waitlist.join(sale, who, quantity));
          return refusal ?? claims.result(sale, who.userId);
        }),
    }),

    route({
      method: 'delete',
      path: '/api/sales/:id/waitlist',
      summary: 'Leave the waiting list',
      access: { limit: 'write' },
      params: ByDropId,
      returns: Result,
      handle: ({ params, who }) =>
        withDrop(engine, 'sale', params.id, ({ drop: sale }) =>
          waitlist.leave(sale, who).then(() => claims.result(sale, who.userId)),
        ),
    }),

    route({
      method: 'get',
      path: '/api/sales/:id/draw',
      summary: "A raffle's commitment, and after the draw all that is needed to recompute it",
      access: 'public',
      params: ByDropId,
      returns: Draw,
      handle: ({ params }) => withDrop(engine, 'sale', params.id, ({ drop }) => drawOf(drop)),
    }),

    route({
      method: 'get',
      path: '/api/sales/:id/entry',
      summary: 'Your entry in a raffle, to find in its draw',
      access: { limit: 'read' },
      params: ByDropId,
      returns: z.object({ ticketId: z.string() }),
      handle: ({ params, who: { userId } }) =>
        withDrop(engine, 'sale', params.id, async ({ drop: sale }) => {
          const mine =
            sale.terms.mode === 'raffle'
              ? await claimsOfBuyers(engine.db, [{ dropId: sale.id, userId }])
              : [];
          const entry = mine.find(({ status, position }) => status === 'entered' || position > 0);
          return entry ? { ticketId: entry.id } : noSuch('entry');
        }),
    }),

    route({
      method: 'get',
      path: '/api/sales/:id/challenge',
      summary: 'An ALTCHA challenge for you and this sale, good for ten minutes and one use',
      access: { limit: 'challenge' },
      params: ByDropId,
      returns: z.object({ parameters: z.object({ algorithm: z.string() }).loose(), signature: z.string() }),
      handle: ({ params, who: { userId } }) =>
        withDrop(engine, 'sale', params.id, async ({ drop: sale }) =>
          sale.terms.challenge
            ? new Reply(200, await challenges.issue({ dropId: sale.id, userId }))
            : noSuch('challenge'),
        ),
    }),
  ];
}
