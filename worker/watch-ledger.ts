import { forgetSilentConsumers } from '../db/consumers.ts';
import type { Engine } from '../engine/engine.ts';
import { BEAT_MS } from '../engine/ledger/shop.ts';
import { ifAnsweredIn } from '../engine/outages.ts';
import type { Consumer } from '../engine/queue/consumer.ts';
import type { QueueProgress } from '../engine/queue/progress.ts';
import type { Loop } from './loop.ts';

/** A worker that has not been able to write to MySQL for this long lets the others have its messages. */
const CUT_OFF_MS = 3000;

/** Keeps a worker that is cut off from MySQL from sitting on tickets that another could settle, and reports its progress. */
export function watchLedger({ db, shop }: Engine, consumer: Consumer, progress: QueueProgress): Loop {
  let reachedAt = performance.now();
  let consuming = true;
  // A write, since a MySQL that has turned read-only still answers reads.
  const probe = (): Promise<true> =>
    shop
      .beat('worker')
      .then(() => forgetSilentConsumers(db))
      .then(() => true);
  return {
    name: 'watch-ledger',
    pauseMs: BEAT_MS,
    async runOnce(): Promise<boolean> {
      const reached = await ifAnsweredIn(CUT_OFF_MS / 2, probe());
      if (reached) {
        reachedAt = performance.now();
        await ifAnsweredIn(BEAT_MS, progress());
      }
      if (consuming ? performance.now() - reachedAt < CUT_OFF_MS : !reached) return false;
      consuming = !consuming;
      await (consuming ? consumer.resume() : consumer.handBack());
      return false;
    },
  };
}
