import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, LOOPBACK } from '../../../scripts/services/ports.ts';
import { ensurePrograms } from '../../../scripts/services/install.ts';
import { startReceiver } from '../../support/receiver.ts';
import { startStack } from '../../support/stack.ts';
import { Process } from '../process.ts';

/** Clustering and TLS are set up as conda-forge's versions want them. */
export const findPrograms = () => ensurePrograms(['mysql', 'redis', 'rabbitmq'], process.env, 'conda');

export function subfolder(folder, name) {
  mkdirSync(join(folder, name));
  return join(folder, name);
}

export async function startServerProcess(env, folder) {
  const port = await freePort();
  const server = new Process('server', { ...env, PORT: String(port) }, folder);
  await server.start();
  return Object.assign(server, { url: `http://${LOOPBACK}:${port}` });
}

/**
 * Two servers and two workers as processes, for `runRound`. A service that `urls` leaves out is the shared one.
 * `adjust` may change their settings once the database has its name.
 */
export async function startSite(urls, folder, adjust = async (_env) => ({})) {
  const receiver = await startReceiver();
  const stack = await startStack({ servers: 0, workers: 0, env: { ...urls, ...receiver.env } });
  const { namespace, token } = stack;
  const env = { ...stack.env, ...(await adjust(stack.env)) };
  const servers = await Promise.all([0, 1].map(() => startServerProcess(env, folder)));
  const workers = [0, 1].map(() => new Process('worker', env, folder));
  await Promise.all(workers.map((worker) => worker.start()));
  const processes = [...servers, ...workers];
  return {
    env,
    namespace,
    token,
    receiver,
    serverUrls: servers.map(({ url }) => url),
    ailments: () => (processes.every(({ pid }) => pid) ? [] : ['A server or worker has ended by itself']),
    takeLogs: () => processes.flatMap(({ lines }) => lines.splice(0).map((line) => line.slice(0, 300))),
    stop: () => Promise.all([...processes.map((part) => part.kill()), receiver.stop(), stack.stop()]),
  };
}
