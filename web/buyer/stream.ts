import type { StreamEvents } from '../../core/api/stream.ts';
import { backOffMs, jittered } from './retry.ts';

export type Listener = {
  event: <Name extends keyof StreamEvents>(name: Name, data: StreamEvents[Name]) => void;
  connected: (isConnected: boolean) => void;
};

/**
 * The tab's one connection to `/api/stream`. It is held only while a page listens and the tab is in view,
 * because a browser allows a site six connections, and a tap must always find one free.
 */
export class Stream {
  readonly #listeners = new Set<Listener>();
  #source: EventSource | undefined;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;

  constructor() {
    document.addEventListener('visibilitychange', () => this.#adjust());
  }

  /** Returns the function that stops listening. */
  listen(listener: Listener): () => void {
    this.#listeners.add(listener);
    listener.connected(this.#source?.readyState === EventSource.OPEN);
    this.#adjust();
    return () => {
      this.#listeners.delete(listener);
      // Later, so that the next page can take the connection over.
      setTimeout(() => this.#adjust(), 1000);
    };
  }

  #adjust(): void {
    if (this.#listeners.size === 0 || document.hidden) this.#close();
    else if (!this.#source) this.#open();
  }

  #open(): void {
    clearTimeout(this.#retry);
    const source = new EventSource('/api/stream');
    this.#source = source;
    for (const name of ['sale', 'campaign'] as const) {
      source.addEventListener(name, (message: MessageEvent<string>) => {
        const data = JSON.parse(message.data) as StreamEvents[typeof name];
        for (const listener of this.#listeners) listener.event(name, data);
      });
    }
    source.addEventListener('open', () => {
      this.#failures = 0;
      for (const listener of this.#listeners) listener.connected(true);
    });
    // The browser's own retry has no jitter, and gives up for good on an error status.
    source.addEventListener('error', () => {
      this.#close();
      this.#retry = setTimeout(() => this.#adjust(), jittered(4 * backOffMs(this.#failures++)));
    });
  }

  #close(): void {
    this.#source?.close();
    this.#source = undefined;
    for (const listener of this.#listeners) listener.connected(false);
  }
}
