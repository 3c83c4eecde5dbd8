import { Batcher } from '../../core/batcher.ts';
import { defineScript, type RedisClient } from './redis.ts';

type Counter<Answer> = (key: string, windowMs: number) => Promise<Answer>;

function batched<Answer>(redis: RedisClient, name: string): Counter<Answer> {
  const script = defineScript<Answer[]>(redis, name);
  const batcher = new Batcher(
    (calls: { key: string; windowMs: number }[]) =>
      script(
        calls.map(({ key }) => key),
        calls.map(({ windowMs }) => windowMs),
      ),
    { maxRunning: 8 },
  );
  return (key, windowMs) => batcher.add({ key, windowMs });
}

export type CallCounter = { countFirst: Counter<0 | 1>; count: Counter<[calls: number, msLeft: number]> };

/** Counts calls for the access limits, a whole batch in one script call. All keys must share a hash tag. */
export const callCounter = (redis: RedisClient): CallCounter => ({
  countFirst: batched(redis, 'open-windows'),
  count: batched(redis, 'count-calls'),
});
