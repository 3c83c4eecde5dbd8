import type { Request } from 'express';
import type { Buyer } from '../../core/claim.ts';
import { Refusal } from '../../core/refusal.ts';
import { may, type Operator } from '../../core/roles.ts';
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

type Identity = Buyer | Operator | Refusal | undefined;

/** Who is calling, if they may make this call now. Undefined where nobody need say. */
export function identify(
  { tokens, limits, keys }: Guards,
  { access, method }: Route,
  { headers: { authorization } }: Request,
): Identity | Promise<Identity> {
  if (access === 'public' || (!authorization && 'optional' in access)) return undefined;
  if (authorization?.slice(0, BEARER.length).toLowerCase() !== BEARER) return new Refusal('unauthenticated');
  const token = authorization.slice(BEARER.length).trimStart();

  if ('limit' in access) {
    const buyer = tokens(token);
    return buyer instanceof Promise
      ? buyer.then((late) => limits(access.limit, late))
      : limits(access.limit, buyer);
  }
  return keys(token, access.evenWithoutMysql).then((operator) => {
    if (operator instanceof Refusal || access.area === 'any') return operator;
    const allowed = may(operator.role, method === 'get' ? 'read' : 'write', access.area);
    return allowed ? operator : new Refusal('forbidden', `The role "${operator.role}" may not do this.`);
  });
}
