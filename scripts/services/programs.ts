import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { Environment } from '../../core/settings.ts';
import { Failure } from '../failure.ts';

export type ServiceName = 'mysql' | 'redis' | 'rabbitmq';

/** `conda` is conda-forge's build in Seckill's cache folder; `system` is what apt-get or Homebrew installed. */
export const sources = ['conda', 'system'] as const;
export type Source = (typeof sources)[number];

const serverPrograms: Record<ServiceName, string[]> = {
  mysql: ['mariadbd', 'mysqld'],
  redis: ['redis-server'],
  rabbitmq: ['rabbitmq-server'],
};

const cacheFolder = (env: Environment): string =>
  join(env.XDG_CACHE_HOME || join(env.HOME || homedir(), '.cache'), 'seckill');
export const condaPrefix = (env: Environment): string => join(cacheFolder(env), 'services');

export function chosenSource(env: Environment): Source | undefined {
  const source = sources.find((name) => name === env.SECKILL_SERVICES);
  if (env.SECKILL_SERVICES && !source) throw new Failure(`SECKILL_SERVICES must be ${sources.join(' or ')}.`);
  return source;
}

/** Where one source keeps the services' programs. */
export class Programs {
  readonly source: Source;
  readonly folders: string[];

  constructor(source: Source, env: Environment) {
    this.source = source;
    // RabbitMQ's own scripts come first: those on PATH are wrappers that serve the system's broker.
    this.folders =
      source === 'conda'
        ? ['lib/rabbitmq/sbin', 'bin'].map((folder) => join(condaPrefix(env), folder))
        : [
            '/usr/lib/rabbitmq/bin',
            ...(env.PATH ?? '').split(delimiter).filter(Boolean),
            '/usr/sbin',
            ...['/opt/homebrew', '/usr/local', '/home/linuxbrew/.linuxbrew'].flatMap((brew) => [
              `${brew}/sbin`,
              `${brew}/opt/mysql@8.4/bin`,
            ]),
          ];
  }

  find(...names: string[]): string | undefined {
    return names.flatMap((name) => this.folders.map((folder) => join(folder, name))).find(existsSync);
  }

  path(...names: string[]): string {
    const path = this.find(...names);
    if (!path) throw new Failure(`Cannot find the program ${names.join(' or ')}.`);
    return path;
  }

  serverOf(service: ServiceName): string {
    return this.path(...serverPrograms[service]);
  }

  missing(services: ServiceName[]): ServiceName[] {
    return services.filter((service) => !this.find(...serverPrograms[service]));
  }
}
