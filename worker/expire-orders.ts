import { idsWithPaymentsDue } from '../db/drops.ts';
import type { Engine } from '../engine/engine.ts';
import { expireDue, SALES_PER_TURN } from '../engine/orders/expiry.ts';
import { type Loop, stepsFor } from './loop.ts';

export function expireOrders(engine: Engine): Loop {
  const name = 'expire-orders';
  const step = stepsFor(engine, name, expireDue);
  return {
    name,
    pauseMs: 200,
    async runOnce(): Promise<boolean> {
      const ids = await idsWithPaymentsDue(engine.db, (await engine.shop.read()).servedUntil, SALES_PER_TURN);
      return step(ids.map((dropId) => ({ dropId })));
    },
  };
}
