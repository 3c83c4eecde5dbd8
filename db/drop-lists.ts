import type { Knex } from 'knex';
import { DROP_CURSOR, type Page } from '../core/api/fields.ts';
import type { SaleState } from '../core/api/sales.ts';
import type { Drop, EnvelopeDrop, Kind, SaleDrop } from '../core/drop.ts';
import { statesByPrecedence } from '../core/state.ts';
import type { Db } from './connect.ts';
import { type DropRow, drops, NO_POSITION, readable } from './drops.ts';
import { page, valueIn } from './table.ts';

type Query = Knex.QueryBuilder<Record<string, unknown>, DropRow[]>;

/** Earliest first, drops with the same start go by position. No index gives that order with the latest first. */
async function byStart<Of extends Drop>(
  query: Query,
  order: 'asc' | 'desc',
  after?: string,
): Promise<Page<Of>> {
  const [, startsAt, position = NO_POSITION, id] = DROP_CURSOR.exec(after ?? '') ?? [];
  const isAscending = order === 'asc';
  if (id) {
    const beyond = isAscending
      ? `starts_at > :startsAt OR (starts_at = :startsAt
          AND (list_position > :position OR (list_position = :position AND id > :id)))`
      : 'starts_at < :startsAt OR (starts_at = :startsAt AND id < :id)';
    query.whereRaw(`(${beyond})`, { startsAt: Number(startsAt), position: Number(position), id });
  }
  query.orderBy('starts_at', order);
  if (isAscending) query.orderBy('list_position');
  const rows = await page(query.orderBy('id', order), (row) =>
    (row.listPosition === NO_POSITION
      ? [row.startsAt, row.id]
      : [row.startsAt, row.listPosition, row.id]
    ).join('.'),
  );
  return { items: readable(rows.items) as Of[], next: rows.next };
}

const HAS_ROOM = `((remaining > 0 AND work_due_at IS NULL) OR ${valueIn('terms', 'mode')} <> 'first_come')`;
/** The conditions of core/state.ts, each with its opposite in a form that an index can serve. */
const CONDITIONS: Record<SaleState, [holds: string, fails: string]> = {
  ended: ['ends_at <= :now', 'ends_at > :now'],
  upcoming: ['starts_at > :now', 'starts_at <= :now'],
  paused: ['paused', 'NOT paused'],
  sold_out: [`NOT ${HAS_ROOM}`, HAS_ROOM],
  open: ['TRUE', 'FALSE'],
};

function inState(state: SaleState): string {
  const earlier = statesByPrecedence.slice(0, statesByPrecedence.indexOf(state));
  return [...earlier.map((other) => CONDITIONS[other][1]), CONDITIONS[state][0]].join(' AND ');
}

/** Buyers see a sale that is paused before its start as upcoming. Its operator must find it among the paused. */
const AWAITS_RESUMING = `paused AND ${CONDITIONS.ended[1]}`;

const NAMES = [
  ...['id', 'group_id'].map((column) => `SUBSTRING_INDEX(${column}, ':', -1)`),
  ...['title', 'sku'].map((term) => valueIn('terms', term)),
];
/** MariaDB's default collation would ignore case too, but it takes all emoji for one. */
const HAS_WORDS = NAMES.map(
  (name) => `LOCATE(LOWER(:words), LOWER(CONVERT(${name} USING utf8mb4)) COLLATE utf8mb4_bin)`,
).join(' OR ');

export type SaleFilter = { state?: SaleState; groupId?: string; after?: string };
/** `from` and `to` bound the start, and are part of the range. */
export type PublicSaleFilter = SaleFilter & { sku?: string; from?: string; to?: string };

/** Earliest start first, but ended sales latest first. */
export function publicSales(
  db: Db,
  { state, groupId, sku, from, to, after }: PublicSaleFilter,
  now: number,
): Promise<Page<SaleDrop>> {
  const query = drops.select(db).where('kind', 'sale').where('listed_at', '<=', now);
  if (state) query.whereRaw(inState(state), { now });
  if (groupId) query.where('group_id', groupId);
  if (sku) query.where('sku', sku);
  if (from) query.where('starts_at', '>=', Date.parse(from));
  if (to) query.where('starts_at', '<=', Date.parse(to));
  return byStart(query, state === 'ended' ? 'desc' : 'asc', after);
}

export type SlotRow = { startsAt: number; endsAt: number; sales: number; products: number };

/** The starts of the listed sales that end after `since`, earliest first: up to `limit` on each side of now. */
export async function publicSlots(db: Db, since: number, now: number, limit: number): Promise<SlotRow[]> {
  const side = (comparison: '<=' | '>', order: 'asc' | 'desc'): Promise<SlotRow[]> =>
    db
      .select(
        db.raw(`starts_at AS startsAt, MAX(ends_at) AS endsAt, COUNT(*) AS sales,
          COUNT(DISTINCT group_id) + COUNT(*) - COUNT(group_id) AS products`),
      )
      .fromRaw('drops FORCE INDEX (by_end)')
      .where('kind', 'sale')
      .where('ends_at', '>', since)
      .where('listed_at', '<=', now)
      .where('starts_at', comparison, now)
      .groupBy('starts_at')
      .orderBy('starts_at', order)
      .limit(limit);
  return [...(await side('<=', 'desc')).toReversed(), ...(await side('>', 'asc'))];
}

/** No index serves `words`: a search that finds little reads every sale. */
export function allDrops<Of extends Drop>(
  db: Db,
  kind: Kind,
  { state, words, groupId, isClaimed, after }: SaleFilter & { words?: string; isClaimed?: boolean },
): Promise<Page<Of>> {
  const query = drops.select(db).where('kind', kind).whereNot('phase', 'deleted');
  if (state) query.whereRaw(state === 'paused' ? AWAITS_RESUMING : inState(state), { now: Date.now() });
  if (isClaimed) query.whereRaw(`${valueIn('counts', 'claims')} > 0`);
  if (words) query.whereRaw(`(${HAS_WORDS})`, { words });
  if (groupId) query.where('group_id', groupId);
  return byStart(query, 'desc', after);
}

export function envelopesOfUser(db: Db, userId: string, after?: string): Promise<Page<EnvelopeDrop>> {
  const theirs = db('drops')
    .select('id as theirs')
    .where('sender_id', userId)
    .union(
      db('claims')
        .select('drop_id')
        .where({ user_id: userId, live: 1 })
        .where('drop_id', 'like', 'envelope:%'),
    );
  return byStart(drops.select(db).join(theirs.as('mine'), 'theirs', 'drops.id') as Query, 'desc', after);
}

/** Listed drops that were changed, shown, opened or ended between the two times. */
export async function publicNews(db: Db, since: number, now: number, limit: number): Promise<Drop[]> {
  const between = (column: string, index: string): Query =>
    drops
      .select(db, index)
      .whereIn('kind', ['sale', 'envelope'])
      .whereBetween(column, [since, now])
      .where('listed_at', '<=', now)
      .limit(limit);
  const rows = (await db.unionAll(
    [
      between('updated_at', 'by_update'),
      between('listed_at', 'by_listing'),
      between('starts_at', 'by_start'),
      between('ends_at', 'by_end'),
    ],
    true,
  )) as DropRow[];
  return readable(rows);
}

/** The first two envelopes of a campaign that end after `time`: one may be empty already, and the next announced. */
export async function nextInCampaign(db: Db, groupId: string, time: number): Promise<EnvelopeDrop[]> {
  const query = drops.select(db, 'by_group').where('group_id', groupId).where('ends_at', '>', time);
  return readable(await query.orderBy('ends_at').limit(2)) as EnvelopeDrop[];
}

export const dropRowsAfter = (db: Db, id: string, limit: number): Promise<DropRow[]> =>
  drops.select(db).where('id', '>', id).whereNot('phase', 'deleted').orderBy('id').limit(limit);
