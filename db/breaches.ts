// Looks for claims that the rules about who may buy should have kept out. Each gives ids of sales.
import type { SaleDrop } from '../core/drop.ts';
import { storedId } from './audiences.ts';
import type { Db } from './connect.ts';

/** A draw that is under way turns a blocked buyer's entry away when it gets to it. */
export const salesWithBlocked = (db: Db, blockedBefore: number): Promise<string[]> =>
  db
    .distinct()
    .fromRaw(
      `blocks STRAIGHT_JOIN claims FORCE INDEX (one_per_buyer) ON claims.user_id = blocks.user_id
        STRAIGHT_JOIN drops ON drops.id = claims.drop_id`,
    )
    .where('blocked_at', '<', blockedBefore)
    .whereRaw(`(status IN ('unpaid', 'waiting') OR (status = 'entered' AND phase <> 'drawing'))`)
    .pluck('claims.drop_id');

/** Release 0.1.0 let a buyer enter every size, so only entries from after the upgrade count. */
export async function groupsWithDoubleEntries(db: Db, groupIds: string[]): Promise<string[]> {
  const rows: { groupId: string }[] = await db('drops')
    .joinRaw(`STRAIGHT_JOIN claims FORCE INDEX (by_turn) ON claims.drop_id = drops.id AND status = 'entered'`)
    .distinct('group_id as groupId')
    .whereIn('group_id', groupIds)
    .whereRaw(
      `claims.created_at > (SELECT 1000 * UNIX_TIMESTAMP(MAX(migration_time)) FROM knex_migrations WHERE name = '004-audiences')`,
    )
    .groupBy('group_id', 'user_id')
    .havingRaw('COUNT(*) > 1');
  return rows.map(({ groupId }) => groupId);
}

export async function lastChangeOf(db: Db, subjects: string[]): Promise<number> {
  return (await db('changes').whereIn('subject', subjects).max('at as at').first())?.at ?? 0;
}

/** How many claims were made in a span of time for buyers whom no token vouched for and none of these audiences lists. */
export async function countOutsiders(
  db: Db,
  sale: SaleDrop,
  audiences: string[],
  [from, until]: [number, number],
): Promise<number> {
  const [row] = await db
    .count('* as outsiders')
    .fromRaw('claims FORCE INDEX (by_drop)')
    .where({ drop_id: sale.id, vouched: 0 })
    .whereNot('status', 'rejected')
    .whereBetween('created_at', [from, until])
    .whereNotExists(
      db('members').whereIn('group_id', audiences.map(storedId)).whereRaw('members.user_id = claims.user_id'),
    );
  return (row as { outsiders: number }).outsiders;
}
