import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../core/deadline.ts';
import type { Engine } from '../engine/engine.ts';
import type { Consumer, Delivery } from '../engine/queue/consumer.ts';
import { settle } from '../engine/settle.ts';
import type { Loop } from './loop.ts';

/** Bounds how long a drop stays locked. With a full batch of payments, it still reaches a gate in one atomic step. */
const MAX_TICKETS = 2500;
const IDLE_MS = 200;
/** A commit costs as much as a hundred rows, so under load they begin at least this far apart. */
const PACE_MS = 10;

/** Merges the waiting messages into one transaction, syncs, then acks. */
export class SettleTickets implements Loop {
  readonly name = 'settle-tickets';
  readonly pauseMs = 250;
  readonly #engine: Engine;
  readonly #consumer: Consumer;
  /** An outage is not a bad message: a batch that failed is held and tried again, never sent back. */
  #held: Delivery[] = [];
  /** The batch before, on its way to the gates while the next one is in MySQL. */
  #finishing: Promise<void> = Promise.resolve();

  constructor(engine: Engine, consumer: Consumer) {
    this.#engine = engine;
    this.#consumer = consumer;
  }

  async runOnce(): Promise<boolean> {
    if (this.#held.length === 0) this.#held = this.#consumer.take(MAX_TICKETS);
    const deliveries = this.#held;
    if (deliveries.length === 0) {
      await within(IDLE_MS, this.#consumer.arrival(), undefined);
      return true;
    }
    const startedAt = performance.now();
    const tickets = deliveries.flatMap((delivery) => delivery.tickets);
    const finish = await settle(this.#engine, tickets);
    this.#held = [];
    await this.#finishing;
    this.#finishing = finish().then(() => deliveries.forEach((delivery) => delivery.ack()));
    const restMs = startedAt + PACE_MS - performance.now();
    if (tickets.length > 1 && restMs >= 1) await sleep(restMs);
    return true;
  }

  /** Resolves when all that was committed has been acked. */
  finished(): Promise<void> {
    return this.#finishing;
  }
}
