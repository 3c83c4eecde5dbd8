import type { Request, RequestHandler } from 'express';
import type { Buyer } from '../../core/claim.ts';
import { Refusal, refuse } from '../../core/refusal.ts';
import { may, type Operator, type Role } from '../../core/roles.ts';
import { localsOf } from '../http/calls.ts';
import type { Route } from '../http/route.ts';
import type { AddressLimit } from './address-limit.ts';
import type { BuyerLimits } from './buyer-limits.ts';
import type { BuyerTokens } from './buyer-tokens.ts';
import type { OperatorKeys } from './operator-keys.ts';

export type Guards = {
  tokens: BuyerTokens;
  limits: BuyerLimits;
  keys: OperatorKeys;
  addresses: AddressLimit;
};

const BEARER = 'bearer ';

export const tokenOf = ({ headers: { authorization = '' } }: Request): string | undefined =>
  authorization.slice(0, BEARER.length).toLowerCase() === BEARER
    ? authorization.slice(BEARER.length).trimStart()
    : undefined;

const identify =
  (find: (token: string) => Promise<Buyer | Operator | Refusal>, optional = false): RequestHandler =>
  async (request, response, next) => {
    if (optional && !request.headers.authorization) return next();
    const token = tokenOf(request);
    const who = token === undefined ? new Refusal('unauthenticated') : await find(token);
    if (who instanceof Refusal) return next(who);
    localsOf(response).who = who;
    next();
  };

/** A journey is several calls with one token, and only the first has to wait for its check. */
function identifyBuyer(tokens: BuyerTokens, optional?: boolean): RequestHandler {
  const verify = identify(tokens.verify, optional);
  return (request, response, next) => {
    const buyer = tokens.recall(tokenOf(request) ?? '');
    if (!buyer) return verify(request, response, next);
    localsOf(response).who = buyer;
    return next();
  };
}

const requireRole =
  (route: Route): RequestHandler =>
  (_request, response, next) => {
    const { role } = localsOf(response).who as Operator;
    next(mayCall(role, route) ? undefined : refuse('forbidden', null, 'role_may_not', { role }));
  };

export function mayCall(role: Role, { access, method }: Route): boolean {
  if (access === 'public' || !('area' in access)) return false;
  return access.area === 'console'
    ? role !== 'monitor'
    : may(role, method === 'get' ? 'read' : 'write', access.area);
}

/** The middleware that finds out who is calling, and whether they may make this call now. */
export function authenticate(route: Route, { tokens, limits, keys }: Guards): RequestHandler[] {
  const { access } = route;
  if (access === 'public') return [];
  if ('limit' in access) return [identifyBuyer(tokens, access.optional), limits[access.limit]];
  return [identify((token) => keys(token, access.evenWithoutMysql)), requireRole(route)];
}
