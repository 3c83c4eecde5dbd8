import { userInfo } from 'node:os';
import { type EngineSettings, engineSettings } from '../core/settings.ts';
import { isMigrated } from '../db/migrate.ts';
import { inWords } from '../engine/checks/finding.ts';
import { NOT_MIGRATED } from '../engine/checks/mysql.ts';
import { serviceChecks } from '../engine/checks/services.ts';
import { type Engine, openEngine } from '../engine/engine.ts';
import { createLog } from '../engine/log.ts';
import { unlessAway } from '../engine/outages.ts';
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

/** What keeps a store from serving, which explains a failed command better than its own error. */
async function diagnose(settings: EngineSettings): Promise<Failure | undefined> {
  const found = await Promise.all([serviceChecks.MySQL(settings), serviceChecks.Redis(settings)]);
  const finding = found.flat().find(({ severity }) => severity !== 'warning');
  if (!finding) return undefined;
  const hint = finding.severity === 'outage' ? ' If "seckill dev" provides it, start that first.' : '';
  return new Failure(inWords(finding) + hint);
}

/** Opens the stores for one piece of work. It may need less than a server does, so they are checked only if it fails. */
export async function withEngine<Result>(work: (engine: Engine) => Promise<Result>): Promise<Result> {
  const log = createLog('command', process.stderr);
  log.level = 'error';
  const settings = engineSettings(environmentOrDev());
  const engine = await openEngine(settings, log);
  try {
    if ((await unlessAway(isMigrated(engine.db))) === false) throw new Failure(inWords(NOT_MIGRATED));
    return await work(engine);
  } catch (error) {
    throw error instanceof Failure ? error : ((await diagnose(settings)) ?? error);
  } finally {
    await engine.close();
  }
}
