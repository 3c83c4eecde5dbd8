// A version is not a history: after a restore or a failover, the ledger can reach the gate's version by other commits.
// So a commit also gives its drop a random stamp, which the gate takes over. The drop keeps the stamp at which its gate
// was last seen and those after it, oldest first. A gate with any other has seen commits that the ledger has lost.
import { randomInt } from 'node:crypto';

/** While the gate cannot be seen the list grows. At this length it stops, and later commits share the last stamp. */
const MAX_STAMPS = 8;

/** Where a gate stands. It lacks a version while it is half built, and both when it is missing. Then it may tell when its drop was last changed, as a finished one. */
export type Mark = { version: number | null; stamp: string | null; finishedAt?: number };

type Stamped = { version: number; stamps: string; updatedAt: number };

const listOf = ({ stamps }: Pick<Stamped, 'stamps'>): string[] => (stamps === '' ? [] : stamps.split(' '));
const versionOf = (stamp: string): number => Number.parseInt(stamp, 10);

export const lastStampOf = (drop: Pick<Stamped, 'stamps'>): string => listOf(drop).at(-1) ?? '';

/** The stamps of a drop that has just risen to its `version`, and whose gate was seen at `mark`. */
export function nextStamps(drop: Stamped, mark: Mark | undefined): string {
  const all = listOf(drop);
  const kept = all.slice(Math.max(all.indexOf(mark?.stamp ?? ''), 0));
  if (kept.length < MAX_STAMPS) kept.push(`${drop.version}.${randomInt(2 ** 30).toString(36)}`);
  return kept.join(' ');
}

/** Whether the gate has seen a commit that the ledger does not have. The ledger may lack the whole drop. */
export function isAheadOf(drop: Stamped | undefined, { version, stamp, finishedAt = 0 }: Mark): boolean {
  if (!drop) return version !== null || stamp !== null;
  if ((version ?? 0) > drop.version || finishedAt > drop.updatedAt) return true;
  const known = listOf(drop);
  if (!stamp || known.includes(stamp)) return false;
  // One from before all that are kept belongs to a Redis that came back with old data.
  return known[0] === undefined || versionOf(stamp) >= versionOf(known[0]);
}
