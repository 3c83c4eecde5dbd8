import { connect } from 'amqplib';
import { Redis } from 'ioredis';
import { namespaceOf } from '../../core/settings.ts';
import { migrate } from '../../db/migrate.ts';
import { queueOf } from '../../engine/queue/link.ts';
import { newSecrets } from '../../scripts/secrets.ts';
import { freePort, LOOPBACK } from '../../scripts/services/ports.ts';
import { startReceiver } from '../support/receiver.ts';
import { startTemporaryServices } from '../support/services.ts';
import { Process } from './process.ts';
import { startProxy } from './proxy.ts';

async function startLinks({ MYSQL_URL, REDIS_URL, AMQP_URL }) {
  return {
    mysql: await startProxy(MYSQL_URL),
    redis: await startProxy(REDIS_URL),
    rabbitmq: await startProxy(AMQP_URL),
  };
}

/**
 * A whole deployment to break: services of its own, two servers and two workers as processes, and a shop's
 * webhook receiver. Servers and workers reach the services through links of their own; `env` goes round them.
 */
export async function startRig() {
  const services = await startTemporaryServices();
  const receiver = await startReceiver();
  const env = { ...services.urls, ...newSecrets(), ...receiver.env };
  await migrate(env.MYSQL_URL);

  const links = { server: await startLinks(env), worker: await startLinks(env) };
  const everyLink = Object.values(links).flatMap(Object.values);
  function processFor(role, more) {
    const { mysql, redis, rabbitmq } = links[role];
    const linked = { MYSQL_URL: mysql.url, REDIS_URL: redis.url, AMQP_URL: rabbitmq.url };
    return new Process(role, { ...env, ...linked, ...more }, services.folder);
  }
  const ports = [await freePort(), await freePort()];
  const servers = ports.map((port) => processFor('server', { PORT: String(port) }));
  const workers = [processFor('worker'), processFor('worker')];
  const processes = [...servers, ...workers];
  const parts = [services.mysql, services.redis, services.rabbitmq, ...processes];
  // A frozen part would not notice that this process has gone.
  const thaw = () => parts.forEach((part) => part.signal('SIGCONT'));
  process.on('exit', thaw);

  const rig = {
    env,
    receiver,
    serverUrls: ports.map((port) => `http://${LOOPBACK}:${port}`),
    namespace: namespaceOf(env),
    services,
    links,
    servers,
    workers,
    parts,

    /** One command on a connection of its own, which no earlier fault can have touched. */
    async redis(...command) {
      const redis = new Redis(env.REDIS_URL, { retryStrategy: null }).on('error', () => {});
      return redis.call(...command).finally(() => redis.disconnect());
    },
    async withChannel(use) {
      const connection = (await connect(env.AMQP_URL)).on('error', () => {});
      try {
        return await use((await connection.createConfirmChannel()).on('error', () => {}));
      } finally {
        await connection.close();
      }
    },

    /** What one healthy worker would hide from the crowd: that the other has died or never came back. */
    async ailments() {
      if (processes.some(({ pid }) => !pid)) return ['A server or worker has ended by itself'];
      const { consumerCount } = await rig.withChannel((channel) =>
        channel.checkQueue(queueOf(rig.namespace)),
      );
      return consumerCount === workers.length ? [] : [`The queue has ${consumerCount} consumers`];
    },

    /** Undoes whatever a drill has left broken. */
    async mend() {
      for (const link of everyLink) Object.assign(link, { tap() {} }).heal();
      thaw();
      await Promise.all(parts.map((part) => part.start()));
    },

    async stop() {
      process.off('exit', thaw);
      await Promise.all(processes.map((part) => part.kill()));
      await Promise.all([...everyLink, receiver, services].map((part) => part.stop()));
    },
  };
  await rig.mend().catch(async (error) => {
    await rig.stop();
    throw error;
  });
  return rig;
}
