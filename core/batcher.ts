import { takeUpTo } from './collections.ts';
import { Outage } from './outage.ts';

/** Past this, callers are refused at once rather than kept in memory while a store is slow. */
const MAX_WAITING = 20_000;
/** A crowd on fresh connections brings one request per loop turn, so batches need time to fill. */
const FILL_MS = 2;
/** How long after a batch of several items the load is taken to last. */
const BUSY_MS = 10;

type Waiting<In, Out> = { item: In; resolve(value: Out | Promise<Out>): void; reject(error: unknown): void };
type Run<In, Out> = (items: In[]) => Promise<(Out | Promise<Out>)[]>;

type Options<In> = {
  maxSize?: number;
  /** What an item counts toward `maxSize`. An item that is larger than that makes a batch by itself. */
  sizeOf?: (item: In) => number;
  maxRunning?: number;
  fillMs?: number;
};

/**
 * Runs whatever arrived during the last round trip as one batch, in arrival order. An idle batcher adds no
 * delay. `run` answers each item at its index; an answer that is a promise does not hold up the next batch.
 */
export class Batcher<In, Out> {
  readonly #run: Run<In, Out>;
  readonly #options: Required<Options<In>>;
  readonly #waiting: Waiting<In, Out>[] = [];
  #running = 0;
  #scheduled = false;
  #busyUntil = 0;

  constructor(
    run: Run<In, Out>,
    { maxSize = 1000, sizeOf = () => 1, maxRunning = 1, fillMs = FILL_MS }: Options<In> = {},
  ) {
    this.#run = run;
    this.#options = { maxSize, sizeOf, maxRunning, fillMs };
  }

  add(item: In): Promise<Out> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.length >= MAX_WAITING) throw new Outage('Too many calls are waiting for a store');
      this.#waiting.push({ item, resolve, reject });
      this.#schedule();
    });
  }

  #schedule(): void {
    if (this.#scheduled || this.#waiting.length === 0 || this.#running === this.#options.maxRunning) return;
    this.#scheduled = true;
    if (performance.now() < this.#busyUntil) setTimeout(this.#flush, this.#options.fillMs);
    else setImmediate(this.#flush);
  }

  readonly #flush = (): void => {
    const { maxSize, sizeOf, maxRunning } = this.#options;
    this.#scheduled = false;
    while (this.#waiting.length > 0 && this.#running < maxRunning) {
      void this.#runBatch(takeUpTo(this.#waiting, maxSize, ({ item }) => sizeOf(item)));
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
