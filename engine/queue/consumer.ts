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
  readonly link: Link;
  readonly #engine: Engine;
  #inHand: Delivery[] = [];
  readonly #unacked = new Set<Delivery>();
  #wake: () => void = () => {};

  constructor(engine: Engine) {
    this.#engine = engine;
    this.link = new Link(engine, (channel) => this.#consume(channel));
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
    this.#inHand = [];
    this.#unacked.clear();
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
