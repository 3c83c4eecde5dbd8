import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import type { Knex } from 'knex';
import type { Environment } from '../core/settings.ts';
import { Failure } from '../scripts/failure.ts';
import { type ApiClient, apiClient } from '../scripts/load/api-client.ts';
import { Daemon } from '../scripts/services/daemon.ts';
import { freePort, LOOPBACK } from '../scripts/services/ports.ts';
import { createTables } from './baseline/stores.ts';
import { mysqlUrl, openDatabase, type Rig, ROOT, withDatabase } from './rig.ts';

export const sideNames = ['product', 'baseline', 'bare'] as const;
export type SideName = (typeof sideNames)[number];

/** A system under load: its processes, and its database if it has one. */
export type Side = {
  name: SideName;
  rig: Rig;
  url: string;
  env: Environment;
  admin: ApiClient;
  db: Knex | undefined;
  server: Daemon;
  worker: Daemon | undefined;
  /** Of everything that works for a buyer, the client included. */
  pids: () => Record<string, number>;
  stop(): Promise<unknown>;
};

/** The built command, as an operator runs it. */
const SECKILL = join(ROOT, 'dist', 'scripts', 'seckill.js');

export const runSeckill = (rig: Rig, env: Environment, args: string[]): Promise<unknown> =>
  execa(process.execPath, [SECKILL, ...args], { env, extendEnv: false, cwd: rig.folder });

/** Compiled ahead, so that like the product they run without a TypeScript loader. */
async function compile(rig: Rig, file: string): Promise<string> {
  const outfile = join(rig.folder, 'compiled', `${file}.mjs`);
  const entryPoints = [join(ROOT, 'bench', `${file}.ts`)];
  await build({ entryPoints, outfile, bundle: true, packages: 'external', platform: 'node', format: 'esm' });
  return outfile;
}

/** Each makes its side's tables, and gives the arguments that Node runs its processes with. */
const setUps: Record<
  SideName,
  (rig: Rig, env: Environment) => Promise<{ server: string[]; worker?: string[] }>
> = {
  async product(rig, env) {
    await runSeckill(rig, env, ['migrate']);
    return { server: [SECKILL, 'server'], worker: [SECKILL, 'worker'] };
  },
  async baseline(rig) {
    await withDatabase(mysqlUrl(rig, ''), (db) => db.raw('CREATE DATABASE IF NOT EXISTS baseline'));
    await withDatabase(mysqlUrl(rig, 'baseline'), createTables);
    return {
      server: [await compile(rig, 'baseline/server')],
      worker: [await compile(rig, 'baseline/worker')],
    };
  },
  bare: async (rig) => ({ server: [await compile(rig, 'bare-server')] }),
};

/** Starts new processes on the side's one database. `label` names their logs and profiles. */
export async function startSide(
  rig: Rig,
  name: SideName,
  label: string,
  settings: Environment = {},
): Promise<Side> {
  const port = await freePort();
  const url = `http://${LOOPBACK}:${port}`;
  const MYSQL_URL = mysqlUrl(rig, name);
  const env = { ...rig.services.urls, ...rig.secrets, MYSQL_URL, PORT: String(port), ...settings };
  const programs = await setUps[name](rig, env);
  const admin = apiClient(url, rig.secrets.SECKILL_ADMIN_TOKEN);
  const folder = join(rig.folder, `${label}-${name}`);
  mkdirSync(folder, { recursive: true });

  function daemon(role: string, args: string[], probe: () => Promise<unknown>): Daemon {
    const profile = rig.profileFolder
      ? [
          '--cpu-prof',
          `--cpu-prof-dir=${rig.profileFolder}`,
          `--cpu-prof-name=${label}-${name}-${role}.cpuprofile`,
        ]
      : [];
    return new Daemon({
      name: role,
      folder,
      port,
      env,
      probe,
      command: [process.execPath, ...profile, ...args],
    });
  }

  function pidOf([role, { pid }]: [string, Daemon]): [string, number] {
    if (pid) return [role, pid];
    throw new Failure(
      `The ${name}'s ${role} has died:\n${readFileSync(join(folder, `${role}.log`), 'utf8').slice(-2000)}`,
    );
  }

  const server = daemon('server', programs.server, () => admin('GET', '/api/time'));
  // A worker has nothing to ask. Whatever is timed comes after it has stored an order.
  const worker = programs.worker && daemon('worker', programs.worker, async () => {});
  await Promise.all([server.start(), worker?.start()]);

  const db = worker && openDatabase(env.MYSQL_URL);
  const { mysql, redis, rabbitmq } = rig.services;
  const daemons = Object.entries(worker ? { server, worker, mysql, redis, rabbitmq } : { server });
  return {
    name,
    rig,
    url,
    env,
    admin,
    db,
    server,
    worker,
    pids: () => ({ ...Object.fromEntries((daemons as [string, Daemon][]).map(pidOf)), client: process.pid }),
    stop: () => Promise.all([server.stop(), worker?.stop(), db?.destroy()]),
  };
}
