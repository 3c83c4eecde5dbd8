import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';

/** Process ids are used again, so a process is known by its id and start together. Empty once it has ended. */
async function startOf(pid: number): Promise<string> {
  const { stdout, failed } = await execa('ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
    env: { LC_ALL: 'C', TZ: 'UTC' },
    reject: false,
  });
  if (failed) return '';
  const [state, ...start] = stdout.trim().split(/\s+/);
  return state?.startsWith('Z') ? '' : start.join(' ');
}

export async function writePidFile(file: string, pid: number): Promise<void> {
  writeFileSync(file, `${pid}\n${await startOf(pid)}\n`);
}

/** The id of the process that the file names, if that very process still runs. */
export async function runningPid(file: string): Promise<number | undefined> {
  if (!existsSync(file)) return undefined;
  const [pid, start] = readFileSync(file, 'utf8').split('\n');
  return start && start === (await startOf(Number(pid))) ? Number(pid) : undefined;
}
