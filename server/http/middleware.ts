// Turns a route's description into a chain of ordinary Express middleware. A step refuses with `next(refusal)`.
import type { ErrorRequestHandler, RequestHandler } from 'express';
import { z } from 'zod';
import { checked } from '../../core/api/faults.ts';
import { faultIn } from '../../core/fault.ts';
import { Refusal } from '../../core/refusal.ts';
import { authenticate, type Guards } from '../access/guards.ts';
import { type Calls, localsOf } from './calls.ts';
import { parseBody } from './input.ts';
import { Reply } from './reply.ts';
import type { Route } from './route.ts';

const isRefusal = (value: unknown): value is Refusal => value instanceof Refusal;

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

function handle(route: Route, calls: Calls): RequestHandler {
  // Most calls of a crowd have none.
  const emptyBody = route.body && checked(route.body, {});
  return async (request, response, next) => {
    const query = route.query && checked(route.query, request.query);
    const headers = route.headers && checked(route.headers, request.headers);
    const body = route.body && request.body ? checked(route.body, request.body) : emptyBody;
    const refusal = [query, headers, body].find(isRefusal);
    if (refusal) return next(refusal);

    const { who, params, subject, waitMs } = localsOf(response);
    const answer = await route.handle({
      who,
      params,
      subject,
      query,
      body,
      waitMs,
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
}

/** An operator's call ignores nothing: a parameter or field that it does not know is refused. */
function strictForOperators(route: Route): Route {
  if (route.access === 'public' || !('area' in route.access)) return route;
  const query = ((route.query ?? z.object({})) as z.ZodObject).strict();
  return { ...route, query, body: route.body ?? (route.uploadBytes ? undefined : z.strictObject({})) };
}

/** Lets this many calls run at once, and asks any more to come back. A caller who hangs up does not stop the work. */
export function atMost(limit: number): RequestHandler {
  let running = 0;
  return (_request, response, next) => {
    if (running >= limit)
      return next(new Refusal('unavailable', [faultIn(null, 'too_many_at_once', { limit })], 2));
    running++;
    localsOf(response).release = () => running--;
    next();
  };
}

export function middlewareOf(
  described: Route,
  calls: Calls,
  guards: Guards,
): (RequestHandler | ErrorRequestHandler)[] {
  const route = strictForOperators(described);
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
