const SWEEP_MS = 100;

export type Deadline = { at: number; onLate: (() => void) | undefined };

/**
 * The deadlines of all open calls, kept by one sweep. A timer for each would cost more, and so would a
 * Set: its outgrown tables keep their entries alive until a full garbage collection.
 */
export class Deadlines {
  #all: Deadline[] = [];
  #open = 0;

  get open(): number {
    return this.#open;
  }

  /** `at` is on the clock of `performance.now()`. */
  set(at: number, onLate: () => void): Deadline {
    const deadline = { at, onLate };
    this.#open++;
    if (this.#all.push(deadline) === 1) this.#sweepSoon();
    return deadline;
  }

  clear(deadline: Deadline): void {
    if (deadline.onLate) this.#open--;
    deadline.onLate = undefined;
  }

  #sweepSoon(): void {
    setTimeout(() => {
      const now = performance.now();
      for (const { at, onLate } of this.#all) if (at <= now) onLate?.();
      this.#all = this.#all.filter(({ onLate }) => onLate);
      if (this.#all.length > 0) this.#sweepSoon();
    }, SWEEP_MS).unref();
  }
}
