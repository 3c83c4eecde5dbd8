import pLimit from 'p-limit';
import type { Claim } from '../../core/claim.ts';
import { chunks } from '../../core/collections.ts';
import { hasGate } from '../../core/phases.ts';
import { isAheadOf, lastStampOf, type Mark } from '../../core/stamps.ts';
import { claimsSince } from '../../db/claims.ts';
import { atOneMoment, type Db } from '../../db/connect.ts';
import { readDrops } from '../../db/drops.ts';
import { type Gate, GATE_BATCH } from '../gate/gate.ts';
import type { DropChange } from './book.ts';

/** Leaves most of the pool to the work that buyers are waiting for, even when every gate is lost at once. */
const MAX_RUNNING = 3;

/** A rebuild need not be atomic, so it takes smaller steps, which other drops' calls can slip between. */
const ROWS_PER_STEP = 1000;

async function* inSteps(first: Claim[], rest: AsyncIterable<Claim[]>): AsyncGenerator<Claim[]> {
  yield* chunks(first, ROWS_PER_STEP);
  for await (const rows of rest) yield* chunks(rows, ROWS_PER_STEP);
}

/**
 * Brings gates up to the ledger's version. Nothing ever gives a unit back to Redis: after a settle, a
 * cancel, an edit, a crash or a wipe, this is the one way that a gate changes its mind.
 */
export class Sync {
  readonly #db: Db;
  readonly #gate: Gate;
  readonly #putBack: (dropId: string) => Promise<void>;
  readonly #limit = pLimit(MAX_RUNNING);
  /** For each drop, its last catch-up. Until that has begun to read, any number of callers can share it. */
  readonly #last = new Map<string, { begun: boolean; done: Promise<boolean> }>();

  /** `putBack` is given a drop whose gate has seen commits that the ledger has lost. It leaves the gate to be built afresh. */
  constructor(db: Db, gate: Gate, putBack: (dropId: string) => Promise<void>) {
    this.#putBack = putBack;
    this.#db = db;
    this.#gate = gate;
  }

  /** A writer's short cut: a gate at exactly the version before needs only the rows just committed. */
  async handOver({ drop, before, claims }: DropChange): Promise<void> {
    if (!hasGate(drop)) return this.#gate.remove(drop.id, drop);
    const from = { version: before?.version ?? 0, stamp: before && lastStampOf(before) };
    const advanced =
      claims.size <= GATE_BATCH && (await this.#gate.advance(drop, from, [...claims.values()]));
    if (!advanced) await this.catchUp(drop.id);
    // No ticket can be on its way from a gate that did not exist, so its new one need not wait for any.
    if (before && !hasGate(before)) await this.#gate.reopen(drop.id);
  }

  /** True once the gate has all that was committed before this call. False if another builder has it in hand. */
  catchUp(dropId: string): Promise<boolean> {
    const before = this.#last.get(dropId);
    if (before && !before.begun) return before.done;
    const begin = (): Promise<boolean> => {
      turn.begun = true;
      return this.#run(dropId);
    };
    const done = Promise.allSettled([before?.done])
      .then(() => this.#limit(begin))
      .finally(() => this.#last.get(dropId) === turn && this.#last.delete(dropId));
    const turn = { begun: false, done };
    this.#last.set(dropId, turn);
    return done;
  }

  async #run(dropId: string): Promise<boolean> {
    for (;;) {
      // The gate first: a version read after the ledger's could be newer, and look like damage.
      const [mark, { version }] = await Promise.all([this.#gate.mark(dropId), this.#gate.state(dropId)]);
      const outcome = await atOneMoment(this.#db, (ledger) => this.#project(ledger, dropId, mark, version));
      if (outcome === 'ahead') await this.#putBack(dropId);
      else if (outcome !== 'overtaken') return outcome === 'done';
    }
  }

  /** `version` is null unless the gate is whole. */
  async #project(
    ledger: Db,
    dropId: string,
    mark: Mark,
    version: number | null,
  ): Promise<'done' | 'busy' | 'overtaken' | 'ahead'> {
    const [drop] = await readDrops(ledger, [dropId]);
    if (isAheadOf(drop, mark)) return 'ahead';
    if (!drop || !hasGate(drop)) return this.#gate.remove(dropId, drop).then(() => 'done');

    const from = version ?? 0;
    const newer = claimsSince(ledger, dropId, from, GATE_BATCH + 1);
    const first: Claim[] = (await newer.next()).value;
    if (from > 0 && first.length <= GATE_BATCH) {
      if (await this.#gate.advance(drop, { version: from, stamp: mark.stamp }, first)) return 'done';
      // Another writer moved the gate meanwhile, perhaps far enough.
      return ((await this.#gate.state(dropId)).version ?? 0) >= drop.version ? 'done' : 'overtaken';
    }
    return (await this.#gate.build(drop, version, from, inSteps(first, newer))) ? 'done' : 'busy';
  }
}
