import { Cluster, type Redis, ReplyError } from 'ioredis';
import { connectRedis, type RedisClient } from '../redis/connect.ts';
import { probeScript } from '../redis/probe.ts';
import { checkClock } from './clock.ts';
import { distinct, type Finding, fatal, outage, unreachable, warning } from './finding.ts';
import { checkAcl } from './redis-acl.ts';

const OLDEST_VERSION = 7;

const REPLICA = outage(
  'Redis at REDIS_URL is a replica',
  'Unless a failover is under way, point REDIS_URL at the primary',
);

/** By what Redis answered. ioredis passes on a sentinel's answer at the end of its own words. */
const ANSWERS: [RegExp, Finding][] = [
  [/WRONGPASS|NOAUTH/, fatal('Redis refused the login in REDIS_URL', 'Check each user and password in it')],
  [/cluster support disabled/, fatal('Redis at REDIS_URL is no Cluster', 'Leave out +cluster')],
  [/unknown command .sentinel/i, fatal('Redis at REDIS_URL is no sentinel', 'Leave out +sentinel')],
  [/NOPERM.*'cluster/, fatal('The user in REDIS_URL may not ask for slots', 'Allow +cluster|slots')],
  [
    /DB index is out of range/,
    warning('Redis lacks the database in REDIS_URL, so 0 is used', 'Leave it out'),
  ],
  [/READONLY|MASTERDOWN/, REPLICA],
  [/\bOOM\b/, outage('Redis is full', 'Raise its maxmemory')],
  [/MISCONF/, outage('Redis takes no writes, because it cannot save', 'Look at its disk and its log')],
  [/NOREPLICAS/, outage('Redis has fewer replicas than its min-replicas-to-write', 'Bring them back')],
];

function findingFor(error: Error): Finding {
  const [, finding] = ANSWERS.find(([pattern]) => pattern.test(error.message)) ?? [];
  return finding ?? unreachable('Redis', 'REDIS_URL', error);
}

/** `checkAcl` names whatever the user may not do. */
const unlessDenied = <Value>(answer: Promise<Value>, fallback: Value): Promise<Value> =>
  answer.catch((error: Error) => {
    if (error instanceof ReplyError && error.message.startsWith('NOPERM')) return fallback;
    throw error;
  });

function* inInfo(info: string, isClusterUrl: boolean): Generator<Finding> {
  const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
  const [version = '', policy] = [field('redis_version'), field('maxmemory_policy')];
  if (Number.parseInt(version, 10) < OLDEST_VERSION)
    yield fatal(`Redis at REDIS_URL is version ${version}, which cannot run our scripts`, 'Use Redis 7 or 8');
  if (field('redis_mode') === 'sentinel')
    yield fatal('REDIS_URL names a sentinel', 'Write it as redis+sentinel://HOST:PORT/MASTER');
  // A Cluster with a single master does work through a plain URL, until its slots move.
  if (field('cluster_enabled') === '1' && !isClusterUrl)
    yield warning('REDIS_URL names one node of a Cluster', 'Write it as redis+cluster://');
  if (policy && policy !== 'noeviction') {
    yield warning(
      `Redis has maxmemory-policy ${policy}, and a sale pauses while an evicted gate is rebuilt`,
      'Set noeviction',
    );
  }
}

async function inPrimary(node: Redis, isClusterUrl: boolean): Promise<Finding[]> {
  const found = [...inInfo(await unlessDenied(node.info(), ''), isClusterUrl)];
  if (found.some(({ severity }) => severity === 'fatal')) return found;
  const readMs = async (): Promise<number> => {
    const [seconds, microseconds] = await node.time();
    return Number(seconds) * 1000 + Number(microseconds) / 1000;
  };
  found.push(...(await unlessDenied(checkClock('Redis', readMs), [])));
  return unlessDenied(probeScript(node), undefined).then(
    () => found,
    (error: Error) => [...found, findingFor(error)],
  );
}

async function inRedis(redis: RedisClient, namespace: string): Promise<Finding[]> {
  const isCluster = redis instanceof Cluster;
  const checks = (isCluster ? redis.nodes('master') : [redis]).map((node) =>
    inPrimary(node, isCluster).catch((error: Error) => [findingFor(error)]),
  );
  const found = distinct((await Promise.all(checks)).flat());
  if (found.some(({ severity }) => severity !== 'warning')) return found;
  return [...found, ...(await checkAcl(redis, namespace))];
}

export async function checkRedis(url: string, namespace: string): Promise<Finding[]> {
  const { redis, failure } = await connectRedis(url);
  try {
    if (redis.status === 'ready') return await inRedis(redis, namespace);
    return [findingFor(failure ?? new Error('it hung up, or its Cluster is down'))];
  } finally {
    redis.disconnect();
  }
}
