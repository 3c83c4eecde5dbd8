// Tickets whose drop could not take them. They wait here, so that the queue can go on with everyone else's.
import type { Ticket } from '../core/claim.ts';
import { type Db, transact } from './connect.ts';
import { Table } from './table.ts';

const deferred = new Table<Omit<Ticket, 'vouched'> & { vouched: number }>('deferred_tickets', {
  id: 'id',
  dropId: 'id',
  userId: 'text',
  name: 'text',
  quantity: 'number',
  vouched: 'number',
});

/** Safe to repeat. */
export async function deferTickets(db: Db, tickets: Ticket[]): Promise<void> {
  const rows = tickets.map(({ id, dropId, userId, name, quantity, vouched }) => ({
    id,
    drop_id: dropId,
    user_id: userId,
    name,
    quantity,
    vouched: vouched === true,
  }));
  await transact(db, (trx) => trx('deferred_tickets').insert(rows).onConflict('id').merge(['id']));
}

export const idsWithDeferredTickets = (db: Db): Promise<string[]> =>
  db('deferred_tickets').distinct().pluck('drop_id');

export async function oldestDeferred(db: Db, dropId: string, limit: number): Promise<Ticket[]> {
  const rows = await deferred.select(db, 'by_drop').where('drop_id', dropId).orderBy('id').limit(limit);
  return rows.map((row) => ({ ...row, vouched: row.vouched === 1 }));
}

export async function forgetDeferred(db: Db, tickets: Ticket[]): Promise<void> {
  const ids = tickets.map(({ id }) => id);
  await transact(db, (trx) => trx('deferred_tickets').whereIn('id', ids).delete());
}
