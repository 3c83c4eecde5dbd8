import { inSeconds, saleInput } from '../support/stack.ts';
import {
  buyAndPay,
  buyOrWait,
  justClaim,
  proveMembership,
  queueUp,
  raceForSizes,
  scalpOrWait,
} from './journeys.ts';

/** Short, so that orders expire in the middle of a fault. */
const PAY_WITHIN_SECONDS = 2;

/** Each feature's drops, what its buyers do, and how many come before, with and during a fault. */
export function features(random, closesInSeconds, faults, audience) {
  const endsAt = inSeconds(closesInSeconds);
  const sale = (name, fields) => ({
    kind: 'sale',
    name,
    terms: saleInput({ payWithinSeconds: null, ...fields }),
  });
  const paid = { payWithinSeconds: PAY_WITHIN_SECONDS };
  const envelope = {
    senderId: 'sender-1',
    amountMinor: random.between(100, 100_000),
    currency: 'CNY',
    shares: random.between(12, 32) * faults,
    split: random.pick(['random', 'equal']),
    endsAt,
  };
  const groupId = `shoe-${crypto.randomUUID()}`;
  const raffle = { stock: 5, mode: 'raffle', waitlist: random.oneIn(2), endsAt };
  const queue = {
    ...paid,
    stock: 6,
    mode: 'queue',
    // The first fault strikes after about half a second, so before, during or after the shuffle.
    startsAt: inSeconds(random.between(300, random.pick([900, closesInSeconds * 1000])) / 1000),
    ordersPerSecond: random.pick([null, 10]),
    rewardLosses: random.oneIn(2),
  };
  return [
    [
      buyAndPay,
      [10, 24, 10],
      sale('sale', { ...paid, stock: random.between(20, 45) * faults, maxPerBuyer: 2 }),
    ],
    [justClaim, [5, 15, 8], { kind: 'envelope', name: 'envelope', terms: envelope }],
    [buyOrWait, [8, 6, 3], sale('waitlist', { ...paid, stock: 6, waitlist: true })],
    [justClaim, [4, 8, 4], sale('raffle', raffle)],
    [queueUp, [6, 5, 4], sale('queue', queue)],
    [proveMembership, [2, 6, 4], sale('members', { stock: 20 * faults, audience })],
    [scalpOrWait, [3, 3, 2], sale('scalped', { ...paid, stock: 3, waitlist: true })],
    [raceForSizes, [2, 7, 3], sale('small', { stock: 4, groupId }), sale('large', { stock: 6, groupId })],
    [justClaim, [2, 4, 6], sale('plenty', { stock: 20 * faults })],
  ];
}
