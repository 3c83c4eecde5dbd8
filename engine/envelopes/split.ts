import { randomInt } from 'node:crypto';

/** The next share of an equal split. The odd units go to the first claimers, one each. */
export const equalShare = (leftMinor: number, sharesLeft: number): number =>
  Math.ceil(leftMinor / sharesLeft);

/**
 * The next share of a random split: one unit, plus up to twice the mean of what is spare.
 * Rounding at random keeps its expected value exactly the mean, so no place in the line is better.
 * `below(n)` gives a uniform integer from 0 to n - 1.
 */
export function randomShare(
  leftMinor: number,
  sharesLeft: number,
  below: (limit: number) => number = randomInt,
): number {
  if (sharesLeft === 1) return leftMinor;
  const spare = leftMinor - sharesLeft;
  return 1 + Math.floor((below(2 * spare + 1) + below(sharesLeft)) / sharesLeft);
}
