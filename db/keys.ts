import type { Operator } from '../core/roles.ts';
import type { Db } from './connect.ts';

export type KeyRow = Operator & { hash: string; createdAt: number; revokedAt: number | null };

export const readKeys = (db: Db): Promise<KeyRow[]> =>
  db('operator_keys')
    .select('name', 'role', 'hash', 'created_at as createdAt', 'revoked_at as revokedAt')
    .orderBy('name');

export async function insertKey(trx: Db, { name, role }: Operator, hash: string, now: number): Promise<void> {
  await trx('operator_keys').insert({ name, role, hash, created_at: now });
}

/** Whether there was such a key in use. */
export const markRevoked = async (trx: Db, name: string, now: number): Promise<boolean> =>
  (await trx('operator_keys').where({ name, revoked_at: null }).update({ revoked_at: now })) === 1;
