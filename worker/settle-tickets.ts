import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../core/deadline.ts';
import type { Db } from '../db/connect.ts';
import { deferTickets } from '../db/deferred.ts';
import { MAX_TICKETS, type Portion, Settler } from '../engine/claims/settle.ts';
import type { Engine } from '../engine/engine.ts';
import type { Consumer, Delivery } from '../engine/queue/consumer.ts';
import { dropFailures, type Loop } from './loop.ts';

const IDLE_MS = 200;
/** A commit costs as much as a hundred rows, so under load they begin this far apart: the further, the higher the load. */
const paceMsAfter = (tickets: number): number => Math.min(10 + tickets / 8, 25);

/** Merges the waiting messages into one transaction, syncs, then acks. */
export class SettleTickets implements Loop {
  readonly name = 'settle-tickets';
  readonly pauseMs = 250;
  readonly #consumer: Consumer;
  readonly #settler: Settler;
  readonly #db: Db;
  readonly #signal: AbortSignal;
  readonly #onFailure: (dropId: string, err: unknown) => void;
  /** An outage is not a bad message: a batch that it stopped is held and tried again, never sent back. */
  #held: Delivery[] = [];
  /** Earlier batches, on their way to the gates or waiting in a drop's own lane. */
  readonly #finishing = new Set<Promise<void>>();

  constructor(engine: Engine, consumer: Consumer, settler: Settler, signal: AbortSignal) {
    this.#consumer = consumer;
    this.#settler = settler;
    this.#db = engine.db;
    this.#signal = signal;
    this.#onFailure = dropFailures(engine.log, this.name);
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
    const portions = await this.#settler.settle(tickets);
    this.#held = [];
    const done = portions.map((portion) =>
      portion.done.then(
        () => true,
        (err: unknown) => this.#defer(portion, err),
      ),
    );
    const finishing = Promise.all(done).then((stored) => {
      if (!stored.includes(false)) for (const delivery of deliveries) delivery.ack();
      this.#finishing.delete(finishing);
    });
    this.#finishing.add(finishing);
    const restMs = startedAt + paceMsAfter(tickets.length) - performance.now();
    if (tickets.length > 1 && restMs >= 1) await sleep(restMs);
    return true;
  }

  /**
   * Moves the tickets of a drop that cannot take them into MySQL. Held as messages, they would soon fill all the room
   * that the broker gives this worker. False if the worker stops first, which leaves the messages to the next.
   */
  async #defer({ dropId, tickets }: Portion, err: unknown): Promise<boolean> {
    this.#onFailure(dropId, err);
    while (!this.#signal.aborted) {
      try {
        await deferTickets(this.#db, tickets);
        return true;
      } catch (error) {
        this.#onFailure(dropId, error);
        await sleep(this.pauseMs);
      }
    }
    return false;
  }

  /** Resolves when all that was committed has been acked. */
  async finished(): Promise<void> {
    await Promise.all(this.#finishing);
  }
}
