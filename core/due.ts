// When a drop next needs a worker.
import { type Drop, hasWorkDue, type SaleDrop, waitingIn } from './drop.ts';
import { awaitsDraw, drawsAt, isLineStopped, isRaffle } from './line.ts';

/** The crowd that is still polling when a drop closes gets its answers from the gate, not from MySQL. */
const LINGER_MS = 5000;

/** Whether people wait who must be told that nothing can come back. A raffle's runners-up keep their places. */
export const hasLineToDismiss = (drop: Drop): boolean => waitingIn(drop) > 0 && !isRaffle(drop);

const mayStillGive = (sale: SaleDrop): boolean =>
  sale.counts.unpaidUnits > 0 ||
  hasWorkDue(sale) ||
  (hasLineToDismiss(sale) && isLineStopped(sale) && sale.remaining > 0);

/** When the drop next moves to another phase by itself. A draw waits while its sale is paused. */
export function dueAt(drop: Drop): number | null {
  switch (drop.phase) {
    case 'scheduled':
      return drop.terms.visibleAt;
    case 'unfunded':
    case 'running':
      if (drop.kind === 'envelope' || !awaitsDraw(drop)) return drop.endsAt;
      return drop.paused ? null : drawsAt(drop);
    case 'drawing':
      return drawsAt(drop as SaleDrop);
    case 'closed':
      if (drop.kind === 'sale' && mayStillGive(drop)) return null;
      return drop.updatedAt + (hasLineToDismiss(drop) ? 0 : LINGER_MS);
    case 'deleted':
      return drop.updatedAt;
    case 'finished':
      return null;
  }
}

export const awaitsStart = (drop: Drop): boolean =>
  drop.kind === 'sale' && drop.phase === 'running' && drop.counts.awaitsStart === 1;

/** The same, or before that the start of which the shop is to be told. */
export const wakesAt = (drop: Drop): number | null => (awaitsStart(drop) ? drop.startsAt : dueAt(drop));

export const REMIND_BEFORE_MS = 5 * 60_000;

/** When the shop is to remind those who have asked. Nobody is sent to a sale that is hidden, paused or over. */
export function remindsAt(drop: Drop): number | null {
  if (drop.kind !== 'sale' || drop.counts.toRemind === 0) return null;
  const isOver = drop.phase === 'deleted' || drop.terms.calledOff !== null || drop.endsAt <= drop.updatedAt;
  return isOver || drop.paused ? null : Math.max(drop.startsAt - REMIND_BEFORE_MS, drop.terms.visibleAt ?? 0);
}
