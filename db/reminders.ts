import type { Holder } from '../core/claim.ts';
import type { Db } from './connect.ts';
import { Table } from './table.ts';

export type ReminderRow = Holder & { wanted: number; sent: number };

const reminders = new Table<ReminderRow>('reminders', {
  userId: 'text',
  dropId: 'id',
  wanted: 'number',
  sent: 'number',
});

export const remindersOf = (db: Db, buyers: Holder[]): Promise<ReminderRow[]> =>
  reminders.matching(db, 'PRIMARY', ['userId', 'dropId'], buyers);

export const unsentReminders = (db: Db, dropId: string, limit: number): Promise<ReminderRow[]> =>
  reminders.select(db, 'by_drop').where({ drop_id: dropId, wanted: 1, sent: 0 }).limit(limit);

/** Only under the locks of their sales. */
export async function saveReminders(trx: Db, saved: ReminderRow[]): Promise<void> {
  if (saved.length === 0) return;
  const rows = saved.map(({ userId, dropId, ...state }) => ({ user_id: userId, drop_id: dropId, ...state }));
  await trx('reminders').insert(rows).onConflict().merge(['wanted', 'sent']);
}

export const eraseReminders = (db: Db, dropId: string, limit: number): Promise<number> =>
  db('reminders').where('drop_id', dropId).limit(limit).delete();
