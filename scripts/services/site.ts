import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../core/settings.ts';
import { Failure } from '../failure.ts';
import { newSecret } from '../secrets.ts';
import type { Daemon } from './daemon.ts';
import { ensurePrograms } from './install.ts';
import { chosenSource, type Programs, type ServiceName, type Source } from './programs.ts';

/** What a private service is set up from: a folder of its own, its password and the programs to run. */
export type Site = { folder: string; password: string; programs: Programs };
export type Service = { url: string; daemon: Daemon };

/** Kept with the data, which only the same programs can read and only the same passwords open. */
type Kept = { source: Source; passwords: Record<ServiceName, string> };

export async function openSites(
  folder: string,
  services: ServiceName[],
  env: Environment,
): Promise<Map<ServiceName, Site>> {
  if (services.length === 0) return new Map();
  const file = join(folder, 'services.json');
  const kept = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Kept) : undefined;
  const chosen = chosenSource(env);
  if (kept && chosen && chosen !== kept.source) {
    throw new Failure(
      `${folder} holds data of the ${kept.source} services. Delete it to use the ${chosen} ones.`,
    );
  }
  const programs = await ensurePrograms(services, env, kept?.source ?? chosen);
  const passwords = kept?.passwords ?? {
    mysql: newSecret(),
    redis: newSecret(),
    rabbitmq: newSecret(),
  };
  if (!kept) writeFileSync(file, JSON.stringify({ source: programs.source, passwords }), { mode: 0o600 });

  return new Map(
    services.map((service) => {
      mkdirSync(join(folder, service), { recursive: true, mode: 0o700 });
      return [service, { folder: join(folder, service), password: passwords[service], programs }];
    }),
  );
}
