import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { backOffMs } from '../../core/deadline.ts';
import type { Log } from '../log.ts';

export type RedisClient = Redis | Cluster;

/**
 * A call either gets its answer soon or fails. Nothing waits in a queue for a connection and nothing is
 * sent again behind the caller's back.
 */
const failFast = {
  connectTimeout: 2000,
  socketTimeout: 2000,
  maxRetriesPerRequest: 0,
  autoResendUnfulfilledCommands: false,
  disableClientInfo: true,
  maintNotifications: 'disabled',
} satisfies RedisOptions;

/** `redis+cluster://[user:password@]host:port,host:port` or `redis+sentinel://…/master[?sentinelPassword=]`. */
const SEVERAL_HOSTS = /^(rediss?)\+(cluster|sentinel):\/\/(.*@)?([^/?]+)(.*)$/;

function createClient(url: string): RedisClient {
  const connection = { lazyConnect: true, enableOfflineQueue: false };
  const single = { ...failFast, ...connection, retryStrategy: backOffMs };
  const [, scheme, form, login = '', hosts = '', rest] = SEVERAL_HOSTS.exec(url) ?? [];
  if (!form) return new Redis(url, single);

  const urls = hosts.split(',').map((host) => new URL(`${scheme}://${login}${host}${rest}`));
  const nodes = urls.map(({ hostname, port }) => ({
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port),
  }));
  const { username, password, pathname, searchParams } = urls[0] as URL;
  const tls = scheme === 'rediss' ? {} : undefined;
  const access = { username: decodeURIComponent(username), password: decodeURIComponent(password), tls };
  if (form === 'cluster') {
    return new Cluster(nodes, {
      ...connection,
      redisOptions: { ...failFast, ...access },
      clusterRetryStrategy: backOffMs,
      // By default each call for a lost master is sent 16 more times, which swamps the process in a rush.
      retryDelayOnFailover: 0,
      retryDelayOnClusterDown: 0,
      maxRedirections: 2,
      slotsRefreshInterval: 1000,
    });
  }
  return new Redis({
    ...single,
    ...access,
    name: pathname.slice(1),
    sentinels: nodes,
    sentinelPassword: searchParams.get('sentinelPassword') ?? undefined,
    sentinelTLS: tls,
    enableTLSForSentinelMode: Boolean(tls),
    sentinelCommandTimeout: 1000,
    sentinelRetryStrategy: backOffMs,
    failoverDetector: true,
    reconnectOnError: (error) => error.message.startsWith('READONLY'),
  });
}

/** Resolves after the first attempt, with why it failed if it did. The client goes on trying. */
export async function connectRedis(url: string, log: Log): Promise<{ redis: RedisClient; failure?: Error }> {
  const redis = createClient(url);
  let failure: Error | undefined;
  const failed = new Promise<void>((resolve) => {
    redis.on('error', (error: Error) => {
      if (!failure) log.warn({ err: error }, 'Redis (REDIS_URL) is unreachable');
      failure = error;
      resolve();
    });
  });
  redis.on('ready', () => {
    if (failure) log.info('Redis is back');
    failure = undefined;
  });
  await Promise.race([redis.connect().catch(() => {}), failed]);
  return { redis, failure };
}
