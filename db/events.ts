import type { Knex } from 'knex';
import type { Page } from '../core/api/fields.ts';
import {
  type Undelivered,
  type EventStatus,
  EventType,
  MAX_EVENTS_COUNTED,
  type StoredEvent,
} from '../core/api/operations.ts';
import { idPrefixAt } from '../core/ids.ts';
import { isoOrNull } from '../core/time.ts';
import { type Db, transact } from './connect.ts';
import { page, Table } from './table.ts';

export type EventRow = {
  id: string;
  /** Exactly what is signed and sent. */
  body: string;
  status: EventStatus;
  attempts: number;
  nextAttemptAt: number | null;
  lastError: string | null;
};

/** The rows of release 0.1.0 have the empty type, and are sent as if that were one more. */
export const STORED_TYPES = [...EventType.options, ''] as const;
export type StoredType = (typeof STORED_TYPES)[number];
export type TypedEventRow = EventRow & { type: StoredType; orderId?: string | null };

const events = new Table<TypedEventRow>('events', {
  id: 'id',
  type: 'id',
  orderId: 'id',
  body: 'json',
  status: 'id',
  attempts: 'number',
  nextAttemptAt: 'number',
  lastError: 'text',
});

const toEvent = ({ body, nextAttemptAt, orderId: _orderId, ...row }: TypedEventRow): StoredEvent => ({
  ...row,
  ...(JSON.parse(body) as Pick<StoredEvent, 'type' | 'timestamp' | 'data'>),
  nextAttemptAt: isoOrNull(nextAttemptAt),
});

export const insertEvents = (trx: Db, rows: TypedEventRow[]): Promise<void> => events.insert(trx, rows);

const dueOfType = (
  db: Db,
  type: StoredType,
  now: number,
): Knex.QueryBuilder<Record<string, unknown>, TypedEventRow[]> =>
  events.select(db, 'by_type').where({ type }).where('next_attempt_at', '<=', now).orderBy('next_attempt_at');

/** Those of `types` that have an event due. It reads one entry of the index for each, whatever the backlog. */
export async function dueTypes(db: Db, types: StoredType[], now: number): Promise<StoredType[]> {
  if (types.length === 0) return [];
  const firsts = types.map((type) => dueOfType(db, type, now).clearSelect().select('type').limit(1));
  const rows: { type: StoredType }[] = await db.unionAll(firsts, true);
  return rows.map(({ type }) => type);
}

/** Takes due events of one type for this worker alone. If it dies, they fall due again at `until`. */
export function leaseEvents(
  db: Db,
  type: StoredType,
  { now, until, limit }: { now: number; until: number; limit: number },
): Promise<TypedEventRow[]> {
  return transact(db, async (trx) => {
    const rows = await dueOfType(trx, type, now).limit(limit).forUpdate().skipLocked();
    const leased = rows.map((row) => ({ ...row, nextAttemptAt: until }));
    await events.update(trx, leased, { set: ['nextAttemptAt'] });
    return rows;
  });
}

/** It only ever puts a time off, so an event that another worker has delivered meanwhile stays delivered. */
export const renewLeases = (db: Db, ids: string[], until: number): Promise<unknown> =>
  transact(db, (trx) =>
    trx.raw(
      'UPDATE events FORCE INDEX (PRIMARY) SET next_attempt_at = ? WHERE id IN (?) AND next_attempt_at < ?',
      [until, ids, until],
    ),
  );

export const recordAttempts = (db: Db, rows: TypedEventRow[]): Promise<void> =>
  transact(db, (trx) =>
    events.update(trx, rows, { set: ['status', 'attempts', 'nextAttemptAt', 'lastError'] }),
  );

const afresh = (now: number): object => ({ status: 'pending', attempts: 0, next_attempt_at: now });

export async function resendEvent(trx: Db, id: string, now: number): Promise<StoredEvent | undefined> {
  await trx('events').where({ id }).update(afresh(now));
  const [row] = await events.select(trx).where({ id });
  return row && toEvent(row);
}

const idsWith = (db: Db, status: EventStatus): Knex.QueryBuilder =>
  events.select(db, 'by_status').clearSelect().where({ status });

/** Oldest first. */
export const eventIdsAfter = (db: Db, status: EventStatus, id: string, limit: number): Promise<string[]> =>
  idsWith(db, status).where('id', '>', id).orderBy('id').limit(limit).pluck('id');

/** Those that still have this status. Gives their number. */
export const resendEvents = (db: Db, ids: string[], status: EventStatus, now: number): Promise<number> =>
  transact(db, (trx) =>
    trx(trx.raw('events FORCE INDEX (PRIMARY)')).whereIn('id', ids).where({ status }).update(afresh(now)),
  );

export async function countEvents(db: Db): Promise<Undelivered> {
  const counted = (status: EventStatus): Knex.QueryBuilder =>
    db
      .count('*')
      .from(idsWith(db, status).select('id').limit(MAX_EVENTS_COUNTED).as('some_events'))
      .as(status);
  const [counts] = await db.select(counted('pending'), counted('retrying'), counted('failed'));
  return counts as Undelivered;
}

export type EventFilter = { status?: EventStatus; orderId?: string; after?: string };

export async function listEvents(db: Db, filter: EventFilter): Promise<Page<StoredEvent>> {
  const query = events.select(db, filter.orderId ? 'by_order' : filter.status ? 'by_status' : 'PRIMARY');
  if (filter.orderId) query.where('order_id', filter.orderId);
  if (filter.status) query.where('status', filter.status);
  if (filter.after) query.where('id', '<', filter.after);
  const { items, next } = await page(query.orderBy('id', 'desc'), (row) => row.id);
  return { items: items.map(toEvent), next };
}

/** Only delivered events go: one that failed stays until an operator replays it. */
export const eraseEventsBefore = (db: Db, time: number, limit: number): Promise<number> =>
  db('events').where('status', 'delivered').where('id', '<', idPrefixAt(time)).limit(limit).delete();
