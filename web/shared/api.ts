import type { Page, Problem } from '../../core/api/fields.ts';
import type { Fault } from '../../core/fault.ts';
import { Refusal, refusalStatuses } from '../../core/refusal.ts';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export type CallOptions = {
  /** Sent as JSON, unless it is a file. */
  body?: unknown;
  headers?: Record<string, string>;
  cache?: RequestCache;
  timeoutMs?: number;
};

/** Longer than the server ever holds an answer for `Prefer: wait`. */
const TIMEOUT_MS = 15_000;

let origin = '';

/** For a script in another site's page. Seckill's own pages call their own origin. */
export function callServerAt(serverOrigin: string): void {
  origin = serverOrigin;
}

export const addressOf = (path: string): string => origin + path;

async function refusalOf(response: Response): Promise<Refusal> {
  // A proxy's error page is no problem document.
  const { code, errors } = (await response.json().catch(() => ({}))) as Partial<Problem>;
  const retryAfterSeconds = Number(response.headers.get('Retry-After')) || undefined;
  return new Refusal(
    code && code in refusalStatuses ? code : 'unavailable',
    errors as Fault[] | undefined,
    retryAfterSeconds,
  );
}

/** Calls never throw. No answer is the refusal `unavailable`, after which a write may or may not have happened. */
export class Api {
  readonly #token: string | undefined;
  readonly #onUnauthenticated: (() => void) | undefined;

  constructor(token?: string, onUnauthenticated?: () => void) {
    this.#token = token;
    this.#onUnauthenticated = onUnauthenticated;
  }

  get<Answer>(path: string, options?: CallOptions): Promise<Answer | Refusal> {
    return this.call('GET', path, options);
  }

  call<Answer>(method: Method, path: string, options: CallOptions = {}): Promise<Answer | Refusal> {
    return this.#send(method, path, options, async (response) =>
      response.status === 204 ? (undefined as Answer) : ((await response.json()) as Answer),
    );
  }

  download(path: string, options: CallOptions = {}): Promise<Blob | Refusal> {
    return this.#send('GET', path, options, (response) => response.blob());
  }

  /** An answer that is read as it comes. Cancelling it ends the call. */
  open(path: string): Promise<ReadableStream<Uint8Array> | Refusal> {
    return this.#send(
      'GET',
      path,
      { cache: 'no-store' },
      async (response) => response.body as ReadableStream,
    );
  }

  /** The first `pages` pages of a list as one. */
  async list<Item>(path: string, pages = 1, options?: CallOptions): Promise<Page<Item> | Refusal> {
    const all: Page<Item> = { items: [], next: null };
    for (let count = 0; count < pages; count++) {
      const after = all.next ? `${path.includes('?') ? '&' : '?'}after=${encodeURIComponent(all.next)}` : '';
      const page = await this.get<Page<Item>>(path + after, options);
      if (page instanceof Refusal) return page;
      all.items.push(...page.items);
      all.next = page.next;
      if (!page.next) break;
    }
    return all;
  }

  async #send<Answer>(
    method: Method,
    path: string,
    { body, headers, cache, timeoutMs = TIMEOUT_MS }: CallOptions,
    read: (response: Response) => Promise<Answer>,
  ): Promise<Answer | Refusal> {
    const isFile = body instanceof Blob;
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), timeoutMs);
    try {
      const response = await fetch(addressOf(path), {
        method,
        cache,
        signal: timeout.signal,
        body: isFile ? body : JSON.stringify(body),
        headers: {
          ...(this.#token && { Authorization: `Bearer ${this.#token}` }),
          ...(body !== undefined && {
            'Content-Type': isFile ? 'application/octet-stream' : 'application/json',
          }),
          ...headers,
        },
      });
      if (response.ok) return await read(response);
      if (response.status === 401) this.#onUnauthenticated?.();
      return await refusalOf(response);
    } catch {
      return new Refusal('unavailable');
    } finally {
      clearTimeout(timer);
    }
  }
}
