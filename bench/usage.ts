import { existsSync, readFileSync, writeFileSync } from 'node:fs';

export type Usage = Record<string, { cpuMs: number; peakMb: number }>;

/** /proc counts CPU time in hundredths of a second on every architecture that Node runs on. */
const TICK_MS = 10;

function cpuMs(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return (Number(fields[11]) + Number(fields[12])) * TICK_MS;
}

function peakMb(pid: number): number {
  const kb = /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return Math.round(Number(kb) / 1024);
}

/** Gives a reader of each process's CPU time and peak resident memory since now. Empty except on Linux. */
export function meterUsage(pids: Record<string, number>): () => Usage {
  const processes = existsSync('/proc/self/clear_refs') ? Object.entries(pids) : [];
  const started = processes.map(([name, pid]) => {
    // Lowers the kernel's high-water mark to the present use.
    writeFileSync(`/proc/${pid}/clear_refs`, '5');
    return { name, pid, before: cpuMs(pid) };
  });
  return () =>
    Object.fromEntries(
      started.map(({ name, pid, before }) => [name, { cpuMs: cpuMs(pid) - before, peakMb: peakMb(pid) }]),
    );
}
