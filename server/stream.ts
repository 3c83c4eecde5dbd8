import type { ServerResponse } from 'node:http';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { chunks } from '../core/collections.ts';
import { faultIn } from '../core/fault.ts';
import { Refusal } from '../core/refusal.ts';
import type { Engine } from '../engine/engine.ts';
import { logFailure } from '../engine/log.ts';
import { isOutage } from '../engine/outages.ts';
import { readPublicNews } from '../engine/public-news.ts';

const MAX_STREAMS = 20_000;
const TICK_MS = 400;

const HEARTBEAT_MS = 15_000;
/** A client that leaves this much unread, beyond what the kernel holds, is dropped. */
const MAX_UNREAD_BYTES = 64 * 1024;
const WRITES_PER_TURN = 500;

/** Server-sent events. However much happens, a tick costs one query and one write to each client. */
export class Stream {
  readonly #engine: Engine;
  readonly #clients = new Set<ServerResponse>();
  /** The latest event of each drop that changed in the last few seconds. */
  #recent = new Map<string, string>();
  #running = false;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  get count(): number {
    return this.#clients.size;
  }

  add(response: ServerResponse): Refusal | undefined {
    if (this.#clients.size >= MAX_STREAMS)
      return new Refusal('unavailable', [faultIn(null, 'too_many_streams')], 30);
    response.writeHead(200, {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
    });
    // Node holds back the headers of an answer to HEAD until it ends.
    if (response.req.method === 'HEAD') return void response.end();
    // What the client read just before may have come from a cache, so it gets the recent events too.
    response.write(`retry: 3000\n\n${[...this.#recent.values()].join('')}`);
    if (response.destroyed) return undefined;
    this.#clients.add(response.on('close', () => this.#clients.delete(response)));
    if (!this.#running) void this.#run();
    return undefined;
  }

  close(): void {
    for (const client of this.#clients) client.end();
    this.#clients.clear();
  }

  async #run(): Promise<void> {
    this.#running = true;
    let since = Date.now();
    let sentAt = since;
    while (this.#clients.size > 0) {
      const now = Date.now();
      const text = await this.#news(since, now).catch((err: unknown) => {
        if (!isOutage(err)) logFailure(this.#engine.log, err, 'The stream cannot read its news');
        return undefined;
      });
      if (text !== undefined) since = now;
      if (text || now - sentAt >= HEARTBEAT_MS) {
        sentAt = now;
        await this.#broadcast(Buffer.from(text || ':\n\n'));
      }
      await sleep(TICK_MS, undefined, { ref: false });
    }
    this.#recent.clear();
    this.#running = false;
  }

  async #news(since: number, now: number): Promise<string> {
    const events = await readPublicNews(this.#engine, since, now);
    const before = this.#recent;
    this.#recent = new Map(
      events.map(({ dropId, name, data }) => [dropId, `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`]),
    );
    return [...this.#recent].flatMap(([id, text]) => (before.get(id) === text ? [] : text)).join('');
  }

  async #broadcast(bytes: Buffer): Promise<void> {
    for (const clients of chunks([...this.#clients], WRITES_PER_TURN)) {
      for (const client of clients) {
        if (client.writableLength > MAX_UNREAD_BYTES) client.destroy();
        else if (!client.writableEnded) client.write(bytes);
      }
      await nextTurn();
    }
  }
}
