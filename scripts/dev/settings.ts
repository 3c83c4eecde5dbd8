import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../core/settings.ts';
import { DEV_FOLDER, DEV_SETTINGS_FILE } from '../environment.ts';
import { newSecrets, type Secrets } from '../secrets.ts';
import { freePort, isFree } from '../services/ports.ts';

const SHOP_PORT_FILE = join(DEV_FOLDER, 'shop-port');

/** Kept between runs, so that tokens and the console's sign-in stay good. */
export function keptSecrets(): Secrets {
  const file = join(DEV_FOLDER, 'secrets.json');
  if (!existsSync(file)) {
    mkdirSync(DEV_FOLDER, { recursive: true, mode: 0o700 });
    writeFileSync(join(DEV_FOLDER, '.gitignore'), '*\n');
    writeFileSync(file, JSON.stringify(newSecrets(), null, 2), { mode: 0o600 });
  }
  return JSON.parse(readFileSync(file, 'utf8')) as Secrets;
}

/** The port of the last run, unless it has been taken, so that bookmarks and open checkouts stay good. */
export async function chooseShopPort(): Promise<number> {
  const kept = existsSync(SHOP_PORT_FILE) ? Number(readFileSync(SHOP_PORT_FILE, 'utf8')) : 0;
  return kept && (await isFree(kept)) ? kept : freePort();
}

export const keepShopPort = (port: number): void => writeFileSync(SHOP_PORT_FILE, String(port));

/** What `seckill dev` supplies. Whatever is given wins, so a developer's own shop can take the example's place. */
export function devSettings(given: Environment, secrets: Secrets, shopUrl: string): Environment {
  return {
    ...secrets,
    SECKILL_LOGIN_URL: `${shopUrl}/login`,
    ...(!given.SECKILL_LOGIN_URL && !given.SECKILL_JWKS_URL && { SECKILL_LOGOUT_URL: `${shopUrl}/logout` }),
    SECKILL_CORS_ORIGINS: shopUrl,
    SECKILL_CHECKOUT_URL: `${shopUrl}/checkout`,
    SECKILL_WEBHOOK_URL: `${shopUrl}/webhooks`,
    SECKILL_USER_ENVELOPE_MAX_MINOR: '20000',
    SECKILL_USER_ENVELOPE_CURRENCY: 'CNY',
    // The example shop publishes no keys, so it signs nobody in where tokens are checked by keys.
    ...(given.SECKILL_JWKS_URL && { SECKILL_JWT_SECRET: undefined, SECKILL_LOGIN_URL: undefined }),
    ...given,
  };
}

/** For the other commands in this folder. The rest of the environment stays out of the file. */
export function publishSettings(env: Environment): void {
  const isSetting = (name: string): boolean => /^(SECKILL_\w+|(MYSQL|REDIS|AMQP)_URL|HOST|PORT)$/.test(name);
  const settings = Object.fromEntries(Object.entries(env).filter(([name]) => isSetting(name)));
  writeFileSync(DEV_SETTINGS_FILE, JSON.stringify(settings, null, 2), { mode: 0o600 });
}
