import { once } from 'node:events';
import { stopSignal } from './stop-signal.ts';

/** The life of a server or worker under pm2, systemd, `seckill dev` or a terminal. */
export async function runUntilStopped(running: { stop(): Promise<void> }): Promise<never> {
  // A parent with a channel to this process has started it, so the process does not outlive that channel.
  const isOrphan = process.send !== undefined && !process.connected;
  if (!isOrphan) {
    const stopped = Promise.race([stopSignal(), once(process, 'disconnect')]);
    process.send?.('ready');
    await stopped;
  }
  await running.stop();
  process.exit(0);
}
