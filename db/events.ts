import type { Page } from '../core/api/fields.ts';
import type { EventStatus, StoredEvent } from '../core/api/operations.ts';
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

const events = new Table<EventRow>('events', {
  id: 'id',
  body: 'json',
  status: 'id',
  attempts: 'number',
  nextAttemptAt: 'number',
  lastError: 'text',
});

const toEvent = ({ body, nextAttemptAt, ...row }: EventRow): StoredEvent => ({
  ...row,
  ...(JSON.parse(body) as Pick<StoredEvent, 'type' | 'timestamp' | 'data'>),
  nextAttemptAt: isoOrNull(nextAttemptAt),
});

export const insertEvents = (trx: Db, rows: EventRow[]): Promise<void> => events.insert(trx, rows);

/** Takes due events for this worker alone. If it dies, they fall due again at `until`. */
export function leaseEvents(db: Db, now: number, until: number, limit: number): Promise<EventRow[]> {
  return transact(db, async (trx) => {
    const due = events.select(trx, 'by_next_attempt').where('next_attempt_at', '<=', now);
    const rows = await due.orderBy('next_attempt_at').limit(limit).forUpdate().skipLocked();
    const leased = rows.map((row) => ({ ...row, nextAttemptAt: until }));
    await events.update(trx, leased, { set: ['nextAttemptAt'] });
    return rows;
  });
}

export const recordAttempts = (db: Db, rows: EventRow[]): Promise<void> =>
  transact(db, (trx) =>
    events.update(trx, rows, { set: ['status', 'attempts', 'nextAttemptAt', 'lastError'] }),
  );

export async function resendEvent(trx: Db, id: string, now: number): Promise<StoredEvent | undefined> {
  await trx('events').where({ id }).update({ status: 'pending', attempts: 0, next_attempt_at: now });
  const [row] = await events.select(trx).where({ id });
  return row && toEvent(row);
}

export async function listEvents(
  db: Db,
  filter: { status?: EventStatus; after?: string },
): Promise<Page<StoredEvent>> {
  const query = events.select(db, filter.status ? 'by_status' : 'PRIMARY');
  if (filter.status) query.where('status', filter.status);
  if (filter.after) query.where('id', '<', filter.after);
  const { items, next } = await page(query.orderBy('id', 'desc'), (row) => row.id);
  return { items: items.map(toEvent), next };
}

/** Only delivered events go: one that failed stays until an operator replays it. */
export const eraseEventsBefore = (db: Db, time: number, limit: number): Promise<number> =>
  db('events').where('status', 'delivered').where('id', '<', idPrefixAt(time)).limit(limit).delete();
