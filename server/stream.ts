import type { ServerResponse } from 'node:http';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { StreamEvents } from '../core/api/stream.ts';
import { chunks } from '../core/collections.ts';
import { faultIn } from '../core/fault.ts';
import { Refusal } from '../core/refusal.ts';
import type { Engine } from '../engine/engine.ts';
import { logFailure } from '../engine/log.ts';
import { isOutage } from '../engine/outages.ts';
import { Follower } from '../engine/own/follower.ts';
import { readPublicNews } from '../engine/public-news.ts';

const MAX_STREAMS = 20_000;
const TICK_MS = 400;

/** The more clients, the rarer the beat, so that it costs about 500 writes a second. */
const BEAT_MS = { least: 1000, perClient: 2, most: 15_000 };
/** Pages that are told to read again spread their calls, to 2,000 a second at most. */
const SPREAD_MS = { least: 1000, perClient: 0.5 };
/** A client that leaves this much unread, beyond what the kernel holds, is dropped. */
const MAX_UNREAD_BYTES = 64 * 1024;
const WRITES_PER_TURN = 500;

const eventText = <Name extends keyof StreamEvents>(name: Name, data: StreamEvents[Name]): string =>
  `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;

const summons = (name: 'yours' | 'changed', clients: number): string =>
  eventText(name, { withinMs: Math.ceil(Math.max(SPREAD_MS.least, clients * SPREAD_MS.perClient)) });

/** Server-sent events. However much happens, a tick costs a few queries, and at most two writes to each client. */
export class Stream {
  readonly #engine: Engine;
  readonly #follower: Follower;
  readonly #clients = new Set<ServerResponse>();
  /** The clients that came with a token, by buyer. */
  readonly #buyers = new Map<string, Set<ServerResponse>>();
  /** The latest event of each drop that changed in the last few seconds. */
  #recent = new Map<string, string>();
  #beatMs = BEAT_MS.least;
  #beatAt = 0;
  #running = false;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#follower = new Follower(engine);
  }

  get count(): number {
    return this.#clients.size;
  }

  add(response: ServerResponse, userId?: string): Refusal | undefined {
    if (this.#clients.size >= MAX_STREAMS)
      return new Refusal('unavailable', [faultIn(null, 'too_many_streams')], 30);
    response.writeHead(200, {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
    });
    // Node holds back the headers of an answer to HEAD until it ends.
    if (response.req.method === 'HEAD') return void response.end();
    const beat = eventText('beat', { nextMs: this.#beatMs });
    // What the client read just before may have come from a cache, so it gets the recent events too.
    response.write(`retry: 3000\n\n${beat}${[...this.#recent.values()].join('')}`);
    if (response.destroyed) return undefined;
    this.#clients.add(response.on('close', () => this.#clients.delete(response)));
    if (userId !== undefined) this.#addBuyer(userId, response);
    if (!this.#running) void this.#run();
    return undefined;
  }

  close(): void {
    for (const client of this.#clients) client.end();
    this.#clients.clear();
  }

  #addBuyer(userId: string, response: ServerResponse): void {
    const own = this.#buyers.get(userId) ?? new Set();
    this.#buyers.set(userId, own.add(response));
    response.on('close', () => {
      own.delete(response);
      if (own.size === 0) this.#buyers.delete(userId);
    });
  }

  async #run(): Promise<void> {
    this.#running = true;
    let since = Date.now();
    while (this.#clients.size > 0) {
      const now = Date.now();
      try {
        await this.#tellEveryone(since, now);
        if (this.#buyers.size > 0) await this.#tellBuyers(since);
        since = now;
      } catch (err) {
        // No beat goes out either, so the pages fall back on asking.
        if (!isOutage(err)) logFailure(this.#engine.log, err, 'The stream cannot read its news');
      }
      await sleep(TICK_MS, undefined, { ref: false });
    }
    this.#recent.clear();
    this.#running = false;
  }

  async #tellEveryone(since: number, now: number): Promise<void> {
    const events = await readPublicNews(this.#engine, since, now);
    const hasOperatorNews = await this.#follower.hasOperatorNews(since);
    const before = this.#recent;
    this.#recent = new Map(events.map(({ dropId, name, data }) => [dropId, eventText(name, data)]));
    const texts = [...this.#recent].flatMap(([id, text]) => (before.get(id) === text ? [] : text));
    if (hasOperatorNews) texts.push(summons('changed', this.count));
    if (now + TICK_MS >= this.#beatAt + this.#beatMs) {
      this.#beatAt = now;
      this.#beatMs = Math.min(Math.max(BEAT_MS.least, this.count * BEAT_MS.perClient), BEAT_MS.most);
      texts.push(eventText('beat', { nextMs: this.#beatMs }));
    }
    if (texts.length > 0) await this.#send([...this.#clients], texts.join(''));
  }

  async #tellBuyers(since: number): Promise<void> {
    const concerned = await this.#follower.buyersConcerned(since);
    const userIds = concerned === 'a crowd' ? this.#buyers.keys() : new Set(concerned);
    const clients = [...userIds].flatMap((userId) => [...(this.#buyers.get(userId) ?? [])]);
    await this.#send(clients, summons('yours', clients.length));
  }

  async #send(clients: ServerResponse[], text: string): Promise<void> {
    const bytes = Buffer.from(text);
    for (const some of chunks(clients, WRITES_PER_TURN)) {
      for (const client of some) {
        if (client.writableLength > MAX_UNREAD_BYTES) client.destroy();
        else if (!client.writableEnded) client.write(bytes);
      }
      await nextTurn();
    }
  }
}
