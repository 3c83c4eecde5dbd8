import { idsWithWorkDue } from '../db/drops.ts';
import type { Engine } from '../engine/engine.ts';
import { doDueWork } from '../engine/sales/call-off.ts';
import { type Loop, stepsFor } from './loop.ts';

const SALES_PER_TURN = 20;

/** Goes on with what was too much for one transaction: serving a long or paced line, or winding down a sale that is called off. */
export function workOff(engine: Engine): Loop {
  const name = 'work-off';
  const step = stepsFor(engine, name, doDueWork);
  return {
    name,
    pauseMs: 250,
    runOnce: async () =>
      step(
        (await idsWithWorkDue(engine.db, engine.shop.now(), SALES_PER_TURN)).map((dropId) => ({ dropId })),
      ),
  };
}
