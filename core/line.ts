// Where a sale's draw and its line stand. A waiting list, a raffle and a queue have the same line, and differ in
// whether it begins with a draw, and when.
import { type Drop, hasWorkDue, type SaleDrop } from './drop.ts';

/** A paced line that was not served for a while makes up for this much of that time at most. */
const CATCH_UP_MS = 500;

export const isRaffle = (drop: Drop): boolean => drop.terms.mode === 'raffle';
export const isQueue = (drop: Drop): boolean => drop.terms.mode === 'queue';
export const hasDraw = (drop: Drop): boolean => drop.terms.mode !== 'first_come';
export const hasLine = (sale: SaleDrop): boolean => sale.terms.waitlist || isQueue(sale);

export const drawsAt = (sale: SaleDrop): number => (isQueue(sale) ? sale.startsAt : sale.endsAt);

/** From here on nobody gets into the draw or out of it, and the seed will be shown. */
export const hasDrawBegun = (sale: SaleDrop): boolean =>
  hasDraw(sale) && (sale.phase !== 'running' || sale.terms.draw !== null);

export const awaitsDraw = (drop: Drop): boolean =>
  drop.kind === 'sale' && hasDraw(drop) && !hasDrawBegun(drop);

export const isDrawn = (sale: SaleDrop): boolean =>
  hasDrawBegun(sale) && sale.phase !== 'drawing' && (sale.terms.calledOff?.wasDrawn ?? true);

/** A queue's orders come first. Once someone has to wait, all behind them will, and are told their numbers ahead. */
export const hasNumbersAhead = (sale: SaleDrop): boolean =>
  isQueue(sale) && sale.phase === 'drawing' && sale.counts.waiting > 0;

/**
 * A raffle's runners-up are told that they will get nothing once no order is unpaid. They keep their places all the
 * same, so a unit that comes free after that still goes to the next in drawn order.
 */
export const isResting = (sale: SaleDrop): boolean =>
  isRaffle(sale) &&
  (sale.phase === 'finished' ||
    (sale.phase === 'closed' && sale.counts.unpaidUnits === 0 && !hasWorkDue(sale)));

/** Whether the line is to get no unit for now, though some may be free. */
export const isLineStopped = (sale: SaleDrop): boolean => !hasLine(sale) || (isQueue(sale) && sale.paused);

const paceFrom = (sale: SaleDrop, now: number): number =>
  Math.max(sale.counts.nextOrderAt, now - CATCH_UP_MS);

/** How many orders the sale's pace allows just now. */
export function ordersAllowed(sale: SaleDrop, now: number): number {
  const { ordersPerSecond } = sale.terms;
  if (isQueue(sale) && sale.paused) return 0;
  if (ordersPerSecond === null) return Infinity;
  return Math.max(Math.floor(((now - paceFrom(sale, now)) * ordersPerSecond) / 1000) + 1, 0);
}

export function countTowardPace(sale: SaleDrop, now: number): void {
  const { ordersPerSecond } = sale.terms;
  if (ordersPerSecond !== null) sale.counts.nextOrderAt = paceFrom(sale, now) + 1000 / ordersPerSecond;
}
