import { Batcher } from '../../core/batcher.ts';
import { defineScript, type RedisClient } from './redis.ts';

export type CallCounter = (key: string, windowMs: number) => Promise<[calls: number, msLeft: number]>;

/** Counts calls for the access limits, a whole batch in one script call. All keys must share a hash tag. */
export function callCounter(redis: RedisClient): CallCounter {
  const count = defineScript<number[]>(redis, 'count-calls');
  const batcher = new Batcher(
    async (calls: { key: string; windowMs: number }[]) => {
      const counts = await count(
        calls.map(({ key }) => key),
        calls.map(({ windowMs }) => windowMs),
      );
      return calls.map((_, index) => [counts[2 * index], counts[2 * index + 1]] as [number, number]);
    },
    { maxRunning: 8 },
  );
  return (key, windowMs) => batcher.add({ key, windowMs });
}
