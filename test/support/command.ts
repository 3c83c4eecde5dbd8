import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { eventually } from './eventually.ts';

const { PATH, HOME, XDG_CACHE_HOME, SECKILL_SERVICES } = process.env;

/** Enough to find programs, and none of the user's own settings. */
export const bareEnv = { PATH, HOME, XDG_CACHE_HOME, SECKILL_SERVICES };

/** Runs a TypeScript file. The process is also a promise of `{ exitCode, stdout, stderr, all }`. */
export const runScript = (file, args, { env = {}, ...options } = {}) =>
  execa(process.execPath, ['--import', import.meta.resolve('tsx'), file, ...args], {
    env: { ...bareEnv, ...env },
    extendEnv: false,
    reject: false,
    all: true,
    ...options,
  });

/** Runs the command from source. Give it a `cwd` of its own, or it reads this checkout's .env and .seckill/. */
export const seckill = (args, options) =>
  runScript(join(import.meta.dirname, '../../scripts/seckill.ts'), args, options);

/** Waits for a running process to print something, and gives the match. */
export function printed(child, pattern) {
  return new Promise((resolve, reject) => {
    let output = '';
    child.all.on('data', (chunk) => {
      output += chunk;
      const match = pattern.exec(output);
      if (match) resolve(match);
    });
    child.once('close', () => reject(new Error(`Ended without printing ${pattern}:\n${output}`)));
  });
}

/** Inside a `describe`: gives a function that makes empty folders, which are deleted after its last test. */
export function useFolders() {
  const root = join(tmpdir(), 'seckill-test-');
  const folders = [];
  after(() => {
    for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return () => {
    folders.push(mkdtempSync(root));
    return folders.at(-1);
  };
}

/** Waits until none of these processes runs any more. */
export const ended = (pids) =>
  eventually(
    async () => {
      const { stdout } = await execa('ps', ['-o', 'stat=', '-p', pids.join(',')], { reject: false });
      // A zombie has ended too; it only waits for its parent to notice.
      return stdout.split('\n').every((state) => /^\s*(Z|$)/.test(state));
    },
    { withinMs: 40_000 },
  );
