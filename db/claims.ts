import type { Knex } from 'knex';
import type { Page } from '../core/api/fields.ts';
import { type Claim, type ClaimStatus, orderStatuses } from '../core/claim.ts';
import type { Db } from './connect.ts';
import { page, Table } from './table.ts';

const claims = new Table<Claim>('claims', {
  id: 'id',
  dropId: 'id',
  userId: 'text',
  name: 'text',
  quantity: 'number',
  status: 'id',
  reason: 'id',
  amountMinor: 'number',
  position: 'number',
  payBy: 'number',
  extensions: 'number',
  paidAt: 'number',
  reference: 'text',
  version: 'number',
  createdAt: 'number',
});

export const insertClaims = (trx: Db, created: Claim[]): Promise<void> => claims.insert(trx, created);

/** Each transition is guarded by the status that it leaves. */
export function updateClaims(trx: Db, changed: (Claim & { was: ClaimStatus })[]): Promise<void> {
  return claims.update<{ was: ClaimStatus }>(trx, changed, {
    set: [
      'quantity',
      'status',
      'reason',
      'amountMinor',
      'position',
      'payBy',
      'extensions',
      'paidAt',
      'reference',
      'version',
      'createdAt',
    ],
    extra: { was: 'text' },
    where: 'claims.status = given.was',
  });
}

export const claimsById = (db: Db, ids: string[]): Promise<Claim[]> =>
  claims.select(db, 'PRIMARY').whereIn('id', ids);

/** Every claim, live or not, of each buyer in the drop beside them. */
export const claimsOfBuyers = (db: Db, buyers: { dropId: string; userId: string }[]): Promise<Claim[]> =>
  claims.matching(db, 'one_per_buyer', ['userId', 'dropId'], buyers);

/** For each drop, the first claims of a status: unpaid orders by deadline, or the line by position. */
export function firstInTurn(
  db: Db,
  status: ClaimStatus,
  wanted: { dropId: string; limit: number }[],
): Promise<Claim[]> {
  const queries = wanted.map(({ dropId, limit }) =>
    claims.select(db, 'by_turn').where({ drop_id: dropId, status }).orderBy('turn').limit(limit),
  );
  return db.unionAll(queries, true) as Promise<Claim[]>;
}

/** The claims that changed after a version of their drop, oldest change first. */
export async function* claimsSince(
  db: Db,
  dropId: string,
  version: number,
  size: number,
): AsyncGenerator<Claim[]> {
  // No id sorts after "~", so the first chunk starts with the next version.
  let last = { version, id: '~' };
  for (;;) {
    const chunk = await claims
      .select(db, 'by_version')
      .where('drop_id', dropId)
      .whereRaw('(version > ? OR (version = ? AND id > ?))', [last.version, last.version, last.id])
      .orderBy(['version', 'id'])
      .limit(size);
    yield chunk;
    if (chunk.length < size) return;
    last = chunk.at(-1) as Claim;
  }
}

export type OrderFilter = { dropId?: string; userId?: string; status?: ClaimStatus; after?: string };

/** Newest first, or for an export oldest first. */
export function listOrders(
  db: Db,
  filter: OrderFilter,
  order: 'asc' | 'desc',
  size?: number,
): Promise<Page<Claim>> {
  const { dropId, userId, status, after } = filter;
  const statuses = status ? [status] : orderStatuses;
  const ordersIn = (index: string, wanted: ClaimStatus[]): Knex.QueryBuilder => {
    const query = claims.select(db, index).whereIn('status', wanted).orderBy('id', order);
    if (userId) query.where('user_id', userId);
    if (dropId) query.where('drop_id', dropId);
    // Orders without a deadline share one turn, so the index has them by id.
    if (status && status !== 'unpaid') query.where('turn', 0);
    if (after) query.where('id', order === 'asc' ? '>' : '<', after);
    return query;
  };
  // A sale's few unpaid orders are best sorted, and its many are best picked from everyone's.
  const bySaleAndStatus = status === 'unpaid' ? 'by_turn, by_status' : 'by_turn';
  const index = (userId && 'one_per_buyer') || (dropId && (status ? bySaleAndStatus : 'by_drop'));
  if (index) return page(ordersIn(index, statuses), (claim) => claim.id, size);

  // Across all sales, a page of each status is read, since any number of other rows may lie between.
  const limit = (rows: number): Promise<Claim[]> => {
    const pages = statuses.map((one) => ordersIn('by_status', [one]).limit(rows));
    return db.from(db.unionAll(pages, true).as('pages')).orderBy('id', order).limit(rows);
  };
  return page({ limit }, (claim) => claim.id, size);
}

export function listShares(db: Db, dropId: string, afterPosition: number): Promise<Page<Claim>> {
  const query = claims.select(db, 'by_turn').where({ drop_id: dropId, status: 'claimed' });
  return page(query.where('turn', '>', afterPosition).orderBy('turn'), (claim) => String(claim.position));
}

/** A raffle's entries: those that are drawn, in their order, after those that are not yet. */
export function entryIds(db: Db, dropId: string): Promise<string[]> {
  const entries = db('claims').where('drop_id', dropId).whereRaw(`(status = 'entered' OR position > 0)`);
  return entries.orderBy('position').pluck('id');
}

export const eraseClaims = (db: Db, dropId: string, limit: number): Promise<number> =>
  db('claims').where('drop_id', dropId).limit(limit).delete();
