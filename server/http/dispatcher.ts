import express, { type Request, type RequestHandler, type Response } from 'express';
import type { z } from 'zod';
import { explain } from '../../core/api/fields.ts';
import type { Buyer } from '../../core/claim.ts';
import { Refusal } from '../../core/refusal.ts';
import { may, type Operator } from '../../core/roles.ts';
import type { Log } from '../../engine/log.ts';
import type { AddressLimit } from '../access/address-limit.ts';
import type { BuyerLimits } from '../access/buyer-limits.ts';
import type { BuyerTokens } from '../access/buyer-tokens.ts';
import type { OperatorKeys } from '../access/operator-keys.ts';
import { Reply } from './reply.ts';
import type { Route } from './route.ts';
import { Turnstile } from './turnstile.ts';

/** Whatever is down, a call is answered within two seconds, beyond the wait that it asked for. */
const DEADLINE_MS = 1700;
/** A request that has stood in line this long shows that more arrive than the server can serve. */
const OVERLOAD_MS = 500;
const MAX_WAIT_SECONDS = 10;
const MAX_BODY_BYTES = 64 * 1024;
const LOG_EVERY_MS = 1000;

type AnyCall = Parameters<Route['handle']>[0];
export type Guards = {
  tokens: BuyerTokens;
  limits: BuyerLimits;
  keys: OperatorKeys;
  addresses: AddressLimit;
};
/** Told of every answer. `outcome` is `ok` or the refusal's code. */
export type Observer = (route: Route, outcome: string, ms: number) => void;

function waitMsOf({ headers: { prefer } }: Request): number {
  const [, seconds] = /(?:^|,)\s*wait\s*=\s*"?(\d+)/i.exec(String(prefer)) ?? [];
  return seconds ? Math.min(Number(seconds), MAX_WAIT_SECONDS) * 1000 : 0;
}

const hasBody = ({ headers }: Request): boolean =>
  Number(headers['content-length']) > 0 || 'transfer-encoding' in headers;

function readBody(
  parser: RequestHandler,
  request: Request,
  response: Response,
): Promise<Refusal | undefined> {
  return new Promise((resolve) => {
    void parser(request, response, (error?: unknown) => {
      const { limit, message } = (error ?? {}) as { limit?: number; message?: string };
      if (limit) resolve(new Refusal('too_large', `The body may have ${limit} bytes at most.`));
      else resolve(error ? new Refusal('invalid', `body: ${message}`) : undefined);
    });
  });
}

function checked(schema: z.ZodType, input: unknown): unknown {
  const parsed = schema.safeParse(input);
  return parsed.success ? parsed.data : new Refusal('invalid', explain(parsed.error));
}

/** Takes a request through a route's checks to its handler, and sends what comes of it. */
export class Dispatcher {
  readonly turnstile = new Turnstile();
  readonly #guards: Guards;
  readonly #log: Log;
  readonly #observe: Observer;
  #quietUntil = 0;

  constructor(guards: Guards, log: Log, observe: Observer) {
    this.#guards = guards;
    this.#log = log;
    this.#observe = observe;
  }

  handlerFor(route: Route): RequestHandler {
    // Whatever type is declared: `curl -d` says that it sends a form.
    const parser = route.uploadBytes
      ? express.raw({ type: () => true, limit: route.uploadBytes })
      : express.json({ type: () => true, limit: MAX_BODY_BYTES });
    const late = Reply.refusing(new Refusal('unavailable'));

    const serve = (request: Request, response: Response, startedAt: number): void => {
      const waitMs = route.waits ? waitMsOf(request) : 0;
      const deadline = route.slow ? undefined : setTimeout(() => late.send(response), DEADLINE_MS + waitMs);
      const finish = (answer: unknown): void => {
        clearTimeout(deadline);
        const reply =
          answer instanceof Refusal ? Reply.refusing(answer) : answer instanceof Reply ? answer : undefined;
        const tooLate = answer !== undefined && response.headersSent;
        if (answer !== undefined) (reply ?? new Reply(200, answer)).send(response);
        this.#observe(route, (tooLate ? late : reply)?.code ?? 'ok', performance.now() - startedAt);
      };
      const overloaded = performance.now() - startedAt > OVERLOAD_MS;
      this.#answer(route, parser, request, response, waitMs, overloaded).then(finish, (error: unknown) =>
        finish(this.outage(error)),
      );
    };

    return (request, response) => {
      const startedAt = performance.now();
      if (route.opensJourney) this.turnstile.enter(() => serve(request, response, startedAt));
      else serve(request, response, startedAt);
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

  async #answer(
    route: Route,
    parser: RequestHandler,
    request: Request,
    response: Response,
    waitMs: number,
    overloaded: boolean,
  ): Promise<unknown> {
    const { addresses } = this.#guards;
    const params = route.params && checked(route.params, request.params);
    if (params instanceof Refusal) {
      return addresses.count(request, response, route.method === 'put' ? params : new Refusal('not_found'));
    }
    const screened = route.screen && (await route.screen(params, overloaded));
    if (screened)
      return screened instanceof Refusal ? addresses.count(request, response, screened) : screened;

    const answer = await this.#handle(route, parser, { params, waitMs, request, response });
    if (!(answer instanceof Refusal)) return answer;
    route.refused?.(params, answer.code);
    const unnamed = route.access === 'public' || !request.headers.authorization;
    const anonymous = answer.code === 'unauthenticated' || (answer.code === 'not_found' && unnamed);
    return anonymous ? addresses.count(request, response, answer) : answer;
  }

  async #handle(
    route: Route,
    parser: RequestHandler,
    call: Omit<AnyCall, 'who' | 'query' | 'body'>,
  ): Promise<unknown> {
    const { params, waitMs, request, response } = call;
    const who = route.access === 'public' ? undefined : await this.#identify(route, request);
    if (who instanceof Refusal) return who;

    const query = route.query && checked(route.query, request.query);
    if (query instanceof Refusal) return query;
    const headers = route.headers && checked(route.headers, request.headers);
    if (headers instanceof Refusal) return headers;
    const unreadable =
      (route.body || route.uploadBytes) && hasBody(request) && (await readBody(parser, request, response));
    if (unreadable) return unreadable;
    const body = route.body && checked(route.body, request.body ?? {});
    if (body instanceof Refusal) return body;

    return route.handle({ who, params, query, body, waitMs, request, response });
  }

  async #identify(
    { access, method }: Route,
    request: Request,
  ): Promise<Buyer | Operator | Refusal | undefined> {
    const { tokens, limits, keys } = this.#guards;
    const { authorization } = request.headers;
    if (access === 'public' || (!authorization && 'optional' in access)) return undefined;
    if (!authorization || !/^bearer /i.test(authorization)) return new Refusal('unauthenticated');
    const token = authorization.slice('bearer '.length).trimStart();

    if ('limit' in access) {
      const buyer = await tokens(token);
      return buyer instanceof Refusal ? buyer : ((await limits(access.limit, buyer.userId)) ?? buyer);
    }
    const operator = await keys(token, access.evenWithoutMysql);
    if (operator instanceof Refusal || access.area === 'any') return operator;
    const allowed = may(operator.role, method === 'get' ? 'read' : 'write', access.area);
    return allowed ? operator : new Refusal('forbidden', `The role "${operator.role}" may not do this.`);
  }
}
