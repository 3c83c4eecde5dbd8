import { hash, randomBytes } from 'node:crypto';
import { Refusal, refuse } from '../../core/refusal.ts';
import type { Operator, Role } from '../../core/roles.ts';
import { iso, isoOrNull } from '../../core/time.ts';
import { insertChanges } from '../../db/changes.ts';
import { transact } from '../../db/connect.ts';
import { insertKey, markRevoked, readKeys } from '../../db/keys.ts';
import type { Engine } from '../engine.ts';

/** The name under which the admin token's changes are recorded. */
export const ADMIN_TOKEN_NAME = 'admin-token';
/** Release 0.1.0 takes an `sk_` key of a role that it does not know for a shop's. So a monitor's key starts otherwise. */
const prefixFor = (role: Role): string => (role === 'monitor' ? 'mk_' : 'sk_');

export const looksLikeKey = (token: string): boolean => /^[sm]k_/.test(token);

/** A key is 256 random bits, so a fast hash protects it as well as a slow one would. */
export const hashOfKey = (key: string): string => hash('sha256', key);

/** Gives the key itself, which is not stored and cannot be shown again. */
export async function createKey(
  engine: Engine,
  operator: string,
  name: string,
  role: Role,
): Promise<string | Refusal> {
  if (!/^[\p{L}\p{N}][\p{L}\p{N}._@-]{0,63}$/u.test(name) || name === ADMIN_TOKEN_NAME) {
    return refuse('invalid', null, 'bad_key_name', { reserved: ADMIN_TOKEN_NAME });
  }
  const key = prefixFor(role) + randomBytes(32).toString('base64url');
  return transact(engine.db, async (trx) => {
    // A revoked key keeps its name, so that the history stays unambiguous.
    if ((await readKeys(trx)).some((other) => other.name === name)) {
      return refuse('conflict', null, 'key_name_taken', { name });
    }
    const now = Date.now();
    await insertKey(trx, { name, role }, hashOfKey(key), now);
    await insertChanges(
      trx,
      [{ operator, action: 'create', subject: `key:${name}`, fields: { role: { from: null, to: role } } }],
      now,
    );
    return key;
  });
}

/** The keys in use, by their hashes. */
export async function activeKeys(engine: Engine): Promise<Map<string, Operator>> {
  const keys = (await readKeys(engine.db)).filter(({ revokedAt }) => revokedAt === null);
  return new Map(keys.map(({ name, role, ...key }) => [key.hash, { name, role }]));
}

export async function listKeys(
  engine: Engine,
): Promise<{ name: string; role: Role; createdAt: string; revokedAt: string | null }[]> {
  const keys = await readKeys(engine.db);
  return keys.map(({ name, role, createdAt, revokedAt }) => ({
    name,
    role,
    createdAt: iso(createdAt),
    revokedAt: isoOrNull(revokedAt),
  }));
}

export function revokeKey(engine: Engine, operator: string, name: string): Promise<Refusal | undefined> {
  return transact(engine.db, async (trx) => {
    const now = Date.now();
    if (!(await markRevoked(trx, name, now))) return refuse('not_found', null, 'no_such_key', { name });
    await insertChanges(trx, [{ operator, action: 'revoke', subject: `key:${name}`, fields: {} }], now);
    return undefined;
  });
}
