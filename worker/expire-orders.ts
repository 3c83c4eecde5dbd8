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
      const dueBy = (time: number): Promise<string[]> => idsWithPaymentsDue(engine.db, time, SALES_PER_TURN);
      if ((await dueBy(engine.shop.now())).length === 0) return false;
      const ids = await dueBy((await engine.shop.read()).servedUntil);
      return step(
        await Promise.all(
          ids.map(async (dropId) => ({ dropId, retriesDueBy: await retriesDueBy(engine, dropId) })),
        ),
      );
    },
  };
}
