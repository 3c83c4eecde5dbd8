import type { ErrorRequestHandler, Request, Response } from 'express';
import type { Buyer } from '../../core/claim.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Operator } from '../../core/roles.ts';
import { type Log, logFailure } from '../../engine/log.ts';
import { isOutage } from '../../engine/outages.ts';
import type { Front } from '../front.ts';
import type { Answers } from '../metrics/answers.ts';
import { type Deadline, Deadlines } from './deadlines.ts';
import { refusalOfBadRequest, waitMsOf } from './input.ts';
import { newRequestId, Reply } from './reply.ts';
import { nameOf, type Route } from './route.ts';

/** Whatever is down, a call is answered within two seconds, beyond the wait that it asked for. */
const DEADLINE_MS = 1500;
const LOG_OUTAGES_EVERY_MS = 1000;
/** A bug on a crowd's route would otherwise write thousands of stacks a second. */
const MAX_BUGS_LOGGED_PER_SECOND = 100;

/** What the middleware of one request has found out so far. It is `response.locals`. */
export type Locals = {
  /** When it arrived, on the clock of `performance.now()`. */
  startedAt: number;
  route: Route | undefined;
  params: unknown;
  /** Whether the route's `lookUp` has found its subject. */
  found: boolean;
  subject: unknown;
  who: Buyer | Operator | undefined;
  waitMs: number;
  deadline: Deadline | undefined;
  answered: boolean;
  /** Gives up the call's place among those that may run at once. */
  release: (() => void) | undefined;
};

export const newLocals = (startedAt: number): Locals => ({
  startedAt,
  route: undefined,
  params: undefined,
  found: false,
  subject: undefined,
  who: undefined,
  waitMs: 0,
  deadline: undefined,
  answered: false,
  release: undefined,
});

export const localsOf = (response: Response): Locals => response.locals as Locals;

/** Sees to it that every call gets one answer, in time, and that each answer is counted. */
export class Calls {
  readonly deadlines = new Deadlines();
  readonly #front: Front;
  readonly #answers: Answers;
  readonly #log: Log;
  #outageQuietUntil = 0;
  #bugs = { second: 0, logged: 0 };

  constructor(front: Front, answers: Answers, log: Log) {
    this.#front = front;
    this.#answers = answers;
    this.#log = log;
  }

  begin(route: Route, request: Request, response: Response): void {
    const locals = localsOf(response);
    locals.route = route;
    if (route.waits) locals.waitMs = waitMsOf(request);
    if (route.slow) return;
    locals.deadline = this.deadlines.set(locals.startedAt + locals.waitMs + DEADLINE_MS, () =>
      this.answer(response, Reply.refusing(new Refusal('unavailable'))),
    );
  }

  /** Without a reply, the call has answered by itself. Only the first answer to a call counts. */
  answer(response: Response, reply?: Reply, requestId?: string): void {
    const locals = localsOf(response);
    if (locals.answered) return;
    locals.answered = true;
    locals.release?.();
    const { route, params, found, who, deadline, startedAt } = locals;
    if (deadline) this.deadlines.clear(deadline);
    const sent = reply?.send(response, requestId);
    if (!route) return;

    const outcome = sent?.code ?? 'ok';
    const count = (ms: number): void => {
      this.#answers.count(route, outcome, ms);
      if (found) route.onAnswer?.(params, outcome);
    };
    count(performance.now() - startedAt);
    // What was made for a known caller is never repeated, whatever its route says.
    if (reply?.holds && !who)
      this.#front.keep(response.req, { reply, holds: reply.holds, onRepeat: () => count(0) });
  }

  /** The end of every chain. A refusal is sent as it is, an outage as 503, and anything else is a bug. */
  readonly onError: ErrorRequestHandler = (error: unknown, _request, response, _next) => {
    const refusal = error instanceof Refusal ? error : refusalOfBadRequest(error);
    if (refusal) return this.answer(response, Reply.refusing(refusal));
    const requestId = newRequestId();
    this.#logFailure(error, requestId, localsOf(response).route);
    this.answer(
      response,
      Reply.refusing(new Refusal(isOutage(error) ? 'unavailable' : 'internal')),
      requestId,
    );
  };

  /** The URL is never logged: it may hold a path's code. */
  #logFailure(err: unknown, requestId: string, route: Route | undefined): void {
    const now = Date.now();
    if (isOutage(err)) {
      if (now < this.#outageQuietUntil) return;
      this.#outageQuietUntil = now + LOG_OUTAGES_EVERY_MS;
    } else {
      const second = Math.floor(now / 1000);
      if (second !== this.#bugs.second) this.#bugs = { second, logged: 0 };
      if (++this.#bugs.logged > MAX_BUGS_LOGGED_PER_SECOND) return;
    }
    logFailure(this.#log, err, 'A request failed', { requestId, route: route && nameOf(route) });
  }
}
