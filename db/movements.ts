import type { Knex } from 'knex';
import type { Page } from '../core/api/fields.ts';
import type { Movement, Refund, RefundReason, StatementTotal } from '../core/api/orders.ts';
import { withoutKind } from '../core/drop.ts';
import { idPrefixAt, timeOfId } from '../core/ids.ts';
import { iso, isoOrNull } from '../core/time.ts';
import type { Db } from './connect.ts';
import { page, Table } from './table.ts';

/** What money moved for: an order or a share, or else the envelope itself. */
export type Subject = { dropId: string; claimId: string | null };

export type MovementRow = Subject &
  Pick<Movement, 'id' | 'type' | 'userId' | 'amountMinor' | 'currency'> & {
    reference: string | null;
    reason: RefundReason | null;
    /** The amount that the shop's notice was for, where the provider took another. */
    billedMinor: number | null;
    refundedAt: number | null;
    refundReference: string | null;
  };

// The column takes no NULL, so a line about no claim has the empty text there.
const stored = <Row extends Subject>(row: Row): Row => (row.claimId === null ? { ...row, claimId: '' } : row);
const loaded = (row: MovementRow): MovementRow => ({ ...row, claimId: row.claimId || null });

const movements = new Table<MovementRow>('movements', {
  id: 'id',
  type: 'id',
  dropId: 'id',
  claimId: 'id',
  userId: 'text',
  amountMinor: 'number',
  currency: 'id',
  reference: 'text',
  reason: 'id',
  billedMinor: 'number',
  refundedAt: 'number',
  refundReference: 'text',
});

export function toMovement(row: MovementRow): Movement {
  const dropId = withoutKind(row.dropId);
  return {
    id: row.id,
    at: iso(timeOfId(row.id)),
    type: row.type,
    userId: row.userId,
    amountMinor: row.amountMinor,
    currency: row.currency,
    ...(row.dropId.startsWith('sale:')
      ? { saleId: dropId, orderId: row.claimId ?? undefined }
      : { envelopeId: dropId, shareId: row.claimId ?? undefined }),
    reference: row.reference ?? undefined,
    reason: row.reason ?? undefined,
    refundedAt: isoOrNull(row.refundedAt) ?? undefined,
    refundReference: row.refundReference ?? undefined,
  };
}

export const insertMovements = (trx: Db, rows: MovementRow[]): Promise<void> =>
  movements.insert(trx, rows.map(stored));

export const movementsFor = async (db: Db, subjects: Subject[]): Promise<MovementRow[]> =>
  (await movements.matching(db, 'by_subject', ['dropId', 'claimId'], subjects.map(stored))).map(loaded);

export const movementsById = async (db: Db, ids: string[]): Promise<MovementRow[]> =>
  (await movements.select(db, 'PRIMARY').whereIn('id', ids)).map(loaded);

export const markRefunded = (trx: Db, lines: MovementRow[]): Promise<void> =>
  movements.update(trx, lines, {
    set: ['refundedAt', 'refundReference'],
    where: 'movements.refunded_at IS NULL',
  });

export type StatementFilter = {
  from?: number;
  to?: number;
  type?: Movement['type'];
  status?: Refund['status'];
  after?: string;
};

/** Oldest first, from `from` up to but not including `to`. Ids start with their time, so they are the index. */
function linesIn(
  db: Db,
  { from, to, type, status, after }: StatementFilter,
): Knex.QueryBuilder<Record<string, unknown>, MovementRow[]> {
  const query = movements.select(db, type ? 'by_type' : 'PRIMARY');
  if (type) query.where('type', type);
  if (status)
    query.where('type', 'refund_due').whereRaw(`refunded_at IS ${status === 'due' ? 'NULL' : 'NOT NULL'}`);
  if (from !== undefined) query.where('id', '>=', idPrefixAt(from));
  if (to !== undefined) query.where('id', '<', idPrefixAt(to));
  if (after) query.where('id', '>', after);
  return query.orderBy('id');
}

export async function listMovements(db: Db, filter: StatementFilter, size?: number): Promise<Page<Movement>> {
  const { items, next } = await page(linesIn(db, filter), (row) => row.id, size);
  return { items: items.map(loaded).map(toMovement), next };
}

/** So many are added up in a fraction of a second. */
const LINES_PER_TOTAL = 100_000;

/** The totals of the first `size` lines. Where more may follow, `next` leads to the totals of those. */
export async function sumMovements(
  db: Db,
  filter: Omit<StatementFilter, 'status'>,
  size = LINES_PER_TOTAL,
): Promise<Page<StatementTotal>> {
  const some = linesIn(db, filter)
    .clearSelect()
    .select('id', 'type', 'currency', 'amount_minor', 'refunded_at');
  const rows: (StatementTotal & { lastId: string })[] = await db
    .select('type', 'currency')
    .select(
      db.raw(`COUNT(*) AS \`lines\`, SUM(amount_minor) AS amountMinor, MAX(id) AS lastId,
        SUM(IF(refunded_at IS NULL, 0, amount_minor)) AS refundedMinor`),
    )
    .from(some.limit(size).as('some_lines'))
    .groupBy('type', 'currency')
    .orderBy(['type', 'currency']);
  const isFull = rows.reduce((sum, { lines }) => sum + lines, 0) === size;
  const lastIds = rows.map(({ lastId }) => lastId).sort();
  return {
    items: rows.map(({ lastId: _lastId, ...total }) => total),
    next: isFull ? (lastIds.at(-1) as string) : null,
  };
}
