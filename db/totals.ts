// Sums over the rows themselves, for the audit to hold against the totals that the drops carry.
import { type ClaimStatus, holdingStatuses, liveStatuses } from '../core/claim.ts';
import type { Db } from './connect.ts';
import type { MovementRow } from './movements.ts';

export type ClaimTotal = {
  dropId: string;
  status: ClaimStatus;
  claims: number;
  units: number;
  amountMinor: number;
  paidMinor: number;
  leastMinor: number;
  leastWanted: number;
  firstPosition: number;
  lastPosition: number;
  refundDoneMinor: number;
};
export type BuyerTotal = { dropId: string; buyers: number; doubled: number };
export type MovementTotal = Pick<MovementRow, 'dropId' | 'type' | 'reason' | 'amountMinor'> & {
  refundedMinor: number;
};

const claimsOf = (db: Db, dropIds: string[], columns: string): ReturnType<Db['select']> =>
  db
    .select(db.raw(`drop_id AS dropId, ${columns}`))
    .fromRaw('claims FORCE INDEX (by_drop)')
    .whereIn('drop_id', dropIds);

export function claimTotals(db: Db, dropIds: string[]): Promise<ClaimTotal[]> {
  const columns = `status, COUNT(*) AS claims, SUM(quantity) AS units, SUM(amount_minor) AS amountMinor,
    SUM(IF(paid_at IS NULL, 0, COALESCE(charged_minor, amount_minor))) AS paidMinor, MIN(amount_minor) AS leastMinor,
    MIN(position) AS firstPosition, MAX(position) AS lastPosition, MIN(min_quantity) AS leastWanted, SUM(refund_done_minor) AS refundDoneMinor`;
  return claimsOf(db, dropIds, columns).groupBy('drop_id', 'status') as Promise<ClaimTotal[]>;
}

/** Counted from the statuses, so that it does not rest on the unique index that it checks. */
export function buyerTotals(db: Db, dropIds: string[]): Promise<BuyerTotal[]> {
  const live = `status IN (${liveStatuses.map((status) => `'${status}'`).join(', ')})`;
  // A drop's first version is 1. A ticket that was rejected before that is one that no gate ever hears of.
  const columns = `COUNT(DISTINCT IF(version > 0, user_id, NULL)) AS buyers,
    SUM(${live}) - COUNT(DISTINCT IF(${live}, user_id, NULL)) AS doubled`;
  return claimsOf(db, dropIds, columns).groupBy('drop_id') as Promise<BuyerTotal[]>;
}

export function movementTotals(db: Db, dropIds: string[]): Promise<MovementTotal[]> {
  return db('movements')
    .select(
      db.raw(`drop_id AS dropId, type, reason, SUM(amount_minor) AS amountMinor,
      SUM(IF(refunded_at IS NULL, 0, amount_minor)) AS refundedMinor`),
    )
    .whereIn('drop_id', dropIds)
    .groupBy('drop_id', 'type', 'reason');
}

/** The groups in which some buyer holds more than the cap has ever allowed. */
export async function groupsOverCap(db: Db, groupIds: string[]): Promise<string[]> {
  const rows: { groupId: string }[] = await db('drops')
    .join('claims', 'claims.drop_id', 'drops.id')
    .join('drop_groups', 'drop_groups.id', 'drops.group_id')
    .distinct('group_id as groupId')
    .whereIn('group_id', groupIds)
    .whereIn('status', holdingStatuses)
    .groupBy('group_id', 'group_period', 'user_id')
    .havingRaw('COUNT(*) > MAX(highest_cap)');
  return rows.map(({ groupId }) => groupId);
}
