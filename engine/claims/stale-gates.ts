import { LRUCache } from 'lru-cache';
import { Batcher } from '../../core/batcher.ts';
import { byId } from '../../core/collections.ts';
import { versionsOf } from '../../db/drops.ts';
import type { Engine } from '../engine.ts';
import { ifAnsweredIn } from '../outages.ts';

/** A commit has reached its gate by then. */
const FRESH_MS = 500;
/** How long MySQL is waited for, with and without an earlier answer to fall back on. */
const PATIENCE_MS = { withLast: 100, without: 1000 };
/**
 * A Redis that is back may also have forgotten the last tickets, which no version counts yet. The workers get this long
 * to settle them, before a gate is believed.
 */
const SETTLING_MS = 1000;
const MAX_DROPS = 20_000;
/** After any of these, a key may be served by another Redis than before. The last two are a Cluster's. */
const REDIS_CHANGES = ['ready', '-node', 'node error'];

type Least = { version: number; askedAt: number };

/**
 * A Redis that has restarted, or the replica that took its place, may hold a gate that looks whole and is old. It
 * would tell a winner that they have nothing. This gives the version that a drop's gate must have reached.
 * While MySQL is away its last answer holds, unless Redis has changed since: no version is good enough then.
 */
export function leastVersions({ db, redis, shop }: Engine): (dropId: string) => Promise<number | undefined> {
  const ledger = new Batcher(async (ids: string[]) => {
    const askedAt = performance.now();
    const drops = byId(await versionsOf(db, ids));
    return ids.map((id): Least => {
      const drop = drops.get(id);
      return { version: drop ? drop.version - Number(shop.now() - drop.updatedAt < FRESH_MS) : 0, askedAt };
    });
  });
  let redisChangedAt = 0;
  for (const event of REDIS_CHANGES) redis.on(event, () => (redisChangedAt = performance.now()));
  const holds = (least: Least | undefined): least is Least => (least?.askedAt ?? 0) > redisChangedAt;

  const known = new LRUCache<string, Least>({
    max: MAX_DROPS,
    ttl: FRESH_MS,
    ignoreFetchAbort: true,
    noDeleteOnStaleGet: true,
    fetchMethod: async (dropId, last, { options }) => {
      const least = await ifAnsweredIn(PATIENCE_MS[holds(last) ? 'withLast' : 'without'], ledger.add(dropId));
      if (least || holds(last)) return least ?? last;
      options.ttl = 1;
      return { version: Infinity, askedAt: 0 };
    },
  });
  let settlingUntil = 0;
  redis.on('ready', () => (settlingUntil = performance.now() + SETTLING_MS));
  return async (dropId) => {
    const least = await known.fetch(dropId, { forceRefresh: !holds(known.peek(dropId)) });
    return performance.now() < settlingUntil ? Infinity : least?.version;
  };
}
