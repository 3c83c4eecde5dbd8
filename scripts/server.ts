import { setFlagsFromString } from 'node:v8';
import { serverSettings } from '../core/settings.ts';
import { createLog } from '../engine/log.ts';
import { startServer } from '../server/server.ts';
import { environment } from './environment.ts';
import { runUntilStopped } from './run-until-stopped.ts';

export async function server(): Promise<never> {
  // After one burst in which requests wait, V8 would take them all for long-lived and allocate them in the
  // old heap, where each costs twice the time. And on a large machine it lets that heap grow fourfold.
  setFlagsFromString('--no-allocation-site-pretenuring');
  setFlagsFromString('--heap-growing-percent=100');
  return runUntilStopped(await startServer(serverSettings(environment()), createLog('server')));
}
