/** Past this, callers are refused at once rather than kept in memory while a store is slow. */
const MAX_WAITING = 20_000;
/** A crowd on fresh connections brings one request per loop turn, so batches need time to fill. */
const FILL_MS = 2;
/** How long after a batch of several items the load is taken to last. */
const BUSY_MS = 10;

type Waiting<In, Out> = { item: In; resolve(value: Out | Promise<Out>): void; reject(error: unknown): void };
type Run<In, Out> = (items: In[]) => Promise<(Out | Promise<Out>)[]>;

/**
 * Runs whatever arrived during the last round trip as one batch, in arrival order.
 * An idle batcher adds no delay. `run` answers each item at its index.
 */
export class Batcher<In, Out> {
  readonly #run: Run<In, Out>;
  readonly #maxSize: number;
  readonly #maxRunning: number;
  readonly #fillMs: number;
  readonly #waiting: Waiting<In, Out>[] = [];
  #running = 0;
  #scheduled = false;
  #busyUntil = 0;

  constructor(run: Run<In, Out>, { maxSize = 1000, maxRunning = 1, fillMs = FILL_MS } = {}) {
    this.#run = run;
    this.#maxSize = maxSize;
    this.#maxRunning = maxRunning;
    this.#fillMs = fillMs;
  }

  add(item: In): Promise<Out> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.length >= MAX_WAITING) throw new Error('Too many calls are waiting for a store');
      this.#waiting.push({ item, resolve, reject });
      this.#schedule();
    });
  }

  #schedule(): void {
    if (this.#scheduled || this.#waiting.length === 0 || this.#running === this.#maxRunning) return;
    this.#scheduled = true;
    if (performance.now() < this.#busyUntil) setTimeout(this.#flush, this.#fillMs);
    else setImmediate(this.#flush);
  }

  readonly #flush = (): void => {
    this.#scheduled = false;
    while (this.#waiting.length > 0 && this.#running < this.#maxRunning) {
      void this.#runBatch(this.#waiting.splice(0, this.#maxSize));
    }
  };

  async #runBatch(batch: Waiting<In, Out>[]): Promise<void> {
    this.#running++;
    try {
      const answers = await this.#run(batch.map(({ item }) => item));
      batch.forEach((waiting, index) => waiting.resolve(answers[index] as Out));
    } catch (error) {
      for (const waiting of batch) waiting.reject(error);
    }
    this.#running--;
    if (batch.length + this.#waiting.length > 1) this.#busyUntil = performance.now() + BUSY_MS;
    this.#schedule();
  }
}
