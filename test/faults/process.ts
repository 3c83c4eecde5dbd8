import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const COMMAND = join(import.meta.dirname, '../../dist/scripts/seckill.js');

/** `seckill server` or `seckill worker` as built, with the same handles as a service. It ends with this process. */
export class Process {
  /** Every line that it has printed, over all its lives. */
  lines = [];
  #role;
  #options;
  #child;

  constructor(role, env, cwd) {
    this.#role = role;
    // Linux shares the processor by session. In the drill's own, it would compete with its links and crowd.
    this.#options = { detached: true, env, cwd, execArgv: [], silent: true };
  }

  /** Undefined while it is not running. */
  get pid() {
    return this.#child?.pid;
  }

  async start() {
    if (this.pid) return;
    const child = fork(COMMAND, [this.#role], this.#options);
    this.#child = child.once('exit', () => (this.#child = undefined));
    for (const input of [child.stdout, child.stderr])
      createInterface({ input }).on('line', (line) => this.lines.push(line));
    const [message] = await Promise.race([once(child, 'message'), once(child, 'close')]);
    if (message !== 'ready') throw new Error(`The ${this.#role} did not start:\n${this.lines.join('\n')}`);
  }

  async kill() {
    this.signal('SIGKILL');
    if (this.#child) await once(this.#child, 'exit');
  }

  signal(signal) {
    this.#child?.kill(signal);
  }
}
