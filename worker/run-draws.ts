import { within } from '../core/deadline.ts';
import type { SaleDrop } from '../core/drop.ts';
import { dueDrops } from '../db/drops.ts';
import { carryOut } from '../engine/draws/draw.ts';
import type { Engine } from '../engine/engine.ts';
import { dropFailures, type Loop } from './loop.ts';

/** Each holds its ranked entries in memory. */
const MAX_DRAWS = 8;

/** Draws raffles and queues side by side, each at its own pace, so that a huge or a stuck one delays no other. */
export class RunDraws implements Loop {
  readonly name = 'run-draws';
  readonly pauseMs = 100;
  readonly #engine: Engine;
  readonly #signal: AbortSignal;
  readonly #draws = new Map<string, Promise<void>>();
  readonly #onFailure: (dropId: string, err: unknown) => void;

  constructor(engine: Engine, signal: AbortSignal) {
    this.#engine = engine;
    this.#signal = signal;
    this.#onFailure = dropFailures(engine.log, this.name);
  }

  async runOnce(): Promise<boolean> {
    const due = (await dueDrops(
      this.#engine.db,
      'drawing',
      this.#engine.shop.now(),
      2 * MAX_DRAWS,
    )) as SaleDrop[];
    const fresh = due.filter(({ id }) => !this.#draws.has(id)).slice(0, MAX_DRAWS - this.#draws.size);
    const begun = fresh.map((sale) => {
      const draw = carryOut(this.#engine, sale, this.#signal).finally(() => this.#draws.delete(sale.id));
      this.#draws.set(
        sale.id,
        draw.catch((err: unknown) => this.#onFailure(sale.id, err)),
      );
      return draw.then(
        () => true,
        () => false,
      );
    });
    return begun.length > 0 && within(this.pauseMs, Promise.race(begun), true);
  }

  /** Resolves when the draws under way have ended, which after the signal is with their current step. */
  async finished(): Promise<void> {
    await Promise.all(this.#draws.values());
  }
}
