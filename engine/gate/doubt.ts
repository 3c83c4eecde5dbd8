import type { RedisClient } from './redis.ts';

/** By then the workers have reconnected too, and have compared every gate with the ledger. */
const DOUBT_MS = 3000;

/**
 * A Redis that has restarted, or the replica that took its place, may hold gates that look whole and are
 * old. Gives a function that tells whether this is still to be feared. A link that was merely cut raises no doubt.
 */
export function doubtAfterRestart(redis: RedisClient): () => boolean {
  const runId = (): Promise<string | undefined> =>
    redis.info('server').then(
      (info) => /^run_id:(\w+)/m.exec(info)?.[1],
      () => undefined,
    );
  let known = runId();
  let until = 0;

  async function onReconnect(): Promise<void> {
    const [before, untilBefore] = [known, until];
    until = Date.now() + DOUBT_MS;
    known = runId();
    const [was, is] = await Promise.all([before, known]);
    if (is !== undefined && is === was) until = untilBefore;
  }
  redis.on('ready', () => void onReconnect());
  return () => Date.now() < until;
}
