// A payment that a locked or damaged sale cannot take is noted in Redis, since the sale's own row is out of reach.
import type { Engine } from '../engine.ts';
import { GRACE_MS, graceAfter } from '../ledger/shop.ts';
import { ifAnsweredIn } from '../outages.ts';
import { failed } from '../redis/calls.ts';

const PATIENCE_MS = 100;

const keyOf = ({ namespace }: Engine, dropId: string): string => `${namespace}:{${dropId}}:refused`;

export function noteRefusedNotice(engine: Engine, dropId: string): void {
  const [key, now] = [keyOf(engine, dropId), engine.shop.now()];
  engine.redis
    .multi()
    .hsetnx(key, 'first', now)
    .hset(key, 'last', now)
    .pexpire(key, GRACE_MS.most)
    .exec()
    .catch(() => {});
}

/** Until when the shop's retry of such a notice is waited for. 0 if there was none, or Redis cannot tell. */
export async function retriesDueBy(engine: Engine, dropId: string): Promise<number> {
  const asked = engine.redis.hmget(keyOf(engine, dropId), 'first', 'last').catch(failed);
  const [first, last] = (await ifAnsweredIn(PATIENCE_MS, asked)) ?? [];
  return last ? Number(last) + graceAfter(Number(last) - Number(first)) : 0;
}
