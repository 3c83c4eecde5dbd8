import type { TakeUp } from '../core/api/sales.ts';
import type { Db } from './connect.ts';

/** From an index alone, and without passing the entries of those who still wait. */
export async function countTakeUp(db: Db, dropId: string): Promise<TakeUp> {
  const counts: TakeUp = { paid: 0, unpaid: 0, expired: 0, cancelled: 0 };
  const rows: { status: keyof TakeUp; orders: number }[] = await db
    .select('status', db.raw('COUNT(*) AS orders'))
    .fromRaw('claims FORCE INDEX (by_turn)')
    .where('drop_id', dropId)
    .whereIn('status', Object.keys(counts))
    .groupBy('status');
  for (const { status, orders } of rows) counts[status] = Number(orders);
  return counts;
}
