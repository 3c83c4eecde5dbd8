import type { Page } from '../core/api/fields.ts';
import type { Db } from './connect.ts';
import { NOW_MS } from './shop.ts';
import { page, Table } from './table.ts';

export type BlockRow = {
  userId: string;
  /** Rises with every change to any block, in the order of their commits. */
  version: number;
  /** Null once it is lifted. */
  blockedAt: number | null;
  operator: string;
  reason: string | null;
  cancelOrders: number;
  /** When a worker is next to look for claims of theirs. */
  sweepAt: number | null;
};

const blocks = new Table<BlockRow>('blocks', {
  userId: 'text',
  version: 'number',
  blockedAt: 'number',
  operator: 'text',
  reason: 'text',
  cancelOrders: 'number',
  sweepAt: 'number',
});

export const blocksOf = (db: Db, userIds: string[]): Promise<BlockRow[]> =>
  blocks.select(db).whereIn('user_id', userIds).whereNotNull('blocked_at');

/** Makes this the only transaction that changes blocks. Versions start from the time, so none comes twice after a restore. */
export async function lockBlocks(trx: Db): Promise<{ now: number; lastVersion: number }> {
  const [[row]] = await trx.raw(
    `SELECT ${NOW_MS} AS now, GREATEST(blocks_version, ${NOW_MS}) AS lastVersion FROM shop FOR UPDATE`,
  );
  return row;
}

/** `saved` is in the order of its versions, and has each buyer once. */
export async function saveBlocks(trx: Db, saved: BlockRow[]): Promise<void> {
  if (saved.length === 0) return;
  await trx('blocks')
    .whereIn(
      'user_id',
      saved.map(({ userId }) => userId),
    )
    .delete();
  await blocks.insert(trx, saved);
  await trx('shop').update({ blocks_version: saved.at(-1)?.version });
}

export const blocksSince = (
  db: Db,
  version: number,
  limit: number,
): Promise<Pick<BlockRow, 'userId' | 'version' | 'blockedAt'>[]> =>
  db
    .select('user_id as userId', 'version', 'blocked_at as blockedAt')
    .fromRaw('blocks FORCE INDEX (by_version)')
    .where('version', '>', version)
    .orderBy('version')
    .limit(limit);

/** Newest first. */
export function listBlocks(db: Db, after?: string): Promise<Page<BlockRow>> {
  const query = blocks.select(db, 'by_version').whereNotNull('blocked_at');
  if (after) query.where('version', '<', Number(after));
  return page(query.orderBy('version', 'desc'), ({ version }) => String(version));
}

export const blocksToSweep = (db: Db, now: number, limit: number): Promise<BlockRow[]> =>
  blocks.select(db, 'by_sweep').where('sweep_at', '<=', now).orderBy('sweep_at').limit(limit);

/** A block that has been changed since it was read has another version, and keeps its own time. */
export async function setSweep(db: Db, swept: BlockRow[], sweepAt: number | null): Promise<void> {
  if (swept.length > 0)
    await db('blocks')
      .whereIn(
        'version',
        swept.map(({ version }) => version),
      )
      .update({ sweep_at: sweepAt });
}
