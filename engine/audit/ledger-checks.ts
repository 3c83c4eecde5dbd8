import type { Audit } from '../../core/api/operations.ts';
import { type ClaimStatus, holdingStatuses, orderStatuses } from '../../core/claim.ts';
import type { Drop, EnvelopeDrop, SaleDrop } from '../../core/drop.ts';
import { dueAt } from '../../core/due.ts';
import { hasDraw, isLineStopped } from '../../core/line.ts';
import { takesTickets } from '../../core/phases.ts';
import type { BuyerTotal, ClaimTotal, MovementTotal } from '../../db/totals.ts';

export type Problem = Audit['drops'][number]['problems'][number];
export type Totals = { claims: ClaimTotal[]; movements: MovementTotal[]; buyers: BuyerTotal | undefined };

/** Recovery is promised within this time, so what is older is stuck. */
export const STUCK_MS = 10_000;

type Figure = Exclude<keyof ClaimTotal, 'dropId' | 'status'>;

const sum = (totals: Totals, figure: Figure, statuses: ClaimStatus[]): number =>
  totals.claims.reduce((all, total) => all + (statuses.includes(total.status) ? total[figure] : 0), 0);

const moved = (totals: Totals, type: MovementTotal['type'], reason: MovementTotal['reason'] = null): number =>
  totals.movements.find((total) => total.type === type && total.reason === reason)?.amountMinor ?? 0;

export const unless = (holds: boolean, check: Problem['check'], detail: string): Problem[] =>
  holds ? [] : [{ check, detail }];

const same = (check: Problem['check'], what: string, found: number, expected: number): Problem[] =>
  unless(found === expected, check, `${what}: ${found}, but should be ${expected}`);

function saleMoney({ terms }: SaleDrop, totals: Totals): Problem[] {
  const prices = same(
    'money',
    "The orders' amounts",
    sum(totals, 'amountMinor', orderStatuses),
    sum(totals, 'units', orderStatuses) * terms.priceMinor,
  );
  if (terms.rehearsal) return prices;
  return [
    ...prices,
    ...same(
      'money',
      'Payments on the statement',
      moved(totals, 'payment'),
      sum(totals, 'paidMinor', ['paid', 'cancelled']),
    ),
    ...same(
      'money',
      'Refunds done',
      totals.movements.reduce((all, { refundedMinor }) => all + refundedMinor, 0),
      sum(totals, 'refundDoneMinor', orderStatuses),
    ),
    ...same(
      'money',
      'Refunds due for cancelled orders',
      moved(totals, 'refund_due', 'cancelled'),
      sum(totals, 'paidMinor', ['cancelled']),
    ),
  ];
}

function envelopeMoney(envelope: EnvelopeDrop, totals: Totals): Problem[] {
  const { terms, counts } = envelope;
  const shares = sum(totals, 'amountMinor', ['claimed']);
  const unclaimed = (terms.payBy === null ? terms.amountMinor : 0) - shares - counts.refundedMinor;
  const addsUp = takesTickets(envelope) ? unclaimed >= envelope.remaining : unclaimed === 0;
  const emptyShare = totals.claims.some(({ status, leastMinor }) => status === 'claimed' && leastMinor < 1);
  return [
    ...unless(
      addsUp,
      'money',
      `${unclaimed} is in no share or refund, with ${envelope.remaining} shares left`,
    ),
    ...unless(!emptyShare, 'money', 'A share is empty'),
    ...same('money', 'The shares', shares, counts.claimedMinor),
    ...same('money', 'Shares on the statement', moved(totals, 'share'), shares),
    ...same('money', 'The refund on the statement', moved(totals, 'envelope_refund'), counts.refundedMinor),
  ];
}

function saleCounts(sale: SaleDrop, totals: Totals): Problem[] {
  const { counts, remaining, workDueAt } = sale;
  const { leastWanted = Infinity, firstPosition = Infinity } =
    totals.claims.find(({ status }) => status === 'waiting') ?? {};
  const orders = totals.claims.filter(({ status }) => orderStatuses.includes(status));
  const lastServed = Math.max(...orders.map(({ lastPosition }) => lastPosition));
  return [
    ...same('stock', 'Unpaid units', counts.unpaidUnits, sum(totals, 'units', ['unpaid'])),
    ...same('line', 'Buyers in line', counts.waiting, sum(totals, 'claims', ['waiting'])),
    ...unless(
      remaining < leastWanted || workDueAt !== null || isLineStopped(sale),
      'line',
      `${counts.waiting} wait beside ${remaining} free units`,
    ),
    // On a waiting list, someone who holds out for more units is rightly passed.
    ...unless(
      !hasDraw(sale) || lastServed < firstPosition,
      'line',
      `Number ${lastServed} has an order while number ${firstPosition} waits`,
    ),
  ];
}

/** Holds a drop against its rows. All were read at one moment, so a running sale cannot raise a false alarm. */
export function ledgerProblems(drop: Drop, totals: Totals, now: number): Problem[] {
  const deadlines = [dueAt(drop), ...(drop.kind === 'sale' ? [drop.payDueAt, drop.workDueAt] : [])];
  const overdueMs = now - Math.max(Math.min(...deadlines.map((deadline) => deadline ?? now)), drop.updatedAt);
  return [
    ...same(
      'stock',
      'Units held and remaining',
      sum(totals, 'units', holdingStatuses) + drop.remaining,
      drop.stock,
    ),
    ...same('one_per_buyer', 'Second live claims', totals.buyers?.doubled ?? 0, 0),
    ...(drop.kind === 'sale'
      ? [...saleCounts(drop, totals), ...saleMoney(drop, totals)]
      : envelopeMoney(drop, totals)),
    ...unless(
      overdueMs < STUCK_MS,
      'stuck',
      `A deadline passed ${Math.floor(overdueMs / 1000)} s ago. Are a worker and a server running?`,
    ),
  ];
}
