// Money that must go back to a buyer. Seckill lists it, and the shop says when it has gone.
import type { Movement, Refund } from '../../core/api/orders.ts';
import { Batcher } from '../../core/batcher.ts';
import { isOrder, type OrderClaim } from '../../core/claim.ts';
import { byId, groupBy } from '../../core/collections.ts';
import type { Drop } from '../../core/drop.ts';
import { noSuch, type Refusal, refuse } from '../../core/refusal.ts';
import { claimsById } from '../../db/claims.ts';
import {
  markRefunded,
  type MovementRow,
  movementsById,
  movementsFor,
  type Subject,
  toMovement,
} from '../../db/movements.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';
import { Lanes } from '../ledger/lanes.ts';

type Totals = { refundDueMinor: number; refundDoneMinor: number };

/** The totals that an order or an envelope keeps of its lines. */
export function refundsIn(lines: MovementRow[]): Totals {
  const totals = { refundDueMinor: 0, refundDoneMinor: 0 };
  for (const { type, amountMinor, refundedAt } of lines) {
    if (type === 'refund_due')
      totals[refundedAt === null ? 'refundDueMinor' : 'refundDoneMinor'] += amountMinor;
  }
  return totals;
}

export function refundView({ refundDueMinor, refundDoneMinor }: Totals): Refund | undefined {
  if (refundDueMinor > 0) return { amountMinor: refundDueMinor, status: 'due' };
  return refundDoneMinor > 0 ? { amountMinor: refundDoneMinor, status: 'done' } : undefined;
}

export type RefundNotice = { id: string; reference: string; operator: string };

async function markDone(book: Book, notices: (RefundNotice & Subject)[]): Promise<(Movement | Refusal)[]> {
  const lines = await movementsFor(book.trx, notices);
  const byLineId = byId(lines);
  const bySubject = groupBy(lines, ({ dropId, claimId }) => claimId ?? dropId);
  const orders = byId(
    (
      await claimsById(
        book.trx,
        notices.flatMap(({ claimId }) => claimId ?? []),
      )
    ).filter(isOrder),
  );
  const done: MovementRow[] = [];

  const outcomes = notices.map(({ id, reference, operator }) => {
    const line = byLineId.get(id) as MovementRow;
    if (line.refundReference !== null && line.refundReference !== reference) {
      return refuse('conflict', 'reference', 'refunded_before', { reference: line.refundReference });
    }
    if (line.refundedAt !== null) return toMovement(line);
    done.push(Object.assign(line, { refundedAt: book.now, refundReference: reference }));

    const drop = book.drops.get(line.dropId) as Drop;
    const totals = refundsIn(bySubject.get(line.claimId ?? line.dropId) ?? []);
    const order = orders.get(line.claimId ?? '');
    if (order) orders.set(order.id, book.saveClaim<OrderClaim>(drop, { ...order, ...totals }, order));
    else Object.assign(book.markChanged(drop).drop.counts, totals);
    book.addEvent(drop, 'payment.refunded', () => toMovement(line));
    const fields = { refundReference: { from: null, to: reference } };
    book.addHistory({ operator, action: 'refund', subject: order ? `order:${order.id}` : drop.id, fields });
    return toMovement(line);
  });
  await markRefunded(book.trx, done);
  return outcomes;
}

/** Marks refunds as done. Safe to repeat. A call-off can make thousands at once, so they are batched like payments. */
export function refundNotices({ db, ledger }: Engine): Batcher<RefundNotice, Movement | Refusal> {
  const lanes = new Lanes(ledger, 'refunds', markDone);
  return new Batcher(async (notices) => {
    const lines = byId(
      (
        await movementsById(
          db,
          notices.map(({ id }) => id),
        )
      ).filter(({ type }) => type === 'refund_due'),
    );
    const located = notices.map((notice) => {
      const line = lines.get(notice.id);
      return line && { ...notice, dropId: line.dropId, claimId: line.claimId };
    });
    return lanes.runFound(located, async () => noSuch('refund'));
  });
}
