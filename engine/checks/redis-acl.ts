import type { RedisClient } from '../redis/connect.ts';
import { channelsOf } from '../redis/news.ts';
import { type Finding, fatal, warning } from './finding.ts';

type Need = {
  /** The ACL rule that allows it. */
  rule: string;
  calls: string[][];
  /** What happens without it, if sales go on at all. */
  otherwise?: string;
};

/** A call or two for each rule. They read, or remove from, a key that never exists, so they leave nothing behind. */
function needsOf(namespace: string): Need[] {
  const key = `${namespace}:check`;
  const { settled, changed } = channelsOf(namespace);
  return [
    {
      rule: `~${namespace}:* +@keyspace`,
      calls: [
        ['exists', key],
        ['unlink', key],
      ],
    },
    {
      rule: '+@scripting',
      calls: [
        ['eval', 'return 1', '1', key],
        ['evalsha', '0'.repeat(40), '1', key],
      ],
    },
    { rule: '+@string', calls: [['set', key, '', 'XX']] },
    {
      rule: '+@hash',
      calls: [
        ['hget', key, ''],
        ['hdel', key, ''],
      ],
    },
    {
      rule: '+@sortedset',
      calls: [
        ['zcard', key],
        ['zrem', key, ''],
      ],
    },
    { rule: '+time', calls: [['time']] },
    { rule: '+@set', calls: [['spop', key]], otherwise: 'gates take longer to repair' },
    { rule: '+info', calls: [['info', 'server']], otherwise: 'a restart with old data goes unnoticed' },
    { rule: '+@connection', calls: [['ping']], otherwise: 'a silent link is noticed later' },
    // Last, because a connection that has subscribed may be good for nothing else.
    {
      rule: `&${namespace}:* +@pubsub`,
      calls: [
        ['publish', changed, ''],
        ['subscribe', settled, changed],
      ],
      otherwise: 'buyers wait longer for their results',
    },
  ];
}

export async function checkAcl(redis: RedisClient, namespace: string): Promise<Finding[]> {
  async function isDenied([command = '', ...args]: string[]): Promise<boolean> {
    return redis.call(command, args).then(
      () => false,
      (error: Error) => error.message.startsWith('NOPERM'),
    );
  }
  const checks = needsOf(namespace).map(async ({ rule, calls, otherwise }): Promise<Finding[]> => {
    const answers = await Promise.all(calls.map(isDenied));
    const denied = calls.filter((_, index) => answers[index]).map(([command]) => command?.toUpperCase());
    if (denied.length === 0) return [];
    const [cause, cure] = [`The user in REDIS_URL may not ${denied.join(' or ')}`, `Add ${rule} to its ACL`];
    return [otherwise ? warning(`${cause}, so ${otherwise}`, cure) : fatal(cause, cure)];
  });
  return (await Promise.all(checks)).flat();
}
