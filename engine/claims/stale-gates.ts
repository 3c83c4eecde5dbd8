import { LRUCache } from 'lru-cache';
import { Batcher } from '../../core/batcher.ts';
import { byId } from '../../core/collections.ts';
import { versionsOf } from '../../db/drops.ts';
import type { Engine } from '../engine.ts';
import { ifAnsweredIn } from '../outages.ts';

/** Shorter than any restart or failover of Redis. A commit has reached its gate by then. */
const FRESH_MS = 500;
/** Results go on while MySQL is away, held to what it said last. */
const PATIENCE_MS = 100;
const MAX_DROPS = 20_000;

/**
 * A Redis that has restarted, or the replica that took its place, may hold a gate that looks whole and is old. It
 * would tell a winner that they have nothing. This gives the version that a drop's gate must have reached.
 */
export function leastVersions({ db, shop }: Engine): (dropId: string) => Promise<number | undefined> {
  const ledger = new Batcher(async (ids: string[]) => {
    const drops = byId(await versionsOf(db, ids));
    return ids.map((id) => {
      const drop = drops.get(id);
      return drop ? drop.version - Number(shop.now() - drop.updatedAt < FRESH_MS) : 0;
    });
  });
  const known = new LRUCache<string, number>({
    max: MAX_DROPS,
    ttl: FRESH_MS,
    ignoreFetchAbort: true,
    fetchMethod: async (dropId, last) => (await ifAnsweredIn(PATIENCE_MS, ledger.add(dropId))) ?? last ?? 0,
  });
  return (dropId) => known.fetch(dropId);
}
