import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import cors from 'cors';
import { LRUCache } from 'lru-cache';
import { Refusal } from '../core/refusal.ts';
import { Reply } from './http/reply.ts';
import { Turnstile } from './http/turnstile.ts';

const MAX_KEPT = 20_000;

/** An answer that anyone would get for its method and URL, for as long as it `holds`. */
export type Kept = { reply: Reply; holds(now: number): boolean; onRepeat(): void };

/** Calls that begin a journey. They stand in line, and are the only ones that are shed. */
export type Entrance = { method: string; url: RegExp; onShed(params: Record<string, string>): void };

type Arrival = { request: IncomingMessage; response: ServerResponse; startedAt: number; entrance: Entrance };
type App = (request: IncomingMessage, response: ServerResponse, startedAt: number) => void;

const OVERLOADED = Reply.refusing(new Refusal('unavailable'));

/**
 * Stands before Express, to spare it the crowd. It repeats the answers that routes have left with it, and sheds
 * load. It knows nothing of what those answers mean.
 */
export class Front {
  readonly #kept = new Map<string | undefined, LRUCache<string, Kept>>(
    ['GET', 'POST'].map((method) => [method, new LRUCache({ max: MAX_KEPT })]),
  );

  keep({ method, url = '' }: IncomingMessage, kept: Kept): void {
    this.#kept.get(method)?.set(url, kept);
  }

  /** `isBusy` tells whether any call is waiting for a store. */
  before(
    app: App,
    { entrances, origins, isBusy }: { entrances: Entrance[]; origins: string[]; isBusy: () => boolean },
  ): { onRequest: RequestListener; onConnection(): void } {
    const turnstile = new Turnstile<Arrival>(({ request, response, startedAt, entrance }, overloaded) => {
      // While it stood in line, someone ahead may have got the answer that is now the same for everyone.
      if (this.#repeat(request, response)) return;
      if (!overloaded) return app(request, response, startedAt);
      OVERLOADED.send(response);
      entrance.onShed(entrance.url.exec(request.url as string)?.groups ?? {});
    }, isBusy);

    const serve: RequestListener = (request, response) => {
      if (this.#repeat(request, response)) return;
      const startedAt = performance.now();
      const entrance = entrances.find(
        ({ method, url }) => method === request.method && url.test(request.url as string),
      );
      if (entrance) turnstile.enter({ request, response, startedAt, entrance });
      else app(request, response, startedAt);
    };

    const allowOrigins = cors({
      origin: origins,
      exposedHeaders: ['Retry-After', 'X-Request-Id', 'ETag'],
      maxAge: 7200,
    });
    const serveAcrossOrigins: RequestListener = (request, response) =>
      request.url?.startsWith('/api/')
        ? allowOrigins(request, response, () => serve(request, response))
        : serve(request, response);
    return {
      onRequest: origins.length > 0 ? serveAcrossOrigins : serve,
      onConnection: () => turnstile.accepted(),
    };
  }

  #repeat({ method, url = '' }: IncomingMessage, response: ServerResponse): boolean {
    const kept = this.#kept.get(method)?.get(url);
    if (!kept?.holds(Date.now())) return false;
    kept.reply.send(response);
    kept.onRepeat();
    return true;
  }
}
