import { type EngineSettings, namespaceOf, SettingsError } from '../../core/settings.ts';
import type { Log } from '../log.ts';
import { type Finding, inWords } from './finding.ts';
import { checkMysql } from './mysql.ts';
import { checkRabbitmq } from './rabbitmq.ts';
import { checkRedis } from './redis.ts';

/** Each tries its service out on a connection of its own, and gives up within seconds on one that is silent. */
export const serviceChecks = {
  MySQL: (settings) => checkMysql(settings.MYSQL_URL),
  Redis: (settings) => checkRedis(settings.REDIS_URL, namespaceOf(settings)),
  RabbitMQ: (settings) => checkRabbitmq(settings.AMQP_URL, namespaceOf(settings)),
} satisfies Record<string, (settings: EngineSettings) => Promise<Finding[]>>;

/** What waiting cannot mend stops the start. The rest is logged. */
export async function checkAtStart(settings: EngineSettings, log: Log): Promise<void> {
  const findings = (await Promise.all(Object.values(serviceChecks).map((check) => check(settings)))).flat();
  const stopping = findings.filter(({ severity }) => severity === 'fatal');
  if (stopping.length > 0) throw new SettingsError(stopping.map(inWords).join('\n'));
  for (const finding of findings) log.warn(inWords(finding));
}
