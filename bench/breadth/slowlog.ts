import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Redis } from 'ioredis';
import { gateLua } from '../../engine/gate/scripts.ts';
import { ROOT } from '../rig.ts';

export type RedisCall = { ms: number; command: string };
type Entry = [id: number, at: number, microseconds: number, args: string[]];

export const SLOWLOG_FROM_MS = 2;

export async function resetSlowlog(redis: Redis): Promise<void> {
  await redis.call(
    'CONFIG',
    'SET',
    'slowlog-log-slower-than',
    SLOWLOG_FROM_MS * 1000,
    'slowlog-max-len',
    100_000,
  );
  await redis.slowlog('RESET');
}

/** Redis times a call by the clock, so on a busy machine this includes waiting for a core. */
export async function slowestCall(redis: Redis): Promise<RedisCall | null> {
  const [slowest] = ((await redis.slowlog('GET', -1)) as Entry[]).toSorted((a, b) => b[2] - a[2]);
  if (!slowest) return null;
  const [command = '', subject = ''] = slowest[3];
  return { ms: slowest[2] / 1000, command: scriptNamedBy(subject) ?? command };
}

/** A script is called by its hash, or the first time by its text, of which the log keeps the start. */
function scriptNamedBy(subject: string): string | undefined {
  const folder = join(ROOT, 'dist', 'engine');
  const scripts = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.lua'),
  );
  const script = scripts.find((file) => {
    const text = file.startsWith('gate')
      ? gateLua(basename(file, '.lua'))
      : readFileSync(join(folder, file), 'utf8');
    return (
      createHash('sha1').update(text).digest('hex') === subject || subject.startsWith(text.slice(0, 100))
    );
  });
  return script && basename(script);
}
