import { mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '../../core/settings.ts';
import { Failure } from '../failure.ts';
import { type Daemon, stopLeftover } from './daemon.ts';
import { prepareMysql } from './mysql.ts';
import { runningPid, writePidFile } from './pid-file.ts';
import type { ServiceName } from './programs.ts';
import { prepareRabbitmq } from './rabbitmq.ts';
import { prepareRedis } from './redis.ts';
import { openSites, type Site } from './site.ts';

const urlNames = { mysql: 'MYSQL_URL', redis: 'REDIS_URL', rabbitmq: 'AMQP_URL' } as const;
export type ServiceUrls = Record<(typeof urlNames)[ServiceName], string>;

/** A service whose URL was given has no handle. */
export type Services = Partial<Record<ServiceName, Daemon>> & {
  urls: ServiceUrls;
  rabbitmqctl?: (...args: string[]) => Promise<string>;
  stop(): Promise<void>;
};

export type ServicesOptions = {
  /** Holds the data, passwords and logs. Starting in it again finds them as they were left. */
  folder: string;
  /** Services to use as they are. The environment's URLs count only if they are passed here. */
  given?: Environment;
};

const ownerFile = (folder: string): string => join(folder, 'owner.pid');

/** The process whose services run in this folder now. */
export const ownerOf = (folder: string): Promise<number | undefined> => runningPid(ownerFile(folder));

async function takeOver(folder: string): Promise<void> {
  const owner = await ownerOf(folder);
  if (owner) throw new Failure(`${folder} is in use by process ${owner}. Stop that one first.`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await writePidFile(ownerFile(folder), process.pid);
  await Promise.all(Object.keys(urlNames).map((name) => stopLeftover(join(folder, name), name)));
  await stopLeftover(join(folder, 'rabbitmq'), 'epmd');
}

/** Starts a private MySQL, Redis and RabbitMQ on free loopback ports. They end with this process at the latest. */
export async function startServices(options: ServicesOptions): Promise<Services> {
  const { given = {} } = options;
  const folder = resolve(options.folder);
  await takeOver(folder);

  let epmd: Daemon | undefined;
  const services: Services = {
    urls: {
      MYSQL_URL: given.MYSQL_URL ?? '',
      REDIS_URL: given.REDIS_URL ?? '',
      AMQP_URL: given.AMQP_URL ?? '',
    },
    async stop() {
      await Promise.all([services.mysql?.stop(), services.redis?.stop(), services.rabbitmq?.stop()]);
      await epmd?.stop();
      rmSync(ownerFile(folder), { force: true });
    },
  };

  async function prepareBroker(site: Site): ReturnType<typeof prepareRabbitmq> {
    const broker = await prepareRabbitmq(site);
    services.rabbitmqctl = broker.ctl;
    epmd = broker.epmd;
    await epmd.start();
    return broker;
  }

  async function start(name: ServiceName, site: Site): Promise<void> {
    const { url, daemon } = await { mysql: prepareMysql, redis: prepareRedis, rabbitmq: prepareBroker }[name](
      site,
    );
    services[name] = daemon;
    services.urls[urlNames[name]] = url;
    await daemon.start();
  }

  try {
    const wanted = (Object.keys(urlNames) as ServiceName[]).filter((name) => !given[urlNames[name]]);
    const starts = [...(await openSites(folder, wanted, { ...process.env, ...given }))].map(([name, site]) =>
      start(name, site),
    );
    // All settle before a failure is raised, or one that is still being set up would start after the stop.
    await Promise.allSettled(starts);
    await Promise.all(starts);
    return services;
  } catch (error) {
    await services.stop();
    throw error;
  }
}
