import { setTimeout as sleep } from 'node:timers/promises';
import { byId, chunks, unique } from '../core/collections.ts';
import { within } from '../core/deadline.ts';
import { hasGate } from '../core/phases.ts';
import { isAheadOf, type Mark } from '../core/stamps.ts';
import { type DropVersion, idsChangedSince, idsWithGates, OVERLAP_MS, versionsOf } from '../db/drops.ts';
import type { Engine } from '../engine/engine.ts';
import type { GateState } from '../engine/gate/gate.ts';
import { dropFailures, type Loop } from './loop.ts';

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
  readonly #onUnsettled: (dropId: string, state: GateState) => void;
  #changedSince = Date.now();
  #round: string[] = [];
  #graceUntil = 0;
  #checkAll = true;
  readonly #onFailure: (dropId: string, err: unknown) => void;

  constructor(engine: Engine, onUnsettled: (dropId: string, state: GateState) => void) {
    this.#engine = engine;
    this.#onUnsettled = onUnsettled;
    this.#onFailure = dropFailures(engine.log, this.name);
    // A Redis that was away may be back with older data, or with none.
    engine.redis.on('ready', () => (this.#checkAll = true));
  }

  async runOnce(): Promise<boolean> {
    const { db, watchlist, shop } = this.#engine;
    const startedAt = shop.now();
    const { graceUntil } = shop.state;
    // After an outage of MySQL, it is the ledger that may be back with older data.
    const all = this.#checkAll || graceUntil !== this.#graceUntil;
    const changed = await idsChangedSince(db, this.#changedSince - (all ? SNAPSHOT_AGE_MS : OVERLAP_MS));
    if (all || this.#round.length === 0)
      this.#round = unique([...(await idsWithGates(db)), ...(await watchlist.gated())]);
    const idle = this.#round.splice(0, all ? Infinity : IDLE_PER_TURN);
    [this.#checkAll, this.#graceUntil] = [false, graceUntil];

    const ids = unique([...(await watchlist.take(WATCHED_PER_TURN)), ...idle, ...changed]);
    for (const chunk of chunks(ids, DROPS_PER_QUERY)) await this.#compare(chunk);
    this.#changedSince = startedAt;
    return false;
  }

  async #compare(ids: string[]): Promise<void> {
    const { db, gate, watchlist } = this.#engine;
    // One gate that cannot be read must not keep the others from being repaired.
    const gates = await Promise.allSettled(ids.map((id) => Promise.all([gate.state(id), gate.mark(id)])));
    if (gates[0]?.status === 'rejected' && gates.every(({ status }) => status === 'rejected'))
      throw gates[0].reason;
    const ledger = byId(await versionsOf(db, ids));

    const gone: string[] = [];

    const repairs = ids.map(async (id, index) => {
      const read = gates[index] as PromiseSettledResult<[GateState, Mark]>;
      if (read.status === 'rejected') throw read.reason;
      const [state, mark] = read.value;
      const drop = ledger.get(id);
      const agrees = !isAheadOf(drop, mark) && (await this.#agrees(state, drop));
      if (agrees && !(drop && hasGate(drop))) gone.push(id);
      if (!agrees) await this.#engine.sync.catchUp(id);
      if (agrees && state.queuedTickets === 0 && state.heldUntil === null) return;
      this.#onUnsettled(id, agrees ? state : await gate.state(id));
      // Whichever worker looks next must look at it too, in case this one dies.
      watchlist.addNow([id]);
    });
    // A long rebuild goes on by itself, and keeps no other gate waiting.
    const logged = repairs.map((repair, index) =>
      repair.catch((err: unknown) => this.#onFailure(ids[index] as string, err)),
    );
    await within(1000, Promise.all(logged), undefined);

    await Promise.all([
      watchlist.addGated([...ledger.values()].filter(hasGate).map(({ id }) => id)),
      watchlist.removeGated(gone),
    ]);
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
