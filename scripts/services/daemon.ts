import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../failure.ts';
import { runningPid, writePidFile } from './pid-file.ts';

/** Generous: RabbitMQ takes ten seconds on an idle machine, and a busy one takes several times that. */
const START_WITHIN_MS = 120_000;
const STOP_WITHIN_MS = 30_000;
const POLL_MS = 100;

// Ends the process group when descriptor 3 closes, which it does however the parent dies, even by SIGKILL.
// The program takes the shell's place, so its process id is also the group's.
const TETHER = '(read -r _ <&3; kill -TERM 0) & exec "$@" 3<&-';

export type DaemonSpec = {
  name: string;
  folder: string;
  port: number;
  command: string[];
  env?: NodeJS.ProcessEnv;
  /** Rejects until the program serves its clients. */
  probe(): Promise<unknown>;
};

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** Stops a group in good order, even a frozen one, and by force once it has had its time. */
async function stopGroup(pid: number, runs: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + STOP_WITHIN_MS;
  signalGroup(pid, 'SIGTERM');
  signalGroup(pid, 'SIGCONT');
  while (await runs()) {
    if (Date.now() > deadline) signalGroup(pid, 'SIGKILL');
    await sleep(POLL_MS);
  }
}

/** Stops what an earlier run left behind under this name, so that its data is free to use. */
export async function stopLeftover(folder: string, name: string): Promise<void> {
  const pidFile = join(folder, `${name}.pid`);
  const pid = await runningPid(pidFile);
  if (pid) await stopGroup(pid, async () => Boolean(await runningPid(pidFile)));
}

/** A server program in a process group of its own. It can be started again on the same port and data. */
export class Daemon {
  readonly port: number;
  readonly #spec: DaemonSpec;
  #child: ChildProcess | undefined;

  constructor(spec: DaemonSpec) {
    this.#spec = spec;
    this.port = spec.port;
  }

  /** Of the program and of its process group. Undefined while it is not running. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** Resolves once it serves clients. */
  async start(): Promise<void> {
    const { name, folder } = this.#spec;
    const logFile = join(folder, `${name}.log`);
    if (!this.pid) await writePidFile(join(folder, `${name}.pid`), await this.#spawn(logFile));
    const deadline = Date.now() + START_WITHIN_MS;
    while (this.pid && Date.now() < deadline) {
      try {
        await this.#spec.probe();
        return;
      } catch {
        await sleep(POLL_MS);
      }
    }
    await this.kill();
    const lastLines = readFileSync(logFile, 'utf8').trimEnd().split('\n').slice(-15).join('\n');
    throw new Failure(`${name} did not start. The end of ${logFile}:\n${lastLines}`);
  }

  async stop(): Promise<void> {
    if (this.pid) await stopGroup(this.pid, () => Boolean(this.pid));
  }

  /** Ends it as a crash would. */
  async kill(): Promise<void> {
    this.signal('SIGKILL');
    if (this.#child) await once(this.#child, 'exit');
  }

  signal(signal: NodeJS.Signals): void {
    if (this.pid) signalGroup(this.pid, signal);
  }

  async #spawn(logFile: string): Promise<number> {
    const { name, folder, command, env } = this.#spec;
    const log = openSync(logFile, 'w');
    const child = spawn('/bin/sh', ['-c', TETHER, name, ...command], {
      cwd: folder,
      env,
      detached: true,
      stdio: ['ignore', log, log, 'pipe'],
    });
    closeSync(log);
    await once(child, 'spawn');
    this.#child = child.once('exit', () => {
      child.stdio[3]?.destroy();
      this.#child = undefined;
    });
    return child.pid as number;
  }
}
