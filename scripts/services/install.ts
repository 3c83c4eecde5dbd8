import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { confirm } from '@clack/prompts';
import { execa } from 'execa';
import type { Environment } from '../../core/settings.ts';
import { Failure } from '../failure.ts';
import { condaPrefix, Programs, type ServiceName, type Source, sources } from './programs.ts';

type Installer = {
  program: string;
  source: Source;
  packages: Record<ServiceName, string>;
  commands(packages: string[]): string[][];
};

/** In order of preference: conda-forge needs no root and touches nothing outside the cache folder. */
function installers(env: Environment): Installer[] {
  const prefix = condaPrefix(env);
  const verb = existsSync(join(prefix, 'conda-meta', 'history')) ? 'install' : 'create';
  const fromCondaForge = ['--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  return [
    ...['micromamba', 'mamba', 'conda'].map(
      (program): Installer => ({
        program,
        source: 'conda',
        packages: { mysql: 'mysql-server=8.4', redis: 'redis-server=8', rabbitmq: 'rabbitmq-server=4.2' },
        commands: (packages) => [[program, verb, ...fromCondaForge, ...packages]],
      }),
    ),
    {
      program: 'apt-get',
      source: 'system',
      packages: { mysql: 'mariadb-server', redis: 'redis-server', rabbitmq: 'rabbitmq-server' },
      commands: (packages) => [
        ['apt-get', 'update'],
        ['apt-get', 'install', '--yes', '--no-remove', '--no-install-recommends', ...packages],
      ],
    },
    {
      program: 'brew',
      source: 'system',
      packages: { mysql: 'mysql@8.4', redis: 'redis', rabbitmq: 'rabbitmq' },
      commands: (packages) => [['brew', 'install', ...packages]],
    },
  ];
}

async function withSudo(commands: string[][]): Promise<string[][]> {
  const asRoot = commands.map((command) => ['sudo', ...command]);
  const shown = asRoot.map((command) => command.join(' ')).join(' && ');
  const message = `Run "${shown}"? The packages also start system-wide services, which Seckill does not use.`;
  if (process.stdin.isTTY && (await confirm({ message, initialValue: false })) === true) return asRoot;
  throw new Failure(`Installing needs root. Run this, then try again: ${shown}`);
}

async function install(installer: Installer, services: ServiceName[], env: Environment): Promise<void> {
  const packages = services.map((service) => installer.packages[service]);
  const commands = installer.commands(packages);
  const needsSudo = installer.program === 'apt-get' && process.getuid?.() !== 0;
  const where = installer.source === 'conda' ? ` into ${condaPrefix(env)}` : '';
  console.log(`Installing ${packages.join(', ')} with ${installer.program}${where}. This happens once.`);
  for (const [program = '', ...args] of needsSudo ? await withSudo(commands) : commands) {
    const { failed } = await execa(program, args, {
      env: { ...env, DEBIAN_FRONTEND: 'noninteractive' },
      stdio: 'inherit',
      reject: false,
    });
    if (failed) throw new Failure(`"${[program, ...args].join(' ')}" failed; its own output is above.`);
  }
}

/** The programs of these services, all from one source, installed first if no source has them all. */
export async function ensurePrograms(
  services: ServiceName[],
  env: Environment,
  only?: Source,
): Promise<Programs> {
  const allowed = only ? [only] : sources;
  const installed = allowed
    .map((source) => new Programs(source, env))
    .find((programs) => programs.missing(services).length === 0);
  if (installed) return installed;

  const system = new Programs('system', env);
  const usable = installers(env).filter(({ source }) => allowed.includes(source));
  const installer = usable.find(({ program }) => system.find(program));
  if (!installer) {
    throw new Failure(
      [
        `Seckill needs ${services.join(', ')}, and found no package manager to install them with. Either:`,
        `  - install one of ${usable.map(({ program }) => program).join(', ')}, and try again;`,
        '  - install MySQL 8.4 or MariaDB 10.11, Redis 7 or newer and RabbitMQ 3.10 or newer on your PATH;',
        '  - or run them with Docker, and set MYSQL_URL, REDIS_URL and AMQP_URL.',
      ].join('\n'),
    );
  }
  const programs = new Programs(installer.source, env);
  await install(installer, programs.missing(services), env);
  return programs;
}
