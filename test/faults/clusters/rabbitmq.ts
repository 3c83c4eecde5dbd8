import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { connect } from 'amqplib';
import { expect } from 'chai';
import { execa } from 'execa';
import { within } from '../../../core/deadline.ts';
import { queueOf } from '../../../engine/queue/link.ts';
import { encodeMessage } from '../../../engine/queue/messages.ts';
import { newSecret } from '../../../scripts/secrets.ts';
import { Daemon } from '../../../scripts/services/daemon.ts';
import { freePort, LOOPBACK } from '../../../scripts/services/ports.ts';
import { eventually } from '../../support/eventually.ts';
import { findPrograms, subfolder } from './site.ts';

const NAMES = ['first@localhost', 'second@localhost', 'third@localhost'];

/** Resolves only if the queue has a leader that a majority follows. */
async function storeEmptyMessage(url, queue) {
  const connection = (await connect(url, { timeout: 2000 })).on('error', () => {});
  const channel = (await connection.createConfirmChannel()).on('error', () => {});
  channel.sendToQueue(queue, encodeMessage([]), { persistent: true });
  const confirmed = await within(1000, channel.waitForConfirms(), false);
  connection.close().catch(() => {});
  return confirmed !== false;
}

/** Three nodes at RabbitMQ's default timeouts. They share one name server and one cookie. */
export async function startRabbitmqCluster(folder) {
  const programs = await findPrograms();
  const [password, epmdPort] = [newSecret(), await freePort()];
  const onLoopback = '-kernel inet_dist_use_interface {127,0,0,1}';
  const shared = {
    PATH: [...programs.folders, process.env.PATH].join(delimiter),
    HOME: folder,
    LC_ALL: 'C.UTF-8',
    ERL_EPMD_ADDRESS: LOOPBACK,
    ERL_EPMD_PORT: String(epmdPort),
    RABBITMQ_CTL_ERL_ARGS: onLoopback,
  };
  const run = (program, ...args) => execa(programs.path(program), args, { env: shared, extendEnv: false });
  writeFileSync(join(folder, '.erlang.cookie'), newSecret(), { mode: 0o400 });
  const command = [programs.path('epmd')];
  const probe = () => run('epmd', '-names');
  const epmd = new Daemon({ name: 'epmd', folder, port: epmdPort, env: shared, command, probe });
  await epmd.start();

  async function startBroker(name) {
    const [home, port] = [subfolder(folder, name), await freePort()];
    const url = `amqp://seckill:${password}@${LOOPBACK}:${port}`;
    const config = [
      `listeners.tcp.1 = ${LOOPBACK}:${port}`,
      'default_user = seckill',
      `default_pass = ${password}`,
      'cluster_formation.peer_discovery_backend = classic_config',
      ...NAMES.map((peer, index) => `cluster_formation.classic_config.nodes.${index + 1} = ${peer}`),
    ];
    writeFileSync(join(home, 'rabbitmq.conf'), `${config.join('\n')}\n`);
    const env = {
      ...shared,
      RABBITMQ_NODENAME: name,
      RABBITMQ_DIST_PORT: String(await freePort()),
      RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: onLoopback,
      RABBITMQ_CONFIG_FILE: join(home, 'rabbitmq.conf'),
      RABBITMQ_ENABLED_PLUGINS_FILE: join(home, 'plugins'),
      RABBITMQ_MNESIA_BASE: home,
      RABBITMQ_LOG_BASE: home,
      RABBITMQ_LOGS: '-',
      RUNNING_UNDER_SYSTEMD: 'true',
    };
    const daemon = new Daemon({
      name: 'rabbitmq',
      folder: home,
      port,
      env,
      command: [programs.serverOf('rabbitmq')],
      probe: async () => (await connect(url, { timeout: 2000 })).close(),
    });
    await daemon.start();
    return Object.assign(daemon, { name, url });
  }
  const brokers = await Promise.all(NAMES.map(startBroker));

  async function describeQueue(namespace) {
    const columns = ['name', 'leader', 'online', '--formatter', 'json'];
    const { stdout } = await run('rabbitmqctl', '--node', NAMES[0], 'list_queues', ...columns);
    return JSON.parse(stdout).find(({ name }) => name === queueOf(namespace));
  }
  await eventually(() => run('rabbitmqctl', '--node', NAMES[0], 'await_online_nodes', '3'));

  let leader;
  return {
    nodes: [...brokers, epmd],
    url: brokers.map(({ url }) => url).join(),
    // Asking takes seconds, so it is done ahead of the round.
    async expectWhole({ namespace }) {
      const queue = await describeQueue(namespace);
      expect(queue.online).to.have.members(NAMES);
      leader = brokers.find(({ name }) => name === queue.leader);
    },
    leaderOf: () => leader,
    async expectReplaced(lost, { namespace }) {
      for (const { url } of brokers.filter((broker) => broker !== lost))
        expect(await storeEmptyMessage(url, queueOf(namespace))).to.equal(true);
    },
  };
}
