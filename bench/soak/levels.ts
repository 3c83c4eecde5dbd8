import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { formatFigure } from '../../scripts/load/figures.ts';
import { formatTable } from '../report.ts';
import type { Side } from '../side.ts';

/** How far each level may rise: about twice what it wavers. For a heap that is some 70 bytes a buyer. */
const allowed = {
  'server heap, MB': 6,
  'worker heap, MB': 6,
  'server resident, MB': 20,
  'worker resident, MB': 20,
  'server open files': 20,
  'worker open files': 20,
  'Redis keys': 20,
  'Redis memory, MB': 1,
  'Redis connections': 0,
  'MySQL connections': 5,
};
export type Levels = Record<keyof typeof allowed, number>;
export type Growth = { what: string; before: number; after: number; rise: number; level: boolean };

const MB = 2 ** 20;

function figureAfter(label: string, text: string): number {
  const [, figure] = new RegExp(`^${label}([\\d.]+)`, 'm').exec(text) ?? [];
  return Number(figure);
}

/** A figure that could not be read is NaN. Open files, which include sockets, need Linux. */
export async function readLevels({ rig, url, db, pids }: Side): Promise<Levels> {
  assert(db);
  const headers = { authorization: `Bearer ${rig.secrets.SECKILL_ADMIN_TOKEN}` };
  const [metrics, info, keys, [[threads]]] = await Promise.all([
    fetch(`${url}/metrics`, { headers }).then((response) => response.text()),
    rig.redis.info(),
    rig.redis.keys('*'),
    db.raw(`SHOW STATUS LIKE 'Threads_connected'`),
  ]);
  const megabytes = (name: string, role: string): number =>
    figureAfter(`seckill_${name}_bytes.*role="${role}"} `, metrics) / MB;
  const openFiles = (role: string): number => readdirSync(`/proc/${pids()[role]}/fd`).length;
  return {
    'server heap, MB': megabytes('heap', 'server'),
    'worker heap, MB': megabytes('heap', 'worker'),
    'server resident, MB': megabytes('resident', 'server'),
    'worker resident, MB': megabytes('resident', 'worker'),
    'server open files': openFiles('server'),
    'worker open files': openFiles('worker'),
    'Redis keys': await countLasting(rig, keys),
    'Redis memory, MB': figureAfter('used_memory:', info) / MB,
    'Redis connections': figureAfter('connected_clients:', info),
    'MySQL connections': Number(threads.Value),
  };
}

/** Leaves out two kinds if they expire: a buyer's calls, within seconds, and a sale's traffic figures, in a day. */
async function countLasting({ redis }: Side['rig'], keys: string[]): Promise<number> {
  const timed = keys.filter((key) => /:\{limits\}:|:\{sale:.*\}:traffic$/.test(key));
  const lives = await redis.pipeline(timed.map((key) => ['pttl', key])).exec();
  return keys.length - (lives ?? []).filter(([, ms]) => ms !== -1).length;
}

/**
 * The first half of the run lets the bounded caches fill. Then the start of the second half is compared
 * with its end, each by its median. A heap is mostly garbage, so there it is the lowest reading that counts.
 */
export function growthOf(samples: Levels[]): Growth[] {
  return Object.entries(allowed).map(([what, rise]) => {
    const levelOf = (from: number, to: number): number => {
      const stretch = samples.slice(samples.length * from, samples.length * to);
      const figures = stretch.map((sample) => sample[what as keyof Levels]).filter(Number.isFinite);
      assert(figures.length > 0, `No reading of ${what}`);
      const rank = what.includes('heap') ? 0 : Math.floor(figures.length / 2);
      return figures.sort((a, b) => a - b)[rank] as number;
    };
    const [before, after] = [levelOf(0.5, 0.65), levelOf(0.85, 1)];
    return { what, before, after, rise, level: after - before <= rise };
  });
}

export const formatLevels = (levels: Levels): string =>
  Object.entries(levels)
    .map(([what, figure]) => `${what}: ${formatFigure(figure)}`)
    .join('; ');

export const formatGrowth = (growth: Growth[]): string =>
  formatTable([
    ['', 'after halfway', 'at the end', 'may rise by', ''],
    ...growth.map(({ what, before, after, rise, level }) => [
      what,
      ...[before, after, rise].map((figure) => formatFigure(figure)),
      level ? 'level' : 'GREW',
    ]),
  ]);
