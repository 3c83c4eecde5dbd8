import { idsWithDeferredTickets } from '../db/deferred.ts';
import type { Engine } from '../engine/engine.ts';
import { unlessAway } from '../engine/outages.ts';
import type { Consumer } from '../engine/queue/consumer.ts';
import type { Publisher } from '../engine/queue/publisher.ts';
import type { Loop } from './loop.ts';

/** A ticket this old that is not in the queue never got there. Sending one twice does no harm. */
const LOST_MS = 1500;

/**
 * Sends tickets again whose message was lost. It acts only while the queue is dry, since a ticket in a
 * backlog is slow and not lost.
 */
export class RepublishTickets implements Loop {
  readonly name = 'republish-tickets';
  readonly pauseMs = 250;
  readonly #engine: Engine;
  readonly #publisher: Publisher;
  readonly #consumer: Consumer;
  /** Drops with pending tickets, each with when it was noticed or last republished. */
  readonly #unsettled = new Map<string, number>();

  constructor(engine: Engine, publisher: Publisher, consumer: Consumer) {
    this.#engine = engine;
    this.#publisher = publisher;
    this.#consumer = consumer;
  }

  watch(dropId: string): void {
    if (!this.#unsettled.has(dropId)) this.#unsettled.set(dropId, Date.now());
  }

  async runOnce(): Promise<boolean> {
    const due = [...this.#unsettled].filter(([, since]) => this.#consumer.isDoneBefore(since));
    if (due.length === 0 || (await this.#publisher.consumersIfDry()) === undefined) return false;
    // A deferred ticket is not lost either.
    const deferred = new Set(await unlessAway(idsWithDeferredTickets(this.#engine.db)));
    await Promise.all(
      due.filter(([dropId]) => !deferred.has(dropId)).map(([dropId, since]) => this.#mend(dropId, since)),
    );
    return false;
  }

  async #mend(dropId: string, since: number): Promise<void> {
    const { gate } = this.#engine;
    const { queuedTickets } = await gate.state(dropId);
    if (queuedTickets === 0) return void this.#unsettled.delete(dropId);

    const now = Date.now();
    if (now - since < LOST_MS || !this.#consumer.isDoneBefore(now - LOST_MS / 2)) return;
    this.#unsettled.set(dropId, now);
    for await (const tickets of gate.pendingTickets(dropId)) {
      await this.#publisher.publish(tickets.filter(({ admittedAt }) => now - admittedAt >= LOST_MS));
    }
  }
}
