import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { connect } from 'amqplib';
import { execa } from 'execa';
import { Daemon } from './daemon.ts';
import { freePort, LOOPBACK } from './ports.ts';
import type { Service, Site } from './site.ts';

export type Broker = Service & {
  /** Erlang's name server. Left to the broker, it would listen everywhere and outlive it. */
  epmd: Daemon;
  /** Runs rabbitmqctl against this broker and gives what it printed. */
  ctl: (...args: string[]) => Promise<string>;
};

const ERLANG_ON_LOOPBACK = '-kernel inet_dist_use_interface {127,0,0,1}';

export async function prepareRabbitmq({ folder, password, programs }: Site): Promise<Broker> {
  const [port, epmdPort, erlangPort] = [await freePort(), await freePort(), await freePort()];
  const url = `amqp://seckill:${password}@${LOOPBACK}:${port}`;
  const config = [
    `listeners.tcp.1 = ${LOOPBACK}:${port}`,
    'default_user = seckill',
    `default_pass = ${password}`,
  ];
  writeFileSync(join(folder, 'rabbitmq.conf'), `${config.join('\n')}\n`);
  writeFileSync(join(folder, 'enabled_plugins'), '[].\n');

  // Nothing is inherited, so that settings meant for another broker cannot reach this one.
  const env = {
    PATH: [...programs.folders, process.env.PATH].join(delimiter),
    HOME: folder,
    LC_ALL: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    ERL_EPMD_ADDRESS: LOOPBACK,
    ERL_EPMD_PORT: String(epmdPort),
    RABBITMQ_NODENAME: 'seckill@localhost',
    RABBITMQ_DIST_PORT: String(erlangPort),
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: ERLANG_ON_LOOPBACK,
    RABBITMQ_CTL_ERL_ARGS: ERLANG_ON_LOOPBACK,
    RABBITMQ_CONFIG_FILE: join(folder, 'rabbitmq.conf'),
    RABBITMQ_CONF_ENV_FILE: join(folder, 'rabbitmq-env.conf'),
    RABBITMQ_ADVANCED_CONFIG_FILE: join(folder, 'advanced.config'),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, 'enabled_plugins'),
    RABBITMQ_MNESIA_BASE: join(folder, 'data'),
    RABBITMQ_LOG_BASE: folder,
    RABBITMQ_LOGS: '-',
    // Makes the start script hand its process over to the broker instead of staying as its parent.
    RUNNING_UNDER_SYSTEMD: 'true',
  };
  const run = async (program: string, ...args: string[]): Promise<string> =>
    (await execa(programs.path(program), args, { env, extendEnv: false, cwd: folder })).stdout;

  return {
    url,
    ctl: (...args) => run('rabbitmqctl', ...args),
    epmd: new Daemon({
      name: 'epmd',
      folder,
      port: epmdPort,
      env,
      command: [programs.path('epmd')],
      probe: () => run('epmd', '-names'),
    }),
    daemon: new Daemon({
      name: 'rabbitmq',
      folder,
      port,
      env,
      command: [programs.serverOf('rabbitmq')],
      probe: async () => (await connect(url, { timeout: 2000 })).close(),
    }),
  };
}
