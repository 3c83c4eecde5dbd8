import { failed } from './calls.ts';
import type { RedisClient } from './connect.ts';

/**
 * Fails wherever the gate's scripts would, and writes nothing. The first line of a script declares that it may
 * write, so a Redis that is a replica, is full or cannot save turns it away before it runs.
 */
export const probeScript = (redis: RedisClient): Promise<unknown> =>
  redis.eval('#!lua\nreturn 1', 0).catch(failed);
