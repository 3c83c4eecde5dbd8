import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { connect } from 'amqplib';
import { createSigner } from 'fast-jwt';
import { Redis } from 'ioredis';
import knex, { type Knex } from 'knex';
import { newSecrets, type Secrets } from '../scripts/secrets.ts';
import { type Services, startServices } from '../scripts/services/services.ts';
import { stopSignal } from '../scripts/stop-signal.ts';
import { Tokens } from './tokens.ts';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** The private services and the buyers that all sides of a benchmark share. */
export type Rig = {
  folder: string;
  services: Services;
  redis: Redis;
  secrets: Secrets;
  tokens: Tokens;
  /** Where the processes write CPU profiles, if they are to. */
  profileFolder: string | undefined;
};

export type Machine = Record<'cpu' | 'memory' | 'node' | 'mysql' | 'redis' | 'rabbitmq', string>;

export async function withRig<Result>(
  profileFolder: string | undefined,
  use: (rig: Rig) => Promise<Result>,
): Promise<Result> {
  // Not the system's temporary folder: where that is held in memory, a commit would cost no disk write.
  const cache = join(ROOT, 'node_modules', '.cache');
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'seckill-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  // The services and the sides' processes end with this one.
  void stopSignal().then(() => process.exit(130));

  const services = await startServices({ folder });
  const redis = new Redis(services.urls.REDIS_URL);
  const secrets = newSecrets();
  const tokens = new Tokens(createSigner({ key: secrets.SECKILL_JWT_SECRET, expiresIn: '6h' }));
  try {
    return await use({ folder, services, redis, secrets, tokens, profileFolder });
  } finally {
    redis.disconnect();
    await services.stop();
  }
}

export function mysqlUrl({ services }: Rig, database: string): string {
  const url = new URL(services.urls.MYSQL_URL);
  url.pathname = `/${database}`;
  return url.href;
}

export async function withDatabase<Result>(url: string, use: (db: Knex) => Promise<Result>): Promise<Result> {
  const db = openDatabase(url);
  return use(db).finally(() => db.destroy());
}

export const openDatabase = (uri: string): Knex => knex({ client: 'mysql2', connection: { uri } });

export async function describeMachine(rig: Rig): Promise<Machine> {
  const broker = await connect(rig.services.urls.AMQP_URL);
  await broker.close();
  const [[{ version }]] = await withDatabase(mysqlUrl(rig, ''), (db) =>
    db.raw('SELECT VERSION() AS version'),
  );
  return {
    cpu: `${availableParallelism()} × ${cpus()[0]?.model.trim()}`,
    memory: `${Math.round(totalmem() / 2 ** 30)} GiB`,
    node: `Node ${process.versions.node}`,
    mysql: `${version.includes('MariaDB') ? 'MariaDB' : 'MySQL'} ${version.split('-')[0]}`,
    redis: `Redis ${/redis_version:(\S+)/.exec(await rig.redis.info('server'))?.[1]}`,
    rabbitmq: `RabbitMQ ${broker.connection.serverProperties.version}`,
  };
}
