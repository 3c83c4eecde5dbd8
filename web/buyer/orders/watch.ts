import type { Order } from '../../../core/api/orders.ts';

/** For this long after the deadline, any payment may still bring an order back or become a refund. */
const LATE_NOTICE_MS = 3_600_000;

export const WATCH_MS = { closely: 2500, loosely: 5000, rarely: 30_000 };

export const mayHearOfPayment = (payBy: string | undefined, now: number): boolean =>
  payBy !== undefined && now - Date.parse(payBy) < LATE_NOTICE_MS;

/** How soon to look at an order again. None is ever final: the shop may cancel and refund even a paid one. */
export function watchMs({ status, refund, payBy }: Order, now: number): number {
  if (status === 'unpaid') return WATCH_MS.closely;
  const lapsed = status === 'expired' || status === 'cancelled';
  const isOpen = refund ? refund.status === 'due' : lapsed && mayHearOfPayment(payBy, now);
  return isOpen ? WATCH_MS.loosely : WATCH_MS.rarely;
}
