/** For this long after the deadline, any payment may still bring an order back or become a refund. */
const LATE_NOTICE_MS = 3_600_000;

export const mayHearOfPayment = (payBy: string | undefined, now: number): boolean =>
  payBy !== undefined && now - Date.parse(payBy) < LATE_NOTICE_MS;
