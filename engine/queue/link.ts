import { setTimeout as sleep } from 'node:timers/promises';
import { type ChannelModel, type ConfirmChannel, connect } from 'amqplib';
import { backOffMs, within } from '../../core/deadline.ts';
import { SettingsError } from '../../core/settings.ts';
import { parseAmqpUrl } from '../../core/urls/amqp.ts';
import type { Engine } from '../engine.ts';

export const SETUP_MS = 5000;
const ANSWER_MS = 3000;
/** A few for each broker, and a bound in case their words differ every time. */
const MAX_REASONS = 10;

export const queueOf = (namespace: string): string => `${namespace}.tickets.v1`;
export const parkedQueueOf = (namespace: string): string => `${namespace}.parked.v1`;

/** Aborting `signal` destroys the socket. */
export function connectBroker(url: URL, signal: AbortSignal): Promise<ChannelModel> {
  const options = { noDelay: true, timeout: 2000, signal };
  return connect(url.href, options);
}

export async function declareQueues(channel: ConfirmChannel, namespace: string): Promise<void> {
  await channel.assertQueue(parkedQueueOf(namespace), {
    arguments: { 'x-queue-type': 'quorum', 'x-max-length': 10_000 },
  });
  await channel.assertQueue(queueOf(namespace), {
    arguments: {
      'x-queue-type': 'quorum',
      // Every lost connection counts against this for each message in hand, so it is far above the default.
      'x-delivery-limit': 1000,
      'x-dead-letter-exchange': '',
      'x-dead-letter-routing-key': parkedQueueOf(namespace),
    },
  });
}

/**
 * One channel to the broker, opened again whenever it or its connection ends. amqplib's own recovery
 * knows one address and overlooks a channel that dies alone, so it is not used.
 */
export class Link {
  readonly #engine: Engine;
  readonly #onOpen: (channel: ConfirmChannel) => Promise<void>;
  readonly #stopped = new AbortController();
  #channel: ConfirmChannel | undefined;
  #blocked = false;
  #hangUp: (why: Error) => void = () => {};
  #running: Promise<void> = Promise.resolve();

  constructor(engine: Engine, onOpen: (channel: ConfirmChannel) => Promise<void> = async () => {}) {
    this.#engine = engine;
    this.#onOpen = onOpen;
  }

  /** Undefined while the broker is away or blocks publishers. */
  get channel(): ConfirmChannel | undefined {
    return this.#blocked ? undefined : this.#channel;
  }

  /** amqplib throws on any use of a channel that has ended. */
  isOpen(channel: ConfirmChannel): boolean {
    return channel === this.#channel;
  }

  /** Resolves after the first attempt, whether or not the broker was there. */
  start(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#running = this.#keepOpen((error) => {
        if (!error?.message.includes('ACCESS-REFUSED')) return resolve();
        reject(new SettingsError(`RabbitMQ refused the user in AMQP_URL: ${error.message}`));
      });
    });
  }

  /** Gives up the current connection and opens another. */
  reset(why: Error): void {
    this.#hangUp(why);
  }

  /** In a cluster, a channel can wait a minute for a node that is gone while its own connection stays well. */
  expect<Value>(answer: Promise<Value>): Promise<Value> {
    const asked = this.#channel;
    const timer = setTimeout(() => {
      if (asked === this.channel) this.reset(new Error('The channel has stopped answering'));
    }, ANSWER_MS).unref();
    return answer.finally(() => clearTimeout(timer));
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    this.#hangUp(new Error('Stopped'));
    await this.#running;
  }

  async #keepOpen(attempted: (error?: Error) => void): Promise<void> {
    const { settings, log } = this.#engine;
    const urls = parseAmqpUrl(settings.AMQP_URL);
    const { signal } = this.#stopped;
    // A broker that comes back may refuse us for a new reason, so each is logged once in an outage.
    const reasons = new Set<string>();
    for (let turn = 0, failures = 0; !signal.aborted; turn++) {
      const err = await this.#use(urls[turn % urls.length] as URL, () => {
        if (failures > 0) log.info('RabbitMQ is back');
        failures = 0;
        reasons.clear();
        attempted();
      });
      if (signal.aborted) return;
      if (!reasons.has(err.message) && reasons.size < MAX_REASONS) {
        reasons.add(err.message);
        log.warn({ err }, 'RabbitMQ (AMQP_URL) is unreachable');
      }
      attempted(err);
      await sleep(backOffMs(Math.floor(failures++ / urls.length)), undefined, { signal }).catch(() => {});
    }
  }

  /** Resolves when the connection is over, with the reason. */
  async #use(url: URL, opened: () => void): Promise<Error> {
    const socket = new AbortController();
    let over = false;
    const ended = new Promise<Error>((resolve) => {
      this.#hangUp = (why): void => {
        if (!over) this.#channel = undefined;
        over = true;
        resolve(why);
      };
    });
    const hangUp = this.#hangUp;
    let connection: ChannelModel | undefined;
    const open = async (): Promise<void> => {
      connection = await connectBroker(url, socket.signal);
      connection.on('error', hangUp).on('close', () => hangUp(new Error('The connection closed')));
      const channel = await connection.createConfirmChannel();
      channel.on('error', hangUp).on('close', () => hangUp(new Error('The channel closed')));
      channel.on('return', () => hangUp(new Error('The queue is gone')));
      connection.on('blocked', () => (this.#blocked = true)).on('unblocked', () => (this.#blocked = false));
      await declareQueues(channel, this.#engine.namespace);
      if (over) return;
      this.#channel = channel;
      await this.#onOpen(channel);
      opened();
    };
    within(SETUP_MS, open(), new Error('The broker did not answer')).then(
      (late) => late && hangUp(late),
      hangUp,
    );

    const why = await ended;
    await within(500, Promise.allSettled([connection?.close()]), undefined);
    socket.abort();
    this.#blocked = false;
    return why;
  }
}
