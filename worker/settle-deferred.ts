import { forgetDeferred, idsWithDeferredTickets, oldestDeferred } from '../db/deferred.ts';
import { MAX_TICKETS, type Settler } from '../engine/claims/settle.ts';
import type { Engine } from '../engine/engine.ts';
import { dropFailures, type Loop } from './loop.ts';

/** Settles the tickets that were set aside because their drop could not take them, once it can. */
export function settleDeferred(engine: Engine, settler: Settler): Loop {
  const name = 'settle-deferred';
  const onFailure = dropFailures(engine.log, name);
  const underWay = new Set<string>();

  async function drain(dropId: string): Promise<void> {
    // One ticket shows whether the drop takes any, without reading thousands to no purpose.
    for (let limit = 1; ; limit = MAX_TICKETS) {
      const tickets = await oldestDeferred(engine.db, dropId, limit);
      if (tickets.length === 0) return;
      await Promise.all((await settler.settle(tickets)).map(({ done }) => done));
      await forgetDeferred(engine.db, tickets);
    }
  }

  return {
    name,
    pauseMs: 500,
    async runOnce(): Promise<boolean> {
      for (const dropId of await idsWithDeferredTickets(engine.db)) {
        if (underWay.has(dropId)) continue;
        underWay.add(dropId);
        void drain(dropId)
          .catch((err: unknown) => onFailure(dropId, err))
          .finally(() => underWay.delete(dropId));
      }
      return false;
    },
  };
}
