import { serverSettings } from '../core/settings.ts';
import { createLog } from '../engine/log.ts';
import { startServer } from '../server/server.ts';
import { environment } from './environment.ts';
import { runUntilStopped } from './run-until-stopped.ts';

export async function server(): Promise<never> {
  return runUntilStopped(await startServer(serverSettings(environment()), createLog('server')));
}
