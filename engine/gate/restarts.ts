import type { RedisClient } from '../redis/connect.ts';

/** By then the workers have reconnected too, and have compared every gate with the ledger. */
const STALE_MS = 3000;

/**
 * A Redis that has restarted, or the replica that took its place, may hold gates that look whole and are old.
 * The function that this gives is true for the seconds after such a change. A link that was merely cut is none.
 */
export function watchForStaleGates(redis: RedisClient): () => boolean {
  const runId = (): Promise<string | undefined> =>
    redis.info('server').then(
      (info) => /^run_id:(\w+)/m.exec(info)?.[1],
      () => undefined,
    );
  let known = runId();
  let until = 0;

  async function onReconnect(): Promise<void> {
    const [before, untilBefore] = [known, until];
    until = Date.now() + STALE_MS;
    known = runId();
    const [was, is] = await Promise.all([before, known]);
    if (is !== undefined && is === was) until = untilBefore;
  }
  redis.on('ready', () => void onReconnect());
  return () => Date.now() < until;
}
