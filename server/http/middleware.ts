// Turns a route's description into a chain of ordinary Express middleware. A step refuses with `next(refusal)`.
import type { ErrorRequestHandler, RequestHandler } from 'express';
import { checked } from '../../core/api/faults.ts';
import { Refusal } from '../../core/refusal.ts';
import { authenticate, type Guards } from '../access/guards.ts';
import { type Calls, localsOf } from './calls.ts';
import { parseBody } from './input.ts';
import { Reply } from './reply.ts';
import type { Route } from './route.ts';

const begin =
  (route: Route, calls: Calls): RequestHandler =>
  (request, response, next) => {
    calls.begin(route, request, response);
    const params = route.params && checked(route.params, request.params);
    // Nothing can have a malformed id, so only a call that would create it is told what is wrong.
    if (params instanceof Refusal) return next(route.method === 'put' ? params : new Refusal('not_found'));
    localsOf(response).params = params;
    next();
  };

const lookUp =
  (route: Route, calls: Calls): RequestHandler =>
  async (_request, response, next) => {
    const locals = localsOf(response);
    const subject = await route.lookUp?.(locals.params);
    if (subject instanceof Refusal) return next(subject);
    locals.found = true;
    if (subject instanceof Reply) return calls.answer(response, subject);
    locals.subject = subject;
    next();
  };

/** Middleware of a route's own may answer without going on to the handler. */
const endWithResponse =
  (calls: Calls): RequestHandler =>
  (_request, response, next) => {
    response.once('finish', () => calls.answer(response));
    next();
  };

const handle =
  (route: Route, calls: Calls): RequestHandler =>
  async (request, response, next) => {
    const query = route.query && checked(route.query, request.query);
    const headers = route.headers && checked(route.headers, request.headers);
    const body = route.body && checked(route.body, request.body ?? {});
    const refusal = [query, headers, body].find((input) => input instanceof Refusal);
    if (refusal) return next(refusal);

    const { who, params, subject, waitMs, deadline } = localsOf(response);
    const takeLonger = (): void => deadline && calls.deadlines.clear(deadline);
    const answer = await route.handle({
      who,
      params,
      subject,
      query,
      body,
      waitMs,
      takeLonger,
      request,
      response,
    });
    if (answer instanceof Refusal) next(answer);
    else
      calls.answer(
        response,
        answer === undefined || answer instanceof Reply ? answer : new Reply(200, answer),
      );
  };

export function middlewareOf(
  route: Route,
  calls: Calls,
  guards: Guards,
): (RequestHandler | ErrorRequestHandler)[] {
  return [
    begin(route, calls),
    guards.addresses.slowFloods,
    ...(route.lookUp ? [lookUp(route, calls)] : []),
    ...authenticate(route, guards),
    ...(route.use ? [endWithResponse(calls), ...route.use] : []),
    ...parseBody(route),
    handle(route, calls),
    // In the route's own chain, since Express would try an error on every later route first.
    guards.addresses.countFailures,
    calls.onError,
  ];
}
