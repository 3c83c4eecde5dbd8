import { randomBytes } from 'node:crypto';
import { Writable } from 'node:stream';
import { connect } from 'amqplib';
import { expect } from 'chai';
import { createSigner } from 'fast-jwt';
import { Redis } from 'ioredis';
import knex from 'knex';
import { engineSettings, serverSettings } from '../../core/settings.ts';
import { migrate } from '../../db/migrate.ts';
import { createLog } from '../../engine/log.ts';
import { parkedQueueOf, queueOf } from '../../engine/queue/link.ts';
import { newSecrets } from '../../scripts/secrets.ts';
import { startServer } from '../../server/server.ts';
import { startWorker } from '../../worker/worker.ts';
import { clientOf } from './client.ts';
import { sharedServices } from './services.ts';

export const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();
const uniqueId = (prefix) => `${prefix}${randomBytes(6).toString('hex')}`;

/** A body for `PUT /api/admin/sales/:id`: ten units, open for the next hour. */
export const saleInput = (fields = {}) => ({
  title: 'Teapot',
  priceMinor: 1990,
  currency: 'CNY',
  stock: 10,
  startsAt: inSeconds(-60),
  endsAt: inSeconds(3600),
  ...fields,
});

/** Settings with fresh secrets and the name of a database that does not exist yet. */
export async function freshEnv(env = {}) {
  const all = { ...(await sharedServices()).urls, ...newSecrets(), PORT: '0', ...env };
  const mysqlUrl = new URL(all.MYSQL_URL);
  mysqlUrl.pathname = uniqueId('test_');
  return { ...all, MYSQL_URL: mysqlUrl.href };
}

/** Idle queues would weigh on the shared broker. The database stays, for a look after a failed test. */
async function deleteQueues(namespace) {
  const connection = await connect((await sharedServices()).urls.AMQP_URL);
  const channel = await connection.createChannel();
  for (const queue of [queueOf(namespace), parkedQueueOf(namespace)]) await channel.deleteQueue(queue);
  await connection.close();
}

/**
 * Servers and workers in this process, on a database of their own. `env` adds to their settings, and may
 * name other services. `stack.env` has all the settings, for a child process that is to join the stack.
 */
export async function startStack({ servers = 1, workers = 1, env: overrides = {}, patient = false } = {}) {
  const env = await freshEnv(overrides);
  const namespace = new URL(env.MYSQL_URL).pathname.slice(1);
  await migrate(env.MYSQL_URL);

  const logs = [];
  const lines = new Writable({
    write(line, _encoding, done) {
      logs.push(JSON.parse(line));
      if (process.env.TEST_LOGS) process.stderr.write(line);
      done();
    },
  });

  async function create(kind, id, body) {
    const answer = await stack.admin.put(`/api/admin/${kind}/${id}`, body);
    expect(answer.status, JSON.stringify(answer.body)).to.be.oneOf(patient ? [200, 201] : [201]);
    return answer.body;
  }

  const stack = {
    env,
    namespace,
    logs,
    servers: [],
    workers: [],
    db: knex({ client: 'mysql2', connection: { uri: env.MYSQL_URL, timezone: 'Z' }, pool: { min: 0 } }),
    redis: new Redis(env.REDIS_URL, { lazyConnect: true }).on('error', () => {}),

    get url() {
      return stack.servers[0].url;
    },
    get admin() {
      return stack.client(env.SECKILL_ADMIN_TOKEN);
    },
    /** Calls with any bearer token, or none. `server` counts round the running servers. */
    client: (token?, { server = 0, ...options } = {}) =>
      clientOf(stack.servers[server % stack.servers.length].url, token, { patient, ...options }),
    buyer: (userId, { server = 0, ...claims } = {}) => stack.client(stack.token(userId, claims), { server }),
    token: (userId, claims = {}) =>
      createSigner({ key: env.SECKILL_JWT_SECRET })({
        sub: userId,
        exp: Math.floor(Date.now() / 1000) + 3600,
        iss: env.SECKILL_JWT_ISSUER,
        aud: env.SECKILL_JWT_AUDIENCE,
        ...claims,
      }),

    createSale: ({ id = uniqueId('sale-'), ...fields } = {}) => create('sales', id, saleInput(fields)),
    createEnvelope: ({ id = uniqueId('envelope-'), ...fields } = {}) =>
      create('envelopes', id, {
        senderId: 'sender-1',
        amountMinor: 1000,
        currency: 'CNY',
        shares: 5,
        ...fields,
      }),
    createCampaign: ({ id = uniqueId('campaign-'), ...fields } = {}) =>
      create('campaigns', id, { title: 'Gala', timeZone: 'Asia/Shanghai', ...fields }),

    async startServer(more = {}) {
      const server = await startServer(serverSettings({ ...env, ...more }), createLog('server', lines));
      stack.servers.push(server);
      return server;
    },
    async startWorker(more = {}) {
      const worker = await startWorker(engineSettings({ ...env, ...more }), createLog('worker', lines));
      stack.workers.push(worker);
      return worker;
    },
    stopServers: () => Promise.all(stack.servers.splice(0).map((server) => server.stop())),
    stopWorkers: () => Promise.all(stack.workers.splice(0).map((worker) => worker.stop())),

    /** This stack's keys in Redis, which other stacks share: never flush it. */
    redisKeys: (pattern = '*') => stack.redis.keys(`${namespace}:${pattern}`),

    async stop() {
      await Promise.all([stack.stopServers(), stack.stopWorkers()]);
      stack.redis.disconnect();
      await stack.db.destroy();
      if (!overrides.AMQP_URL) await deleteQueues(namespace);
    },
  };

  await Promise.all([
    ...Array.from({ length: servers }, () => stack.startServer()),
    ...Array.from({ length: workers }, () => stack.startWorker()),
  ]);
  return stack;
}
