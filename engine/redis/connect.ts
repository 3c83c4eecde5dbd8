import type { ConnectionOptions } from 'node:tls';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { backOffMs } from '../../core/deadline.ts';
import { parseRedisUrl } from '../../core/urls/redis.ts';
import type { Log } from '../log.ts';
import { tlsFor } from './tls.ts';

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

/**
 * What a primary answers once another has taken its place. It keeps its connections, so only a new one finds the
 * successor. Every process writes its report each second, so even an idle one hears this.
 */
const DEPOSED = /^(READONLY|MASTERDOWN|NOREPLICAS)\b/;

function createClient(url: string): RedisClient {
  const { form, secure, nodes, options } = parseRedisUrl(url);
  const hosts = nodes.map(({ host }) => host);
  const tlsTo = (host?: string): ConnectionOptions | undefined => (secure ? tlsFor(hosts, host) : undefined);
  const connection = { lazyConnect: true, enableOfflineQueue: false };

  if (form === 'cluster') {
    const cluster = new Cluster(nodes, {
      ...connection,
      redisOptions: { ...failFast, ...options, tls: tlsTo() },
      // By default the names are turned into addresses first, and TLS never learns of them.
      dnsLookup: (name, found) => found(null, name),
      clusterRetryStrategy: backOffMs,
      // By default each call for a lost master is sent 16 more times, which swamps the process in a rush.
      retryDelayOnFailover: 0,
      retryDelayOnClusterDown: 0,
      maxRedirections: 2,
      slotsRefreshInterval: 1000,
    });
    // A node is announced before its first connection.
    return cluster.on('+node', (node: Redis) => (node.options.tls = tlsTo(node.options.host)));
  }

  const toPrimary = {
    ...failFast,
    ...connection,
    ...options,
    retryStrategy: backOffMs,
    reconnectOnError: (error: Error): boolean => DEPOSED.test(error.message),
  };
  if (form === 'single') return new Redis({ ...toPrimary, ...nodes[0], tls: tlsTo(nodes[0].host) });
  return new Redis({
    ...toPrimary,
    sentinels: nodes,
    tls: tlsTo(),
    sentinelTLS: tlsTo(),
    enableTLSForSentinelMode: secure,
    sentinelCommandTimeout: 1000,
    sentinelRetryStrategy: backOffMs,
    failoverDetector: true,
  });
}

/** Resolves after the first attempt, with why it failed if it did. The client goes on trying. */
export async function connectRedis(url: string, log?: Log): Promise<{ redis: RedisClient; failure?: Error }> {
  const redis = createClient(url);
  let failure: Error | undefined;
  const failed = new Promise<void>((resolve) => {
    redis.on('error', (error: Error & { lastNodeError?: Error }) => {
      // A Cluster's own error says only that no node would do.
      const err = error.lastNodeError ?? error;
      if (!failure) log?.warn({ err }, 'Redis (REDIS_URL) is unreachable');
      failure = err;
      resolve();
    });
  });
  redis.on('ready', () => {
    if (failure) log?.info('Redis is back');
    failure = undefined;
  });
  await Promise.race([redis.connect().catch(() => {}), failed]);
  return { redis, failure };
}
