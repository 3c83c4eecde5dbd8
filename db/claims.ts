import type { Knex } from 'knex';
import type { Page } from '../core/api/fields.ts';
import {
  type Claim,
  type ClaimStatus,
  type EntryClaim,
  type Holder,
  type OrderClaim,
  orderStatuses,
  type PlaceClaim,
  type ShareClaim,
} from '../core/claim.ts';
import type { RefusalCode } from '../core/refusal.ts';
import type { Db } from './connect.ts';
import { type Fields, inputTable } from './input-table.ts';
import { page, Table } from './table.ts';

/** Every kind of claim in one shape, as the table and the gate store it. What a kind lacks has the column's default. */
export type ClaimRow = Omit<OrderClaim, 'status' | 'position' | 'vouched' | 'waited'> & {
  vouched: number;
  waited: number;
  chances: number;
  status: ClaimStatus;
  reason: RefusalCode | null;
  position: number;
  minQuantity: number;
};

export function toClaimRow(claim: Claim): ClaimRow {
  const any: Partial<Omit<OrderClaim, 'status'> & Pick<ClaimRow, 'reason' | 'minQuantity'>> = claim;
  return {
    id: claim.id,
    dropId: claim.dropId,
    userId: claim.userId,
    name: claim.name,
    quantity: claim.quantity,
    status: claim.status,
    reason: any.reason ?? null,
    amountMinor: any.amountMinor ?? 0,
    position: any.position ?? 0,
    payBy: any.payBy ?? null,
    extensions: any.extensions ?? 0,
    paidAt: any.paidAt ?? null,
    reference: any.reference ?? null,
    minQuantity: any.minQuantity ?? 1,
    chargedMinor: any.chargedMinor ?? null,
    metadata: any.metadata ?? null,
    refundDueMinor: any.refundDueMinor ?? 0,
    refundDoneMinor: any.refundDoneMinor ?? 0,
    chances: claim.chances ?? 1,
    vouched: claim.vouched ? 1 : 0,
    waited: any.waited ? 1 : 0,
    version: claim.version,
    createdAt: claim.createdAt,
  };
}

/** A row has the fields of every kind, and its status says which of them count. */
export const toClaim = (row: ClaimRow): Claim =>
  Object.assign(row, {
    position: row.position || null,
    vouched: row.vouched === 1,
    waited: row.waited === 1,
  }) as Claim;

export const claimsIn = async <Of extends Claim = Claim>(rows: PromiseLike<ClaimRow[]>): Promise<Of[]> =>
  (await rows).map(toClaim) as Of[];

const fields: Fields<ClaimRow> = {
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
  minQuantity: 'number',
  chargedMinor: 'number',
  metadata: 'json',
  refundDueMinor: 'number',
  refundDoneMinor: 'number',
  chances: 'number',
  vouched: 'number',
  waited: 'number',
  version: 'number',
  createdAt: 'number',
};
export const claims = new Table<ClaimRow>('claims', fields);
const changing = (Object.keys(fields) as (keyof ClaimRow)[]).filter(
  (field) => !['id', 'dropId', 'userId', 'name'].includes(field),
);

export const insertClaims = (trx: Db, created: Claim[]): Promise<void> =>
  claims.insert(trx, created.map(toClaimRow));

/** Each transition is guarded by the status that it leaves. */
export function updateClaims(trx: Db, changed: { claim: Claim; was: ClaimStatus }[]): Promise<void> {
  const rows = changed.map(({ claim, was }) => Object.assign(toClaimRow(claim), { was }));
  return claims.update<{ was: ClaimStatus }>(trx, rows, {
    set: changing,
    extra: { was: 'text' },
    where: 'claims.status = input.was',
  });
}

export const claimsById = (db: Db, ids: string[]): Promise<Claim[]> =>
  claimsIn(claims.select(db, 'PRIMARY').whereIn('id', ids));

// A buyer may have any number of claims that are over. These two read one row for each buyer, whatever the number.

export const liveClaimsOf = (db: Db, buyers: Holder[]): Promise<Claim[]> =>
  claimsIn(claims.matching(db, 'one_per_buyer', ['userId', 'dropId'], buyers).where('live', 1));

/** In all drops. */
export const liveClaimsOfUsers = (db: Db, users: { userId: string }[]): Promise<Claim[]> =>
  claimsIn(claims.matching(db, 'one_per_buyer', ['userId'], users).where('live', 1));

/** Each buyer's latest claim that is no longer live. */
export async function lastEndedClaimsOf(db: Db, buyers: Holder[]): Promise<Claim[]> {
  // MySQL reads an index backwards only for constants, so each buyer who has any such claim gets a query of their own.
  const withAny: Holder[] = await db
    .select('user_id as userId', 'drop_id as dropId')
    .from(inputTable(db, { userId: 'text', dropId: 'id' }, buyers))
    .whereRaw(`(SELECT 1 FROM claims FORCE INDEX (one_per_buyer)
      WHERE claims.user_id = input.user_id AND claims.drop_id = input.drop_id AND live IS NULL LIMIT 1) = 1`);
  const queries = withAny.map(({ userId, dropId }) =>
    claims
      .select(db, 'one_per_buyer')
      .where({ user_id: userId, drop_id: dropId, live: null })
      .orderBy('id', 'desc')
      .limit(1),
  );
  return queries.length > 0 ? claimsIn(db.unionAll(queries, true) as Promise<ClaimRow[]>) : [];
}

type InTurn = Record<'unpaid' | 'paid' | 'confirmed', OrderClaim> & {
  waiting: PlaceClaim;
  entered: EntryClaim;
};

/**
 * For each drop, the first claims of a status: unpaid orders by deadline, the line by position, the rest by id.
 * With `units`, those who would not take so few are passed over.
 */
export function firstInTurn<Status extends keyof InTurn>(
  db: Db,
  status: Status,
  wanted: { dropId: string; limit: number; units?: number }[],
): Promise<InTurn[Status][]> {
  const queries = wanted.map(({ dropId, limit, units }) => {
    const query = claims
      .select(db, 'by_turn')
      .where({ drop_id: dropId, status })
      .orderBy('turn')
      .limit(limit);
    return units === undefined ? query : query.where('min_quantity', '<=', units);
  });
  return claimsIn(db.unionAll(queries, true) as Promise<ClaimRow[]>);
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
    yield chunk.map(toClaim);
    if (chunk.length < size) return;
    last = chunk.at(-1) as ClaimRow;
  }
}

export type OrderFilter = { dropId?: string; userId?: string; status?: ClaimStatus; after?: string };

/** Newest first, or for an export oldest first. */
export function listOrders(
  db: Db,
  filter: OrderFilter,
  order: 'asc' | 'desc',
  size?: number,
): Promise<Page<OrderClaim>> {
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

  // Across all sales, a page of each status is read, since any number of other rows may lie between.
  const acrossSales = (rows: number): Promise<ClaimRow[]> => {
    const pages = statuses.map((one) => ordersIn('by_status', [one]).limit(rows));
    return db.from(db.unionAll(pages, true).as('pages')).orderBy('id', order).limit(rows);
  };
  const limit = (rows: number): Promise<OrderClaim[]> =>
    claimsIn(index ? ordersIn(index, statuses).limit(rows) : acrossSales(rows));
  return page({ limit }, (claim) => claim.id, size);
}

export function listShares(db: Db, dropId: string, afterPosition: number): Promise<Page<ShareClaim>> {
  const query = claims.select(db, 'by_turn').where({ drop_id: dropId, status: 'claimed' });
  const limit = (rows: number): Promise<ShareClaim[]> =>
    claimsIn(query.where('turn', '>', afterPosition).orderBy('turn').limit(rows));
  return page({ limit }, (share) => String(share.position));
}

export const eraseClaims = (db: Db, dropId: string, limit: number): Promise<number> =>
  db('claims').where('drop_id', dropId).limit(limit).delete();
