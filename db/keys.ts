import type { Operator } from '../core/roles.ts';
import type { Db } from './connect.ts';
import { Table } from './table.ts';

export type KeyRow = Operator & { hash: string; createdAt: number; revokedAt: number | null };

const keys = new Table<KeyRow>('operator_keys', {
  name: 'text',
  role: 'id',
  hash: 'id',
  createdAt: 'number',
  revokedAt: 'number',
});

export const readKeys = (db: Db): Promise<KeyRow[]> => keys.select(db).orderBy('name');

export const insertKey = (trx: Db, key: KeyRow): Promise<void> => keys.insert(trx, [key]);

/** Whether there was such a key in use. */
export const markRevoked = async (trx: Db, name: string, now: number): Promise<boolean> =>
  (await trx('operator_keys').where({ name, revoked_at: null }).update({ revoked_at: now })) === 1;
