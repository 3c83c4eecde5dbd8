import { engineSettings } from '../core/settings.ts';
import { createLog } from '../engine/log.ts';
import { startWorker } from '../worker/worker.ts';
import { environment } from './environment.ts';
import { runUntilStopped } from './run-until-stopped.ts';

export async function worker(): Promise<never> {
  return runUntilStopped(await startWorker(engineSettings(environment()), createLog('worker')));
}
