import { fork } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Environment } from '../../core/settings.ts';
import { DEV_FOLDER } from '../environment.ts';
import { Failure } from '../failure.ts';

export type Child = {
  /** Rejects if the process ends first. */
  ready: Promise<unknown>;
  /** Rejects when the process ends. */
  ended: Promise<never>;
  stop(): Promise<void>;
};

/** Runs `seckill server` or `seckill worker` as production does, with its log in a file. */
export function startChild(command: 'server' | 'worker', env: Environment): Child {
  const logFile = join(DEV_FOLDER, `${command}.log`);
  const log = openSync(logFile, 'w');
  const seckill = join(import.meta.dirname, '..', `seckill${extname(import.meta.filename)}`);
  const child = fork(seckill, [command], { env, stdio: ['ignore', log, 'inherit', 'ipc'] });
  closeSync(log);

  const exit = once(child, 'exit');
  const ended = exit.then(([code, signal]) => {
    throw new Failure(`The ${command} ended (${signal ?? `exit code ${code}`}). Its log is ${logFile}.`);
  });
  return {
    ready: Promise.race([once(child, 'message'), ended]),
    ended,
    async stop() {
      child.kill();
      await exit;
    },
  };
}
