import { LRUCache } from 'lru-cache';
import { Batcher } from '../core/batcher.ts';
import { byId, unique } from '../core/collections.ts';
import {
  type Drop,
  type DropOfKind,
  isVisible,
  type Kind,
  type Snapshot,
  withKind,
  withoutQueue,
} from '../core/drop.ts';
import { hasGate } from '../core/phases.ts';
import { noSuch, type Refusal } from '../core/refusal.ts';
import type { Db } from '../db/connect.ts';
import { type DropRow, readDropRows, toDrop } from '../db/drops.ts';
import type { Gate } from './gate/gate.ts';
import type { Watchlist } from './gate/watchlist.ts';
import { unlessAway } from './outages.ts';

/** A snapshot is refreshed in the background from this age, so a busy drop's readers never wait for one. */
const REFRESH_MS = 250;
const MAX_AGE_MS = 500;
/** How long MySQL is not asked again for a drop that is finished or does not exist. */
const GATELESS_MS = 2000;
const MAX_DROPS = 20_000;

type Entry = { snapshot?: Snapshot; loadedAt: number; loading?: Promise<Snapshot | undefined> };

const isYoungerThan = (ms: number, { loadedAt }: Entry, now: number): boolean =>
  loadedAt <= now && now < loadedAt + ms;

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
      const found = byId(await readDropRows(db, unique(ids)));
      // Each is read by itself, so that a bad row fails only those who asked for it.
      return ids.map(async (id) => (found.has(id) ? toDrop(found.get(id) as DropRow) : undefined));
    });
  }

  /** A drop as buyers see it: at most half a second old, and not there at all before it is visible. */
  async find<Of extends Kind>(kind: Of, id: string): Promise<Snapshot<DropOfKind<Of>> | Refusal> {
    const dropId = withKind(kind, id);
    let entry = this.#entries.get(dropId);
    if (!entry) this.#entries.set(dropId, (entry = { loadedAt: 0 }));
    const now = Date.now();
    if (!isYoungerThan(REFRESH_MS, entry, now)) entry.loading ??= this.#refresh(dropId, entry);
    const snapshot = isYoungerThan(MAX_AGE_MS, entry, now) ? entry.snapshot : await entry.loading;
    return snapshot && isVisible(snapshot.drop, now) ? (snapshot as Snapshot<DropOfKind<Of>>) : noSuch(kind);
  }

  /** Whether `find` would give this very snapshot again, with no need to refresh it. */
  isCurrent(snapshot: Snapshot, now: number): boolean {
    const entry = this.#entries.peek(snapshot.drop.id);
    return entry?.snapshot === snapshot && isYoungerThan(REFRESH_MS, entry, now);
  }

  /** Whether this process has lately seen a drop of this id. It asks no store. */
  knows(dropId: string): boolean {
    return this.#entries.peek(dropId)?.snapshot !== undefined;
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
    const snapshot = await unlessAway(this.#gate.snapshot(dropId));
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
