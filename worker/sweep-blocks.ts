import { type BlockRow, blocksToSweep, setSweep } from '../db/blocks.ts';
import { LAST_SWEEP_MS, Sweeper } from '../engine/blocks/sweep.ts';
import type { Engine } from '../engine/engine.ts';
import { dropFailures, type Loop } from './loop.ts';

const BLOCKS_PER_TURN = 500;

/** Takes away what newly blocked buyers have, in case the server that blocked them died or was overtaken. */
export function sweepBlocks(engine: Engine): Loop {
  const name = 'sweep-blocks';
  const { db, shop } = engine;
  const sweeper = new Sweeper(engine);
  const onFailure = dropFailures(engine.log, name);
  return {
    name,
    pauseMs: 200,
    async runOnce(): Promise<boolean> {
      if (!shop.state.hasHadBlocks) return false;
      const now = shop.now();
      const due = await blocksToSweep(db, now, BLOCKS_PER_TURN);
      if (due.length === 0) return false;
      await shop.read();
      const swept = await sweeper.sweep(due);
      const isDone = async (block: BlockRow): Promise<boolean> => {
        try {
          await swept.get(block.userId);
          return now >= (block.blockedAt as number) + LAST_SWEEP_MS;
        } catch (err) {
          onFailure('of a blocked buyer', err);
          return false;
        }
      };
      const done = await Promise.all(due.map(isDone));
      await setSweep(
        db,
        due.filter((_, index) => done[index]),
        null,
      );
      await setSweep(
        db,
        due.filter((_, index) => !done[index]),
        now + LAST_SWEEP_MS,
      );
      return due.length === BLOCKS_PER_TURN;
    },
  };
}
