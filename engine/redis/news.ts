import type { RedisClient } from './connect.ts';

export type NewsListener = {
  /** The row records of tickets that have just been settled. */
  settled(records: string[]): void;
  changed(dropIds: string[]): void;
};

const HEARTBEAT_MS = 2000;

export const channelsOf = (namespace: string): Record<keyof NewsListener, string> => ({
  settled: `${namespace}:settled`,
  changed: `${namespace}:changed`,
});

/** Tells every server what the ledger has just done. It only saves them time: a lost message delays an answer. */
export class News {
  readonly #redis: RedisClient;
  readonly #settled: string;
  readonly #changed: string;
  readonly #unsent = new Map<string, string[]>();

  constructor(redis: RedisClient, namespace: string) {
    this.#redis = redis;
    ({ settled: this.#settled, changed: this.#changed } = channelsOf(namespace));
  }

  settled(records: string[]): void {
    this.#publish(this.#settled, records);
  }

  changed(dropIds: string[]): void {
    this.#publish(this.#changed, dropIds);
  }

  /** What many drops have to tell in one turn goes out as one message. */
  #publish(channel: string, lines: string[]): void {
    if (lines.length === 0) return;
    const unsent = this.#unsent.get(channel);
    if (unsent) return void unsent.push(lines.join('\n'));
    this.#unsent.set(channel, [lines.join('\n')]);
    process.nextTick(() => {
      this.#redis.publish(channel, this.#unsent.get(channel)?.join('\n') as string).catch(() => {});
      this.#unsent.delete(channel);
    });
  }

  /** Listens on a connection of its own, until the returned function is called. */
  async listen(subscriber: RedisClient, listener: NewsListener): Promise<() => void> {
    const subscribe = (): Promise<unknown> =>
      subscriber.subscribe(this.#settled, this.#changed).catch(() => {});
    let isEchoDue = false;
    subscriber.on('message', (channel: string, message: string) => {
      isEchoDue = false;
      if (message) listener[channel === this.#settled ? 'settled' : 'changed'](message.split('\n'));
    });
    subscriber.on('ready', () => void subscribe());
    await subscribe();
    // A subscriber that is left on a replaced primary gets no error: it just hears nothing more. So the other
    // connection publishes an empty message, and if nothing has been heard by the next beat, it connects afresh.
    const heartbeat = setInterval(() => {
      if (isEchoDue && subscriber.status === 'ready') subscriber.disconnect(true);
      // This finds a silent link sooner, and even while the other connection is down.
      else subscriber.ping().catch(() => {});
      isEchoDue = true;
      this.#redis.publish(this.#changed, '').catch(() => (isEchoDue = false));
    }, HEARTBEAT_MS);
    return () => {
      clearInterval(heartbeat);
      subscriber.disconnect();
    };
  }
}
