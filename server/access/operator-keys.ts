import { Refusal } from '../../core/refusal.ts';
import type { Operator } from '../../core/roles.ts';
import { readKeys } from '../../db/keys.ts';
import type { Engine } from '../../engine/engine.ts';
import { ADMIN_TOKEN_NAME, hashOfKey, KEY_PREFIX } from '../../engine/keys.ts';
import { Batcher } from '../../core/batcher.ts';

export type OperatorKeys = (token: string) => Promise<Operator | Refusal>;

/**
 * Named keys are looked up for every batch of calls, so a new or revoked one counts at once.
 * Only hashes are compared, and their timing tells nothing of a key.
 */
export function operatorKeys({ db }: Engine, adminToken: string): OperatorKeys {
  const adminHash = hashOfKey(adminToken);
  const named = new Batcher(async (hashes: string[]) => {
    const keys = (await readKeys(db)).filter(({ revokedAt }) => revokedAt === null);
    return hashes.map((hash) => keys.find((key) => key.hash === hash));
  });
  return async (token) => {
    const hash = hashOfKey(token);
    if (hash === adminHash) return { name: ADMIN_TOKEN_NAME, role: 'admin' };
    const key = token.startsWith(KEY_PREFIX) ? await named.add(hash) : undefined;
    return key ? { name: key.name, role: key.role } : new Refusal('unauthenticated');
  };
}
