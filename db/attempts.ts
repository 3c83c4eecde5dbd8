// How many orders each buyer has cancelled or let expire, so that nobody has to count them from the claims.
import type { SaleDrop } from '../core/drop.ts';
import type { Db } from './connect.ts';
import { Table } from './table.ts';

/** `scope` is a sale, or the group that it is in. */
export type Attempts = { scope: string; userId: string; letGo: number };

const attempts = new Table<Attempts>('attempts', { scope: 'id', userId: 'text', letGo: 'number' });

export const scopeOf = ({ id, groupId }: SaleDrop): string => (groupId ? `group:${groupId}` : id);

export const attemptsOf = (db: Db, buyers: Omit<Attempts, 'letGo'>[]): Promise<Attempts[]> =>
  attempts.matching(db, 'PRIMARY', ['scope', 'userId'], buyers);

export async function addAttempts(trx: Db, added: Attempts[]): Promise<void> {
  if (added.length === 0) return;
  const rows = added.map(({ scope, userId, letGo }) => ({ scope, user_id: userId, let_go: letGo }));
  await trx.raw('? ON DUPLICATE KEY UPDATE let_go = GREATEST(let_go + VALUES(let_go), 0)', [
    trx('attempts').insert(rows),
  ]);
}

export const eraseAttempts = (db: Db, scope: string, limit: number): Promise<number> =>
  db('attempts').where({ scope }).limit(limit).delete();
