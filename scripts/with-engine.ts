import { userInfo } from 'node:os';
import { engineSettings } from '../core/settings.ts';
import { type Engine, openEngine } from '../engine/engine.ts';
import { createLog } from '../engine/log.ts';
import { environmentOrDev } from './environment.ts';

/** Who the change log says made a change from the command line. */
export function operatorName(): string {
  try {
    return `cli:${userInfo().username}`;
  } catch {
    // A container may run under a user id that has no account.
    return 'cli';
  }
}

/** Opens the stores for one piece of work. The log goes to stderr, which leaves stdout to the result. */
export async function withEngine<Result>(work: (engine: Engine) => Promise<Result>): Promise<Result> {
  const log = createLog('command', process.stderr);
  log.level = 'warn';
  const engine = await openEngine(engineSettings(environmentOrDev()), log);
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}
