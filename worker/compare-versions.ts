import { setTimeout as sleep } from 'node:timers/promises';
import { byId, chunks, unique } from '../core/collections.ts';
import { within } from '../core/deadline.ts';
import { hasGate } from '../core/phases.ts';
import { type DropVersion, idsChangedSince, idsWithGates, OVERLAP_MS, versionsOf } from '../db/drops.ts';
import type { Engine } from '../engine/engine.ts';
import type { GateState } from '../engine/gate/gate.ts';
import type { Loop } from './loop.ts';

const DROPS_PER_QUERY = 1000;
const WATCHED_PER_TURN = 10_000;
/** Drops that nobody uses are looked at in turn, this many at a time, so a big catalogue costs little. */
const IDLE_PER_TURN = 250;
/** A gate that is merely waiting for its writer's own sync has it by then. */
const GRACE_MS = 100;
/** Redis's usual snapshots are an hour old at most, and may bring back the gates of drops that have finished since. */
const SNAPSHOT_AGE_MS = 2 * 3600_000;

/** Finds the gates that differ from the ledger, whatever the cause, and syncs them. */
export class CompareVersions implements Loop {
  readonly name = 'compare-versions';
  readonly pauseMs = 500;
  readonly #engine: Engine;
  readonly #onUnsettled: (dropId: string) => void;
  #changedSince = Date.now();
  #round: string[] = [];
  #doubtAll = true;

  constructor(engine: Engine, onUnsettled: (dropId: string) => void) {
    this.#engine = engine;
    this.#onUnsettled = onUnsettled;
    // A Redis that was away may be back with older data, or with none.
    engine.redis.on('ready', () => (this.#doubtAll = true));
  }

  async runOnce(): Promise<boolean> {
    const { db, watchlist } = this.#engine;
    const startedAt = Date.now();
    const lookBackMs = this.#doubtAll ? SNAPSHOT_AGE_MS : OVERLAP_MS;
    const changed = await idsChangedSince(db, this.#changedSince - lookBackMs);
    if (this.#doubtAll || this.#round.length === 0) this.#round = await idsWithGates(db);
    const idle = this.#round.splice(0, this.#doubtAll ? Infinity : IDLE_PER_TURN);
    this.#doubtAll = false;

    const ids = unique([...(await watchlist.take(WATCHED_PER_TURN)), ...idle, ...changed]);
    for (const chunk of chunks(ids, DROPS_PER_QUERY)) await this.#compare(chunk);
    this.#changedSince = startedAt;
    return false;
  }

  async #compare(ids: string[]): Promise<void> {
    const { db, gate, watchlist } = this.#engine;
    const gates = await Promise.all(ids.map((id) => gate.state(id)));
    const ledger = byId(await versionsOf(db, ids));
    const unsettled: string[] = [];
    const repairs = ids.map(async (id, index) => {
      const state = gates[index] as GateState;
      const agrees = await this.#agrees(state, ledger.get(id));
      if (!agrees) await this.#engine.sync.catchUp(id);
      if (agrees && state.queuedTickets === 0) return;
      this.#onUnsettled(id);
      unsettled.push(id);
    });
    // A long rebuild goes on by itself, and keeps no other gate waiting.
    await within(1000, Promise.all(repairs), undefined);
    // Whichever worker looks next must look at these again, in case this one dies.
    watchlist.addNow(unsettled);
  }

  async #agrees(state: GateState, drop: DropVersion | undefined): Promise<boolean> {
    if (!drop || !hasGate(drop)) return state.version === null && state.queuedTickets + state.holders === 0;
    if (state.version === null || state.version >= drop.version) {
      return state.version === drop.version && state.remaining === drop.remaining;
    }
    await sleep(GRACE_MS);
    return ((await this.#engine.gate.state(drop.id)).version ?? 0) >= drop.version;
  }
}
