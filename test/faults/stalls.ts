import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Watches for what the machine does to a round: this process getting no turn, and the disk taking no write, which stops
 * every commit with its locks held. Gives the function that ends the watch and tells the worst of each.
 */
export function watchStalls(folder) {
  const delays = monitorEventLoopDelay();
  delays.enable();
  let isOver = false;
  async function slowestWriteMs() {
    const file = await open(join(folder, 'disk-probe'), 'w');
    let slowest = 0;
    while (!isOver) {
      const startedAt = performance.now();
      await file.write('.').then(() => file.datasync());
      slowest = Math.max(slowest, performance.now() - startedAt);
      await sleep(250);
    }
    return file.close().then(() => Math.round(slowest));
  }
  const writing = slowestWriteMs();
  return async () => {
    isOver = true;
    delays.disable();
    return { stalledMs: Math.round(delays.max / 1e6), diskMs: await writing };
  };
}
