import { LRUCache } from 'lru-cache';
import { Batcher } from '../core/batcher.ts';
import { byId, unique } from '../core/collections.ts';
import { type Drop, hasGate, type Snapshot, withoutQueue } from '../core/drop.ts';
import type { Db } from '../db/connect.ts';
import { readDrops } from '../db/drops.ts';
import type { Gate } from './gate/gate.ts';
import type { Watchlist } from './gate/watchlist.ts';

/** A snapshot is refreshed in the background from this age, so a busy drop's readers never wait for one. */
const REFRESH_MS = 250;
const MAX_AGE_MS = 500;
/** How long MySQL is not asked again for a drop that is finished or does not exist. */
const GATELESS_MS = 2000;
const MAX_DROPS = 20_000;

type Entry = { snapshot?: Snapshot; loadedAt: number; loading?: Promise<Snapshot | undefined> };

/** Each process's recent view of the drops: memory over the gates, and the ledger where there is no gate. */
export class Catalog {
  readonly #gate: Gate;
  readonly #watchlist: Watchlist;
  readonly #ledger: Batcher<string, Drop | undefined>;
  readonly #entries = new LRUCache<string, Entry>({ max: MAX_DROPS });
  readonly #gateless = new LRUCache<string, { drop?: Drop }>({ max: MAX_DROPS, ttl: GATELESS_MS });

  constructor(db: Db, gate: Gate, watchlist: Watchlist) {
    this.#gate = gate;
    this.#watchlist = watchlist;
    this.#ledger = new Batcher(async (ids) => {
      const found = byId(await readDrops(db, unique(ids)));
      return ids.map((id) => found.get(id));
    });
  }

  /** At most half a second old, and without a promise when it is at hand. Undefined if there is no such drop. */
  get(dropId: string): Snapshot | Promise<Snapshot | undefined> {
    let entry = this.#entries.get(dropId);
    if (!entry) this.#entries.set(dropId, (entry = { loadedAt: 0 }));
    const age = Date.now() - entry.loadedAt;
    if (entry.snapshot && age >= 0 && age < REFRESH_MS) return entry.snapshot;
    entry.loading ??= this.#refresh(dropId, entry);
    return entry.snapshot && age < MAX_AGE_MS ? entry.snapshot : entry.loading;
  }

  forget(dropId: string): void {
    this.#entries.delete(dropId);
    this.#gateless.delete(dropId);
  }

  #refresh(dropId: string, entry: Entry): Promise<Snapshot | undefined> {
    const loading = this.#load(dropId)
      .then((snapshot) => {
        // A miss is not kept here: Redis is asked every time, so a new drop is found at once.
        Object.assign(entry, { snapshot, loadedAt: Date.now() });
        if (!snapshot) this.#entries.delete(dropId);
        else if (hasGate(snapshot.drop)) this.#watchlist.addSoon(dropId);
        return snapshot;
      })
      .finally(() => {
        entry.loading = undefined;
      });
    // Nobody awaits a refresh in the background. Those who do await this one still see its failure.
    loading.catch(() => {});
    return loading;
  }

  async #load(dropId: string): Promise<Snapshot | undefined> {
    const snapshot = await this.#gate.snapshot(dropId).catch(() => undefined);
    if (snapshot) return snapshot;
    let known = this.#gateless.get(dropId);
    if (!known) {
      known = { drop: await this.#ledger.add(dropId) };
      const jitteredMs = Math.ceil(GATELESS_MS * (1 - Math.random() / 4));
      if (!known.drop || !hasGate(known.drop)) this.#gateless.set(dropId, known, { ttl: jitteredMs });
    }
    return known.drop && known.drop.phase !== 'deleted' ? withoutQueue(known.drop) : undefined;
  }
}
