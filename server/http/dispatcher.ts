import type { Request, RequestHandler, Response } from 'express';
import type { Buyer } from '../../core/claim.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Operator } from '../../core/roles.ts';
import type { Log } from '../../engine/log.ts';
import { type Guards, identify } from '../access/guards.ts';
import { type Deadline, Deadlines } from './deadlines.ts';
import { checked, hasBody, parserFor, readBody, waitMsOf } from './input.ts';
import { Reply } from './reply.ts';
import type { Route } from './route.ts';
import { Turnstile } from './turnstile.ts';

/** Whatever is down, a call is answered within two seconds, beyond the wait that it asked for. */
const DEADLINE_MS = 1500;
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
  deadline: Deadline | undefined;
};

/** Takes a request through a route's checks to its handler, and sends what comes of it. */
export class Dispatcher {
  readonly turnstile = new Turnstile<Exchange>(
    (exchange, overloaded) => this.#serve(exchange, overloaded),
    () => this.#deadlines.open > 0,
  );
  readonly #guards: Guards;
  readonly #log: Log;
  readonly #observe: Observer;
  readonly #deadlines = new Deadlines();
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
        deadline: undefined,
      };
      if (route.opensJourney) this.turnstile.enter(exchange);
      else this.#serve(exchange, false);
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

  #serve(exchange: Exchange, overloaded: boolean): void {
    void this.#answer(exchange, overloaded);
    if (exchange.answered || exchange.route.slow) return;
    const at = exchange.startedAt + exchange.waitMs + DEADLINE_MS;
    exchange.deadline = this.#deadlines.set(at, () => this.#finish(exchange, new Refusal('unavailable')));
  }

  /** It awaits only what is a promise, so a crowd that is answered from memory waits for nothing. */
  async #answer(exchange: Exchange, overloaded: boolean): Promise<void> {
    const { route, parser, request, response } = exchange;
    let answer: unknown;
    try {
      let params = route.params && checked(route.params, request.params);
      if (params instanceof Refusal && route.method !== 'put') params = new Refusal('not_found');
      let subject = params instanceof Refusal ? params : route.screen?.(params, overloaded);
      if (subject instanceof Promise) subject = await subject;

      const passed = !(subject instanceof Refusal || subject instanceof Reply);
      answer = subject;
      if (passed) {
        const who = route.access === 'public' ? undefined : await identify(this.#guards, route, request);
        const hasInput = parser && !(who instanceof Refusal) && hasBody(request);
        const unreadable = hasInput ? await readBody(parser, request, response) : undefined;
        answer = who instanceof Refusal ? who : (unreadable ?? this.#handle(exchange, params, subject, who));
        if (answer instanceof Promise) answer = await answer;
      }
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

  #handle(exchange: Exchange, params: unknown, subject: unknown, who: Buyer | Operator | undefined): unknown {
    const { route, request, response, waitMs } = exchange;
    const query = route.query && checked(route.query, request.query);
    if (query instanceof Refusal) return query;
    const headers = route.headers && checked(route.headers, request.headers);
    if (headers instanceof Refusal) return headers;
    const body = route.body && checked(route.body, request.body ?? {});
    if (body instanceof Refusal) return body;

    const takeLonger = (): void => exchange.deadline && this.#deadlines.clear(exchange.deadline);
    return route.handle({ who, params, subject, query, body, waitMs, takeLonger, request, response });
  }

  #finish(exchange: Exchange, answer: unknown): void {
    if (exchange.answered) return;
    exchange.answered = true;
    if (exchange.deadline) this.#deadlines.clear(exchange.deadline);
    const reply = answer === undefined ? undefined : Reply.of(answer);
    reply?.send(exchange.response);
    this.#observe(exchange.route, reply?.code ?? 'ok', performance.now() - exchange.startedAt);
  }
}
