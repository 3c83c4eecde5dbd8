import { fork } from 'node:child_process';
import { once } from 'node:events';
import { bareEnv } from '../support/command.ts';
import { commandOf } from './deployment.ts';

/** A build's `seckill server` or `seckill worker`, once it is ready. It ends with this process at the latest. */
async function startProcess(deployment, build, role) {
  const options = { cwd: deployment.folder, env: bareEnv, execArgv: [], silent: true };
  const child = fork(commandOf(build), [role], options);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => (output += chunk));
    if (process.env.TEST_LOGS) stream.pipe(process.stderr);
  }
  const closed = once(child, 'close');
  const [message] = await Promise.race([once(child, 'message'), closed]);
  if (message !== 'ready') throw new Error(`The ${role} of ${build.name} did not start:\n${output}`);

  return async function stop() {
    child.kill('SIGTERM');
    const [code] = await closed;
    if (code !== 0) throw new Error(`The ${role} of ${build.name} ended with ${code}:\n${output}`);
  };
}

/** Migrates with a build, and runs one server and one worker of it. Stopping is safe to repeat. */
export async function startBuild(deployment, build) {
  await deployment.seckill(build, 'migrate');
  const [stopServer, stopWorker] = await Promise.all(
    ['server', 'worker'].map((role) => startProcess(deployment, build, role)),
  );
  return { stopWorker, stop: () => Promise.all([stopServer(), stopWorker()]) };
}
