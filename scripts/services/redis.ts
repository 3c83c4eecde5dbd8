import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { Daemon } from './daemon.ts';
import { freePort, LOOPBACK } from './ports.ts';
import type { Service, Site } from './site.ts';

export async function prepareRedis({ folder, password, programs }: Site): Promise<Service> {
  const port = await freePort();
  const url = `redis://:${password}@${LOOPBACK}:${port}`;
  // In a file, because anyone on the machine can read a command line.
  const config = [`bind ${LOOPBACK}`, `port ${port}`, `requirepass ${password}`, 'appendonly yes', 'save ""'];
  writeFileSync(join(folder, 'redis.conf'), config.join('\n'));

  async function probe(): Promise<void> {
    const redis = new Redis(url, { lazyConnect: true, retryStrategy: null }).on('error', () => {});
    await redis.connect();
    await redis.quit();
  }
  const command = [programs.serverOf('redis'), 'redis.conf'];
  return { url, daemon: new Daemon({ name: 'redis', folder, port, command, probe }) };
}
