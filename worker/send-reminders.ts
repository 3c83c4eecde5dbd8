import type { SaleDrop } from '../core/drop.ts';
import { idsWithRemindersDue } from '../db/drops.ts';
import type { Engine } from '../engine/engine.ts';
import { CLAIMS_PER_STEP } from '../engine/lines/line.ts';
import { sendReminders } from '../engine/sales/reminders.ts';
import { type Loop, stepsFor } from './loop.ts';

const SALES_PER_TURN = 50;

/** Turns reminders that are due into events, in the transaction that marks them as sent. */
export function remind(engine: Engine): Loop {
  const name = 'send-reminders';
  const step = stepsFor(engine, name, async (book, due) => {
    const more: boolean[] = [];
    for (const { dropId } of due) {
      const sale = book.drops.get(dropId) as SaleDrop | undefined;
      more.push(
        sale !== undefined && (await sendReminders(book, sale, Math.ceil(CLAIMS_PER_STEP / due.length))),
      );
    }
    return more;
  });
  return {
    name,
    pauseMs: 500,
    async runOnce(): Promise<boolean> {
      const ids = await idsWithRemindersDue(engine.db, engine.shop.now(), SALES_PER_TURN);
      return step(ids.map((dropId) => ({ dropId })));
    },
  };
}
