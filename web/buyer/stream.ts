import type { StreamEvents } from '../../core/api/stream.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Api } from '../shared/api.ts';
import { backOffMs, jittered } from './retry.ts';

export type StreamEvent = {
  [Name in keyof StreamEvents]: { name: Name; data: StreamEvents[Name] };
}[keyof StreamEvents];

/** Without a stream a page has to ask. If a whole crowd is without one, it asks less. */
export type Health = 'live' | 'down' | 'crowded';

export type Listener = { event: (event: StreamEvent) => void; health: (health: Health) => void };

/** A server beats this rarely only for thousands of pages. */
const CROWD_BEAT_MS = 4000;
const BEAT_GRACE_MS = 1000;
/** A connection that has been silent for this long is dead, not just late. */
const SILENCE_MS = 40_000;

/**
 * The tab's one connection to `/api/stream`. It is held only while a page listens and the tab is in view,
 * because a browser allows a site six connections, and a tap must always find one free.
 * It is no `EventSource`, which can send no token.
 */
export class Stream {
  health: Health = 'down';
  /** Over how long the pages on this server should spread what they all do at once. */
  spreadMs = 1000;
  readonly #api: Api;
  readonly #listeners = new Set<Listener>();
  #connection: { reader?: ReadableStreamDefaultReader<Uint8Array> } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;

  constructor(api: Api) {
    this.#api = api;
    document.addEventListener('visibilitychange', () => this.#adjust());
  }

  /** Returns the function that stops listening. */
  listen(listener: Listener): () => void {
    this.#listeners.add(listener);
    this.#adjust();
    return () => {
      this.#listeners.delete(listener);
      // Later, so that the next page can take the connection over.
      setTimeout(() => this.#listeners.size === 0 && this.#close(), 1000);
    };
  }

  #adjust(): void {
    if (this.#listeners.size === 0 || document.hidden) this.#close();
    else if (!this.#connection) void this.#open();
  }

  async #open(): Promise<void> {
    clearTimeout(this.#timer);
    const connection: { reader?: ReadableStreamDefaultReader<Uint8Array> } = {};
    this.#connection = connection;
    const body = await this.#api.open('/api/stream');
    if (this.#connection !== connection) {
      if (!(body instanceof Refusal)) body.cancel().catch(() => {});
      return;
    }
    if (body instanceof Refusal) {
      this.spreadMs = Math.max(this.spreadMs, body.retryAfterSeconds * 1000);
    } else {
      connection.reader = body.getReader();
      this.#expectBeat(0);
      await this.#read(connection.reader).catch(() => {});
    }
    if (this.#connection === connection) this.#reopenLater();
  }

  async #read(reader: ReadableStreamDefaultReader<Uint8Array>): Promise<void> {
    const decoder = new TextDecoder();
    let unfinished = '';
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const messages = (unfinished + decoder.decode(chunk.value, { stream: true })).split('\n\n');
      unfinished = messages.pop() as string;
      for (const message of messages) {
        const [, name, data] = /^event: (\w+)\ndata: ([^\n]*)$/.exec(message) ?? [];
        if (data) this.#hear({ name, data: JSON.parse(data) } as StreamEvent);
      }
    }
  }

  #hear(event: StreamEvent): void {
    if (event.name === 'beat') {
      this.#failures = 0;
      this.spreadMs = event.data.nextMs;
      this.#expectBeat(event.data.nextMs);
      this.#report(true);
    }
    for (const listener of this.#listeners) listener.event(event);
  }

  /** Headers prove nothing: a proxy may pass them and hold the body. Only a beat on time does. */
  #expectBeat(inMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#report(false);
      this.#timer = setTimeout(() => this.#reopenLater(), SILENCE_MS);
    }, inMs + BEAT_GRACE_MS);
  }

  #reopenLater(): void {
    this.#close();
    const waitMs = Math.max(4 * backOffMs(this.#failures++), this.spreadMs);
    this.#timer = setTimeout(() => this.#adjust(), jittered(waitMs));
  }

  #close(): void {
    clearTimeout(this.#timer);
    this.#connection?.reader?.cancel().catch(() => {});
    this.#connection = undefined;
    this.#report(false);
  }

  #report(isLive: boolean): void {
    const health = isLive ? 'live' : this.spreadMs >= CROWD_BEAT_MS ? 'crowded' : 'down';
    if (health === this.health) return;
    this.health = health;
    for (const listener of this.#listeners) listener.health(health);
  }
}
