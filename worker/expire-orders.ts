import { idsWithPaymentsDue } from '../db/drops.ts';
import type { Engine } from '../engine/engine.ts';
import { type DueSale, expireDue, SALES_PER_TURN } from '../engine/orders/expiry.ts';
import { retriesDueBy } from '../engine/orders/refused-notices.ts';
import { type Loop, stepsFor } from './loop.ts';

export function expireOrders(engine: Engine): Loop {
  const name = 'expire-orders';
  const step = stepsFor<DueSale>(engine, name, expireDue);
  return {
    name,
    pauseMs: 200,
    async runOnce(): Promise<boolean> {
      const ids = await idsWithPaymentsDue(engine.db, engine.shop.now(), SALES_PER_TURN);
      // While no server is running nothing expires, so there is no need to lock anything.
      if (ids.length === 0 || (await engine.shop.read()).isUnserved) return false;
      return step(
        await Promise.all(
          ids.map(async (dropId) => ({ dropId, retriesDueBy: await retriesDueBy(engine, dropId) })),
        ),
      );
    },
  };
}
