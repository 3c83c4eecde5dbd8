import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { execa } from 'execa';
import { createSigner } from 'fast-jwt';
import { Redis } from 'ioredis';
import { createConnection } from 'mysql2/promise';
import { freePort } from '../../scripts/services/ports.ts';
import { clientOf } from '../support/client.ts';
import { bareEnv } from '../support/command.ts';
import { startReceiver } from '../support/receiver.ts';
import { freshEnv } from '../support/stack.ts';

/** Tests poll far faster than a buyer may. */
const NO_LIMITS = ['path', 'buy', 'result', 'read', 'write'].map((route) => `${route}=100000/1`).join(',');

export const commandOf = (build) => join(build.folder, 'dist/scripts/seckill.js');

/**
 * All that outlives a version: the .env in `folder`, the data in the three services, and the shop's
 * receiver. It starts no process, and its database does not exist until some build migrates.
 */
export async function createDeployment(folder) {
  const receiver = await startReceiver();
  const env = await freshEnv({
    ...receiver.env,
    PORT: String(await freePort()),
    SECKILL_LIMITS: NO_LIMITS,
    SECKILL_CHECKOUT_URL: `${receiver.env.SECKILL_WEBHOOK_URL}checkout`,
    SECKILL_USER_ENVELOPE_MAX_MINOR: '20000',
  });
  const settings = Object.entries(env).map(([name, value]) => `${name}=${String(value)}\n`);
  writeFileSync(join(folder, '.env'), settings.join(''));

  const url = `http://127.0.0.1:${env.PORT}`;
  const namespace = new URL(env.MYSQL_URL).pathname.slice(1);
  const queues = { tickets: `${namespace}.tickets.v1`, parked: `${namespace}.parked.v1` };
  const sign = createSigner({ key: env.SECKILL_JWT_SECRET, expiresIn: 3_600_000 });
  const client = (token?, options = { patient: true }) => clientOf(url, token, options);

  async function withChannel(work) {
    const connection = await connect(env.AMQP_URL);
    return work(await connection.createChannel()).finally(() => connection.close());
  }

  return {
    folder,
    env,
    url,
    receiver,
    client,
    admin: client(env.SECKILL_ADMIN_TOKEN),
    buyer: (userId, options?) => client(sign({ sub: userId, name: `买家 ${userId}` }), options),

    /** Runs a build's command on these settings, and throws if it fails. */
    seckill: (build, ...args) =>
      execa(process.execPath, [commandOf(build), ...args], { cwd: folder, env: bareEnv, extendEnv: false }),

    async sql(query, values = []) {
      const connection = await createConnection(env.MYSQL_URL);
      const [rows] = await connection.query(query, values).finally(() => connection.end());
      return rows;
    },

    /** How many messages wait in the `tickets` or the `parked` queue. */
    messagesIn: (queue) =>
      withChannel(async (channel) => (await channel.checkQueue(queues[queue])).messageCount),

    /** Deletes this deployment's keys, and tells how many it had. Others share the Redis: never flush it. */
    async wipeRedis() {
      const redis = new Redis(env.REDIS_URL);
      try {
        return await redis.del(await redis.keys(`${namespace}:*`));
      } finally {
        redis.disconnect();
      }
    },

    /** The database stays, for a look after a failed test. */
    async close() {
      await receiver.stop();
      await withChannel((channel) =>
        Promise.all(Object.values(queues).map((queue) => channel.deleteQueue(queue))),
      );
    },
  };
}
