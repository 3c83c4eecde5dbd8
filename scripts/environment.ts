import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { Environment } from '../core/settings.ts';
import { Failure } from './failure.ts';

export const DEV_FOLDER = '.seckill';
export const DEV_SETTINGS_FILE = join(DEV_FOLDER, 'settings.json');

/** The settings that tell one deployment from another. */
const IDENTITY = ['MYSQL_URL', 'REDIS_URL', 'AMQP_URL', 'SECKILL_ADMIN_TOKEN', 'SECKILL_JWT_SECRET'];

function dotEnv(): Environment {
  if (!existsSync('.env')) return {};
  const bytes = readFileSync('.env');
  if (!isUtf8(bytes)) throw new Failure('.env is not UTF-8 text. Save it again as UTF-8.');
  // Node 20 takes an indented or stray line as part of the next name, and so loses that setting.
  const lines = bytes
    .toString()
    .split(/\r\n?|\n/)
    .map((line) => line.trim());
  const stray = lines.findIndex((line) => !/^($|#|(export )?[\w.-]+ *=)/.test(line));
  if (stray >= 0) throw new Failure(`Line ${stray + 1} of .env must be NAME=value, or a comment after #.`);
  return parseEnv(`${lines.join('\n')}\n`) as Environment;
}

/** The process's environment, and `.env` for whatever that leaves out. An empty setting counts as left out. */
export function environment(): Environment {
  const entries = [...Object.entries(dotEnv()), ...Object.entries(process.env)];
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** The settings of `seckill dev` in this folder, unless those given name another deployment. Never a mix. */
export function environmentOrDev(): Environment {
  const given = environment();
  if (!existsSync(DEV_SETTINGS_FILE)) return given;
  const dev = JSON.parse(readFileSync(DEV_SETTINGS_FILE, 'utf8')) as Environment;
  return IDENTITY.some((name) => given[name] && given[name] !== dev[name]) ? given : { ...given, ...dev };
}
