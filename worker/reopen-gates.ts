import { idsWithDeferredTickets } from '../db/deferred.ts';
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
    const { db, gate, sync } = this.#engine;
    const settledUntil = await this.#progress();
    const deferred = new Set(await idsWithDeferredTickets(db));
    const reopen = async (dropId: string, heldUntil: number, queuedBefore: number): Promise<void> => {
      const state = await gate.state(dropId);
      if (state.heldUntil === heldUntil) {
        if (settledUntil < queuedBefore || deferred.has(dropId) || !(await sync.catchUp(dropId))) return;
        await gate.reopen(dropId, heldUntil);
      }
      if (this.#held.get(dropId)?.heldUntil === heldUntil) this.#held.delete(dropId);
    };
    await Promise.all(
      [...this.#held].map(([dropId, { heldUntil, queuedBefore }]) =>
        reopen(dropId, heldUntil, queuedBefore).catch((err: unknown) => this.#onFailure(dropId, err)),
      ),
    );
    return false;
  }
}
