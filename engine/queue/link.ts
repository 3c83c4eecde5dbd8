import { setTimeout as sleep } from 'node:timers/promises';
import { type ChannelModel, type ConfirmChannel, connect } from 'amqplib';
import { backOffMs, within } from '../../core/deadline.ts';
import { SettingsError } from '../../core/settings.ts';
import type { Engine } from '../engine.ts';

const HEARTBEAT_SECONDS = 2;
const SETUP_MS = 5000;
const ANSWER_MS = 3000;

export const queueOf = (namespace: string): string => `${namespace}.tickets.v1`;
export const parkedQueueOf = (namespace: string): string => `${namespace}.parked.v1`;

async function declareQueues(channel: ConfirmChannel, namespace: string): Promise<void> {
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
        reject(new SettingsError('RabbitMQ refused the login in AMQP_URL'));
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
    const urls = settings.AMQP_URL.split(/,(?=amqps?:)/);
    const { signal } = this.#stopped;
    for (let turn = 0, failures = 0; !signal.aborted; turn++) {
      const err = await this.#use(urls[turn % urls.length] as string, () => {
        if (failures > 0) log.info('RabbitMQ is back');
        failures = 0;
        attempted();
      });
      if (signal.aborted) return;
      if (failures === 0) log.warn({ err }, 'RabbitMQ (AMQP_URL) is unreachable');
      attempted(err);
      await sleep(backOffMs(Math.floor(failures++ / urls.length)), undefined, { signal }).catch(() => {});
    }
  }

  /** Resolves when the connection is over, with the reason. */
  async #use(address: string, opened: () => void): Promise<Error> {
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
      const url = new URL(address);
      url.searchParams.set('heartbeat', String(HEARTBEAT_SECONDS));
      const options = { noDelay: true, timeout: 2000, signal: socket.signal };
      connection = await connect(url.href, options);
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
