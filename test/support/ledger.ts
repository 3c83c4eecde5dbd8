// Short cuts past HTTP: deadlines that come early, and crowds too large to sign in one by one.
import { newId } from '../../core/ids.ts';
import { Settler } from '../../engine/claims/settle.ts';
import { eventually } from './eventually.ts';
import { withEngineOf } from './suite.ts';

export const gateKey = (stack, dropId, part = 'gate') => `${stack.namespace}:{${dropId}}:${part}`;

export const wipeGate = (stack, dropId) =>
  stack.redis.del(['gate', 'holders', 'pending', 'line'].map((part) => gateKey(stack, dropId, part)));

export const dropRow = (stack, id) => stack.db('drops').where({ id }).first();

/** Brings the deadlines of unpaid orders of one sale forward to `at`. */
export const fallDue = (stack, orders, at = Date.now()) =>
  stack.db.transaction(async (trx) => {
    await trx('drops').where('id', `sale:${orders[0].saleId}`).update({ pay_due_at: at });
    const ids = orders.map(({ id }) => id);
    await trx('claims').whereIn('id', ids).update({ pay_by: at });
  });

/** Lets an unpaid order expire, as of `agoMs` before now. */
export async function expire(stack, order, agoMs = 0) {
  await fallDue(stack, [order], Date.now() - agoMs);
  await eventually(
    async () => (await stack.db('claims').where('id', order.id).first()).status === 'expired',
    { withinMs: 20_000 },
  );
}

/** Moves a drop's whole timetable back, so that its `visibleAt`, `startsAt` or `endsAt` is now, or `agoMs` before. */
export const skipTo = (stack, dropId, moment, agoMs = 0) =>
  withEngineOf(stack, (engine) =>
    engine.ledger.change([dropId], (book) => {
      const { drop } = book.markChanged(book.drops.get(dropId));
      const ms = (drop[moment] ?? drop.terms[moment]) - book.now + agoMs;
      drop.startsAt -= ms;
      drop.endsAt -= ms;
      for (const field of ['visibleAt', 'payBy', 'queueOpensAt'])
        if (drop.terms[field]) drop.terms[field] -= ms;
      for (const tier of drop.terms.earlyAccess ?? []) tier.startsAt -= ms;
    }),
  );

/** Waits until a drop that is over is finished and has no gate, without the seconds that it would linger. */
export const untilFinished = (stack, id) =>
  eventually(async () => {
    await stack.db('drops').where({ id, phase: 'closed' }).update({ due_at: 0 });
    return (await dropRow(stack, id)).phase === 'finished' && !(await stack.redis.exists(gateKey(stack, id)));
  });

export const ticketFor = (dropId, userId, fields = {}) => ({
  id: newId(Date.now()),
  dropId,
  userId,
  name: null,
  quantity: 1,
  ...fields,
});

/** Puts `count` buyers in the line of a sale that is sold out. */
export const lineUpCrowd = (stack, dropId, count) =>
  withEngineOf(stack, (engine) =>
    engine.ledger.change([dropId], (book) => {
      const sale = book.drops.get(dropId);
      for (let index = 0; index < count; index++) {
        const place = {
          status: 'waiting',
          minQuantity: 1,
          position: ++sale.counts.positions,
          createdAt: book.now,
        };
        book.saveClaim(sale, ticketFor(dropId, `waiting-${index}`, place));
      }
    }),
  );

/** Settles a ticket for each of `count` buyers, as a worker would, and gives the tickets. */
export function settleCrowd(stack, dropId, count) {
  const tickets = Array.from({ length: count }, (_, index) => ticketFor(dropId, `crowd-${index}`));
  return withEngineOf(stack, async (engine) => {
    for (const { done } of await new Settler(engine).settle(tickets)) await done;
    return tickets;
  });
}
