import { readFileSync } from 'node:fs';
import { Redis, ReplyError } from 'ioredis';
import { Outage } from '../../core/outage.ts';
import type { RedisClient } from './connect.ts';

/** The error codes by which Redis says that it cannot serve just now. Any other means that the call was wrong. */
const PASSING =
  /^(OOM|LOADING|BUSY|READONLY|MISCONF|NOREPLICAS|MASTERDOWN|CLUSTERDOWN|TRYAGAIN|MOVED|ASK|NOAUTH|WRONGPASS|ERR max number of clients)\b/;

/** Catch a failed call to Redis with this, which throws an `Outage` unless the call itself was at fault. */
export function failed(error: Error): never {
  if (error instanceof ReplyError && !PASSING.test(error.message)) throw error;
  throw new Outage(`Redis: ${error.message}`, { cause: error });
}

export const luaIn = (file: string, besideModule: string): string =>
  readFileSync(new URL(file, besideModule), 'utf8');

export type Script<Reply> = (keys: string[], args: (string | number)[]) => Promise<Reply>;

/** Calls made in the rest of this tick share one write to the socket. */
export function corkThisTick(redis: RedisClient): void {
  const socket = redis instanceof Redis ? redis.stream : undefined;
  if (!socket || socket.writableCorked) return;
  socket.cork();
  process.nextTick(() => socket.uncork());
}

export function defineScript<Reply>(redis: RedisClient, name: string, lua: string): Script<Reply> {
  const command = `seckill:${name}`;
  redis.defineCommand(command, { lua });
  const call = Reflect.get(redis, command) as (...args: unknown[]) => Promise<Reply>;
  return (keys, args) => {
    corkThisTick(redis);
    return call.call(redis, keys.length, keys, args).catch(failed);
  };
}
