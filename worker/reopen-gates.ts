import { byId } from '../core/collections.ts';
import { idsWithDeferredTickets } from '../db/deferred.ts';
import { versionsOf } from '../db/drops.ts';
import type { Engine } from '../engine/engine.ts';
import type { QueueProgress } from '../engine/queue/progress.ts';
import { dropFailures, type Loop } from './loop.ts';

/** A ticket that was admitted just before its gate was lost has reached the broker by then. */
const PUBLISH_MS = 300;

/**
 * A gate that was built afresh has forgotten the tickets in the queue. It would sell their units again and tell
 * their buyers `none`, so it stays shut until every one of them has been settled.
 */
export class ReopenGates implements Loop {
  readonly name = 'reopen-gates';
  readonly pauseMs = 100;
  readonly #engine: Engine;
  readonly #progress: QueueProgress;
  readonly #onFailure: (dropId: string, err: unknown) => void;
  /** Each with the time before which its forgotten tickets were queued. */
  readonly #held = new Map<string, { heldUntil: number; queuedBefore: number }>();

  constructor(engine: Engine, progress: QueueProgress) {
    this.#engine = engine;
    this.#progress = progress;
    this.#onFailure = dropFailures(engine.log, this.name);
  }

  watch(dropId: string, heldUntil: number): void {
    if (this.#held.get(dropId)?.heldUntil !== heldUntil)
      this.#held.set(dropId, { heldUntil, queuedBefore: this.#engine.shop.now() + PUBLISH_MS });
  }

  async runOnce(): Promise<boolean> {
    if (this.#held.size === 0) return false;
    const settledUntil = await this.#progress();
    const due = [...this.#held].filter(([, { queuedBefore }]) => queuedBefore <= settledUntil);
    if (due.length === 0) return false;

    const { db, gate } = this.#engine;
    const deferred = new Set(await idsWithDeferredTickets(db));
    const ledger = byId(
      await versionsOf(
        db,
        due.map(([dropId]) => dropId),
      ),
    );
    const reopen = async (dropId: string, heldUntil: number): Promise<void> => {
      const state = await gate.state(dropId);
      if (state.heldUntil === heldUntil) {
        // The rows of those tickets must have reached the gate too.
        if (deferred.has(dropId) || (state.version ?? 0) < (ledger.get(dropId)?.version ?? 0)) return;
        await gate.reopen(dropId, heldUntil);
      }
      if (this.#held.get(dropId)?.heldUntil === heldUntil) this.#held.delete(dropId);
    };
    await Promise.all(
      due.map(([dropId, { heldUntil }]) =>
        reopen(dropId, heldUntil).catch((err: unknown) => this.#onFailure(dropId, err)),
      ),
    );
    return false;
  }
}
