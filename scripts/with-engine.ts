import { userInfo } from 'node:os';
import { engineSettings } from '../core/settings.ts';
import { type Engine, openEngine } from '../engine/engine.ts';
import { createLog } from '../engine/log.ts';
import { environmentOrDev } from './environment.ts';
import { Failure } from './failure.ts';

/** Who the history says made a change from the command line. */
export function operatorName(): string {
  try {
    return `cli:${userInfo().username}`;
  } catch {
    // A container may run under a user id that has no account.
    return 'cli';
  }
}

/** Gives the first store that does not answer, which explains a failed command better than its own error. */
async function outageOf({ db, redis }: Engine): Promise<Failure | undefined> {
  const probes = { 'MySQL at MYSQL_URL': db.raw('SELECT 1'), 'Redis at REDIS_URL': redis.ping() };
  const answers = await Promise.allSettled(Object.values(probes));
  const store = Object.keys(probes).find((_, index) => answers[index]?.status === 'rejected');
  return store
    ? new Failure(`Cannot reach ${store}. If "seckill dev" provides it, start that first.`)
    : undefined;
}

/** Opens the stores for one piece of work. */
export async function withEngine<Result>(work: (engine: Engine) => Promise<Result>): Promise<Result> {
  const log = createLog('command', process.stderr);
  log.level = 'error';
  const engine = await openEngine(engineSettings(environmentOrDev()), log);
  try {
    return await work(engine);
  } catch (error) {
    throw (await outageOf(engine)) ?? error;
  } finally {
    await engine.close();
  }
}
