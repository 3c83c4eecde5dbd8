// What a waiting buyer can work out from their own number and the public sale, without asking again.
import type { Result } from '../../../core/api/claims.ts';
import type { Sale } from '../../../core/api/sales.ts';

export type Waiting = Extract<Result, { status: 'waiting' }>;

/** A place moves up when others leave, which is no news of the buyer's own. Further back, each step matters less. */
export const FRONT_OF_LINE = 50;

/** Seconds between a page's reads: more as the crowd grows, so that a cache gets about 100,000 a second at most. */
const FOLLOW = { least: 2, most: 10, buyersPerSecond: 100_000 };
/** A whole queue that has to ask at once spreads its calls, to 20,000 a second. */
const SPREAD_MS_PER_BUYER = 0.05;

/** Never better than the true place: those who have left since the buyer's last read may still be counted. */
export const placeOf = ({ position, number }: Waiting, { serving }: Sale): number =>
  number === undefined ? position : Math.max(Math.min(position, number - serving), 1);

/** Whether the buyer waits in a queue and their turn is not near, so that the public sale tells all there is to know. */
export const isFarBack = (result: Result, sale: Sale): boolean =>
  sale.mode === 'queue' &&
  (result.status === 'entered' || (result.status === 'waiting' && placeOf(result, sale) > FRONT_OF_LINE));

/** Until the draw is over, some of the line still count as entries. */
export const lengthOf = ({ entered, waiting }: Sale): number => entered + waiting;

/** Whether the public sale shows that this entry or place is no longer what the buyer was last told. */
export function isOvertaken(result: Result, sale: Sale): boolean {
  if (result.status === 'entered') return sale.calledOff || sale.drawn !== null;
  if (result.status !== 'waiting') return false;
  return sale.calledOff || lengthOf(sale) === 0 || sale.serving >= (result.number ?? Infinity);
}

const crowdOf = (sale: Sale): number => Math.max(lengthOf(sale), sale.drawn ?? 0);

/** How often a page reads a queue's public sale. In whole seconds, or each new entrant would start its timer again. */
export const followMsOf = (sale: Sale): number =>
  1000 * Math.min(Math.max(Math.round(crowdOf(sale) / FOLLOW.buyersPerSecond), FOLLOW.least), FOLLOW.most);

/** Over how long the pages that are overtaken together spread their reads. A turn comes to few, and cannot wait. */
export const spreadMsOf = (result: Result, sale: Sale): number =>
  result.status === 'waiting' && !isFarBack(result, sale) ? 0 : crowdOf(sale) * SPREAD_MS_PER_BUYER;

export type Outlook = 'likely' | 'if_returned' | 'remote' | 'none';

/** Those ahead are taken to want as many units as the line does on average. */
export function outlookAt(place: number, { remaining, unpaid, waiting, wanted }: Sale): Outlook {
  const unitsAhead = (place - 1) * (waiting > 0 ? wanted / waiting : 1);
  if (remaining + unpaid === 0) return 'none';
  if (unitsAhead < remaining) return 'likely';
  return unitsAhead < remaining + unpaid ? 'if_returned' : 'remote';
}

/** The wait at the sale's pace, rounded up to a unit that does not look exact. */
export function secondsUntil(place: number, ordersPerSecond: number): number {
  const seconds = place / ordersPerSecond;
  const unit = seconds <= 50 ? 10 : seconds <= 5400 ? 60 : 3600;
  return Math.ceil(seconds / unit) * unit;
}
