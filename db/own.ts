// What buyers read of themselves, and how a server learns whose has changed.
import { PAGE_SIZE } from '../core/api/fields.ts';
import type { ClaimStatus } from '../core/claim.ts';
import type { Db } from './connect.ts';
import { inputTable } from './input-table.ts';

export type Shopper = { groupId: string; userId: string };
export type GroupClaim = Shopper & { dropId: string; status: ClaimStatus };

/** The live claims of these buyers in the sales of the groups beside them. */
export const liveClaimsInGroups = (db: Db, shoppers: Shopper[]): Promise<GroupClaim[]> =>
  db
    .distinct('claims.user_id as userId', 'drops.group_id as groupId', 'drops.id as dropId', 'status')
    .from(inputTable(db, { groupId: 'id', userId: 'text' }, shoppers))
    .joinRaw('STRAIGHT_JOIN drops FORCE INDEX (by_group) ON drops.group_id = input.group_id')
    .joinRaw(
      'STRAIGHT_JOIN claims FORCE INDEX (one_per_buyer) ON claims.user_id = input.user_id AND claims.drop_id = drops.id',
    )
    .where('live', 1) as Promise<GroupClaim[]>;

/** The sales in whose draw or line a buyer is, or was until it gave them nothing. Newest first. */
export const salesAwaitedBy = (db: Db, userId: string, lostSince: number): Promise<string[]> =>
  db
    .fromRaw('claims FORCE INDEX (one_per_buyer)')
    .where('user_id', userId)
    .whereRaw(
      `(status IN ('entered', 'waiting') OR (status = 'rejected' AND position <> 0 AND created_at >= ?))`,
      [lostSince],
    )
    .orderBy('id', 'desc')
    .limit(PAGE_SIZE)
    .pluck('drop_id');

export type ChangedDrop = { id: string; version: number; senderId: string | null };

/** Latest change first, hidden drops included. */
export const dropsChangedSince = (db: Db, since: number, limit: number): Promise<ChangedDrop[]> =>
  db
    .select('id', 'version', 'sender_id as senderId')
    .fromRaw('drops FORCE INDEX (by_update)')
    .where('updated_at', '>=', since)
    .orderBy('updated_at', 'desc')
    .limit(limit) as Promise<ChangedDrop[]>;

export type Versions = { dropId: string; after: number; upTo: number };

/** Whose claims were last changed in these versions of their drops. */
export function buyersChangedIn(db: Db, spans: Versions[], limit: number): Promise<string[]> {
  const query = db.fromRaw('claims FORCE INDEX (by_version)').limit(limit);
  for (const { dropId, after, upTo } of spans)
    query.orWhereRaw('(drop_id = ? AND version > ? AND version <= ?)', [dropId, after, upTo]);
  return query.pluck('user_id');
}

export type HistoryLine = { serial: number; at: number; action: string; subject: string };

export const latestHistory = (db: Db, limit: number): Promise<HistoryLine[]> =>
  db('changes').select('serial', 'at', 'action', 'subject').orderBy('serial', 'desc').limit(limit);

/** The groups of the campaigns that have an envelope to come, or have had none yet. */
export const currentCampaignIds = (db: Db, now: number): Promise<string[]> =>
  db('drop_groups')
    .whereNotNull('campaign')
    .whereRaw('COALESCE((SELECT MAX(ends_at) FROM drops WHERE group_id = drop_groups.id) > ?, TRUE)', [now])
    .orderBy('id')
    .limit(PAGE_SIZE)
    .pluck('id');
