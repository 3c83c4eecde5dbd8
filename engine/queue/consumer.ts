import type { ConfirmChannel, ConsumeMessage } from 'amqplib';
import type { Ticket } from '../../core/claim.ts';
import { takeUpTo } from '../../core/collections.ts';
import type { Engine } from '../engine.ts';
import { Link, queueOf } from './link.ts';
import { decodeMessage } from './messages.ts';

/** Enough small messages to fill a transaction, and few enough large ones to keep memory low. */
const PREFETCH = 200;

export type Delivery = { tickets: Ticket[]; receivedAt: number; ack(): void };

/** Takes tickets from the queue. What is not acked when a channel ends is delivered again. */
export class Consumer {
  link: Link;
  /** Names the channel on which it is consuming, and so the messages that the broker has given it. */
  session: string | undefined;
  readonly #engine: Engine;
  #inHand: Delivery[] = [];
  readonly #unacked = new Set<Delivery>();
  #wake: () => void = () => {};

  constructor(engine: Engine) {
    this.#engine = engine;
    this.link = this.#newLink();
  }

  /** Gives every message back to the broker, for other workers, and takes no more until `resume`. */
  async handBack(): Promise<void> {
    await this.link.stop();
    this.#forget();
  }

  resume(): Promise<void> {
    this.link = this.#newLink();
    return this.link.start();
  }

  #newLink(): Link {
    return new Link(this.#engine, (channel) => this.#consume(channel));
  }

  #forget(): void {
    this.session = undefined;
    this.#inHand = [];
    this.#unacked.clear();
  }

  /** The messages that are waiting, oldest first, with at most `maxTickets` between them. */
  take(maxTickets: number): Delivery[] {
    return takeUpTo(this.#inHand, maxTickets, ({ tickets }) => tickets.length);
  }

  /** Whether every message that arrived before `time` has been settled. */
  isDoneBefore(time: number): boolean {
    const [oldest] = this.#unacked;
    return !oldest || oldest.receivedAt >= time;
  }

  /** Resolves after the next message, or on `wake`. */
  arrival(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  wake(): void {
    this.#wake();
  }

  async #consume(channel: ConfirmChannel): Promise<void> {
    this.#forget();
    const session = (this.session = crypto.randomUUID());
    channel.once('close', () => this.session === session && (this.session = undefined));
    const receive = (message: ConsumeMessage | null): void => {
      if (!message) return this.link.reset(new Error('The broker cancelled the consumer'));
      const tickets = decodeMessage(message.content);
      if (!tickets) {
        this.#engine.log.error({ bytes: message.content.length }, 'Parked an unreadable message');
        return this.link.isOpen(channel) ? channel.reject(message, false) : undefined;
      }
      const ack = (): void => {
        if (this.#unacked.delete(delivery) && this.link.isOpen(channel)) channel.ack(message);
      };
      const delivery = { tickets, receivedAt: Date.now(), ack };
      this.#inHand.push(delivery);
      this.#unacked.add(delivery);
      this.#wake();
    };
    await channel.prefetch(PREFETCH);
    await channel.consume(queueOf(this.#engine.namespace), receive);
  }
}
