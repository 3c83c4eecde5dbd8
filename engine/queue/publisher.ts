import { Batcher } from '../../core/batcher.ts';
import type { Ticket } from '../../core/claim.ts';
import { chunks } from '../../core/collections.ts';
import { within } from '../../core/deadline.ts';
import type { Engine } from '../engine.ts';
import { Link, queueOf } from './link.ts';
import { encodeMessage, TICKETS_PER_MESSAGE } from './messages.ts';

/** A batch waits this long for its confirm at most, and the batch behind it with it. */
const CONFIRM_MS = 250;
/** Each message costs the broker a write to disk, and under load a worker takes them only about this often. */
const FILL_MS = 8;
/** A broker that holds this many messages unconfirmed is sent no more until it catches up. */
const MAX_UNCONFIRMED = 100;

/** Sends tickets to the queue. A failure loses nothing: they are pending in their gate, which is the outbox. */
export class Publisher {
  readonly link: Link;
  readonly #queue: string;
  readonly #batcher = new Batcher<Ticket[], void>((batches) => this.#send(batches.flat()), {
    fillMs: FILL_MS,
  });
  #unconfirmed = 0;

  constructor(engine: Engine) {
    this.link = new Link(engine);
    this.#queue = queueOf(engine.namespace);
  }

  /** Resolves once the broker has them on disk, or promptly if it will not say so. */
  async publish(tickets: Ticket[]): Promise<void> {
    if (tickets.length > 0) await this.#batcher.add(tickets).catch(() => {});
  }

  /** How many workers may have messages in hand. Undefined unless the broker says that the queue itself has none. */
  async consumersIfDry(): Promise<number | undefined> {
    const answer = this.link.channel?.checkQueue(this.#queue).catch(() => undefined);
    const queue = answer && (await within(1000, this.link.expect(answer), undefined));
    return queue?.messageCount === 0 ? queue.consumerCount : undefined;
  }

  async #send(tickets: Ticket[]): Promise<void[]> {
    const { channel } = this.link;
    if (!channel || this.#unconfirmed >= MAX_UNCONFIRMED) return [];
    const confirms = [...chunks(tickets, TICKETS_PER_MESSAGE)].map((chunk) => {
      this.#unconfirmed++;
      return new Promise((confirmed) => {
        channel.sendToQueue(
          this.#queue,
          encodeMessage(chunk),
          { persistent: true, mandatory: true },
          confirmed,
        );
      }).finally(() => this.#unconfirmed--);
    });
    await within(CONFIRM_MS, this.link.expect(Promise.allSettled(confirms)), undefined);
    return [];
  }
}
