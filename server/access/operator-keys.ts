import { Batcher } from '../../core/batcher.ts';
import { within } from '../../core/deadline.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Operator } from '../../core/roles.ts';
import type { Engine } from '../../engine/engine.ts';
import { activeKeys, ADMIN_TOKEN_NAME, hashOfKey, looksLikeKey } from '../../engine/operators/keys.ts';

export type OperatorKeys = (token: string, evenWithoutMysql?: boolean) => Promise<Operator | Refusal>;

const PATIENCE_MS = 500;

/**
 * Named keys are looked up for every batch of calls, so a new or revoked one counts at once.
 * Only hashes are compared, and their timing tells nothing of a key.
 */
export function operatorKeys(engine: Engine, adminToken: string): OperatorKeys {
  const adminHash = hashOfKey(adminToken);
  let lastRead = new Map<string, Operator>();
  const named = new Batcher(async (hashes: string[]) => {
    lastRead = await activeKeys(engine);
    return hashes.map((hash) => lastRead.get(hash));
  });

  /** Monitoring has to tell of MySQL's own outage, so there a key that was good when last read will do. */
  function find(hash: string, evenWithoutMysql?: boolean): Promise<Operator | undefined> {
    const known = evenWithoutMysql && lastRead.get(hash);
    const fresh = named.add(hash);
    return known ? within(PATIENCE_MS, fresh, known).catch(() => known) : fresh;
  }

  return async (token, evenWithoutMysql) => {
    const hash = hashOfKey(token);
    if (hash === adminHash) return { name: ADMIN_TOKEN_NAME, role: 'admin' };
    const key = looksLikeKey(token) ? await find(hash, evenWithoutMysql) : undefined;
    return key ?? new Refusal('unauthenticated');
  };
}
