// What follows from a delivery that failed, for the event and for the others of its type.
import type { EventRow } from '../../db/events.ts';
import type { Failure } from './receiver.ts';

/** The pause doubles from a second to an hour, so this many attempts span three days or more. */
const MAX_ATTEMPTS = 84;
const MAX_PAUSE_MS = 3_600_000;
/** Events that failed together would otherwise come back together. */
const JITTER = 0.25;

/** The answers with which a receiver, or the proxy before it, says that it has too much to do. */
const OVERLOADED = new Set([429, 502, 503, 504]);
export const MIN_REST_MS = 1000;
/** The answer may have been about one event alone, which must not hold up its type for an hour. */
const MAX_REST_MS = 60_000;

export function afterAttempt<Row extends EventRow>(
  event: Row,
  failure: Failure | undefined,
  now: number,
): Row {
  const attempts = event.attempts + 1;
  if (!failure) return { ...event, attempts, status: 'delivered', nextAttemptAt: null, lastError: null };
  const lastError = failure.error.slice(0, 200);
  if (attempts >= MAX_ATTEMPTS)
    return { ...event, attempts, status: 'failed', nextAttemptAt: null, lastError };
  const pauseMs = Math.min(Math.max(1000 * 2 ** event.attempts, failure.retryAfterMs ?? 0), MAX_PAUSE_MS);
  const nextAttemptAt = now + Math.round(pauseMs * (1 + JITTER * Math.random()));
  return { ...event, attempts, status: 'retrying', nextAttemptAt, lastError };
}

/** For how long no other event of the same type should be sent. */
export const restMsAfter = ({ status = 0, retryAfterMs = MIN_REST_MS }: Failure): number =>
  OVERLOADED.has(status) ? Math.min(retryAfterMs, MAX_REST_MS) : 0;
