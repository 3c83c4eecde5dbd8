import type { Request, RequestHandler, Response } from 'express';
import { Refusal } from '../../core/refusal.ts';
import type { Log } from '../../engine/log.ts';
import { type Guards, identify } from '../access/guards.ts';
import { checked, hasBody, parserFor, readBody, waitMsOf } from './input.ts';
import { Reply } from './reply.ts';
import type { Route } from './route.ts';
import { Turnstile } from './turnstile.ts';

/** Whatever is down, a call is answered within two seconds, beyond the wait that it asked for. */
const DEADLINE_MS = 1600;
const SWEEP_MS = 100;
/** A request that has stood in line this long shows that more arrive than the server can serve. */
const OVERLOAD_MS = 500;
const LOG_EVERY_MS = 1000;

/** Told of every answer. `outcome` is `ok` or the refusal's code. */
export type Observer = (route: Route, outcome: string, ms: number) => void;

/** One request on its way through a route. */
type Exchange = {
  route: Route;
  parser: RequestHandler | undefined;
  request: Request;
  response: Response;
  startedAt: number;
  waitMs: number;
  answered: boolean;
};

/** Takes a request through a route's checks to its handler, and sends what comes of it. */
export class Dispatcher {
  readonly turnstile = new Turnstile();
  readonly #guards: Guards;
  readonly #log: Log;
  readonly #observe: Observer;
  /** Those that wait for something. One sweep keeps all their deadlines, which is cheaper than a timer each. */
  readonly #waiting = new Set<Exchange>();
  #sweeper: NodeJS.Timeout | undefined;
  #quietUntil = 0;

  constructor(guards: Guards, log: Log, observe: Observer) {
    this.#guards = guards;
    this.#log = log;
    this.#observe = observe;
  }

  handlerFor(route: Route): RequestHandler {
    const parser = parserFor(route);
    return (request, response) => {
      const waitMs = route.waits ? waitMsOf(request) : 0;
      const exchange = {
        route,
        parser,
        request,
        response,
        startedAt: performance.now(),
        waitMs,
        answered: false,
      };
      if (route.opensJourney) this.turnstile.enter(() => this.#serve(exchange));
      else this.#serve(exchange);
    };
  }

  /** An outage fails every request at once, so it is logged once a second at most. The URL never is. */
  outage(err: unknown): Refusal {
    if (Date.now() >= this.#quietUntil) {
      this.#quietUntil = Date.now() + LOG_EVERY_MS;
      this.#log.error({ err }, 'A request failed');
    }
    return new Refusal('unavailable');
  }

  #serve(exchange: Exchange): void {
    void this.#answer(exchange);
    if (exchange.answered || exchange.route.slow) return;
    this.#waiting.add(exchange);
    this.#sweeper ??= setTimeout(() => this.#sweep(), SWEEP_MS).unref();
  }

  #sweep(): void {
    const now = performance.now();
    for (const exchange of this.#waiting) {
      if (now > exchange.startedAt + exchange.waitMs + DEADLINE_MS)
        this.#finish(exchange, new Refusal('unavailable'));
    }
    this.#sweeper = this.#waiting.size > 0 ? this.#sweeper?.refresh() : undefined;
  }

  /** It awaits only what is a promise, so a crowd that is answered from memory waits for nothing. */
  async #answer(exchange: Exchange): Promise<void> {
    const { route, request, response } = exchange;
    let answer: unknown;
    try {
      let params = route.params && checked(route.params, request.params);
      if (params instanceof Refusal && route.method !== 'put') params = new Refusal('not_found');
      const overloaded = route.opensJourney === true && performance.now() - exchange.startedAt > OVERLOAD_MS;
      let subject = params instanceof Refusal ? params : route.screen?.(params, overloaded);
      if (subject instanceof Promise) subject = await subject;

      const passed = !(subject instanceof Refusal || subject instanceof Reply);
      answer = passed ? await this.#handle(exchange, params, subject) : subject;
      if (answer instanceof Refusal) {
        if (passed) route.refused?.(subject, answer.code);
        const unnamed = route.access === 'public' || !request.headers.authorization;
        const anonymous =
          !passed || answer.code === 'unauthenticated' || (answer.code === 'not_found' && unnamed);
        if (anonymous) answer = await this.#guards.addresses.count(request, response, answer);
      }
    } catch (error) {
      answer = this.outage(error);
    }
    this.#finish(exchange, answer);
  }

  async #handle(
    { route, parser, request, response, waitMs }: Exchange,
    params: unknown,
    subject: unknown,
  ): Promise<unknown> {
    const who = route.access === 'public' ? undefined : await identify(this.#guards, route, request);
    if (who instanceof Refusal) return who;

    const query = route.query && checked(route.query, request.query);
    if (query instanceof Refusal) return query;
    const headers = route.headers && checked(route.headers, request.headers);
    if (headers instanceof Refusal) return headers;
    const unreadable = parser && hasBody(request) && (await readBody(parser, request, response));
    if (unreadable) return unreadable;
    const body = route.body && checked(route.body, request.body ?? {});
    if (body instanceof Refusal) return body;

    return await route.handle({ who, params, subject, query, body, waitMs, request, response });
  }

  #finish(exchange: Exchange, answer: unknown): void {
    if (exchange.answered) return;
    exchange.answered = true;
    this.#waiting.delete(exchange);
    const reply = answer === undefined ? undefined : Reply.of(answer);
    reply?.send(exchange.response);
    this.#observe(exchange.route, reply?.code ?? 'ok', performance.now() - exchange.startedAt);
  }
}
