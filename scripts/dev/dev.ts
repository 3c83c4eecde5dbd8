import { serverSettings } from '../../core/settings.ts';
import { startShop } from '../../examples/shop/shop.ts';
import { urlOf } from '../address.ts';
import { DEV_FOLDER, environment } from '../environment.ts';
import { portTaken } from '../failure.ts';
import { migrateOrFail } from '../migrate.ts';
import { freePort, isFree, LOOPBACK } from '../services/ports.ts';
import { startServices } from '../services/services.ts';
import { stopSignal } from '../stop-signal.ts';
import { startChild } from './child.ts';
import { addSamples, isRealDeployment } from './samples.ts';
import { chooseShopPort, devSettings, keepShopPort, keptSecrets, publishSettings } from './settings.ts';

type Part = { stop(): Promise<void> };

/** Lets the other settings be checked before the slow start of the services. */
const STAND_IN_URLS = { MYSQL_URL: 'mysql://x/x', REDIS_URL: 'redis://x', AMQP_URL: 'amqp://x' };

const welcome = (url: string, shopUrl: string, adminToken: string): string => `
Seckill is ready.

  Sales         ${url}
  Envelope      ${url}/envelopes/sample
  Campaign      ${url}/campaigns/sample
  Example shop  ${shopUrl}
  API docs      ${url}/docs
  Console       ${url}/admin
  Admin token   ${adminToken}

Data and logs are in ${DEV_FOLDER}/. Ctrl-C stops everything.`;

/** Adds each part that it starts to `parts`, so that the caller can stop them however far it got. */
async function run(parts: Part[]): Promise<void> {
  const given = environment();
  const secrets = keptSecrets();
  const shopPort = await chooseShopPort();
  const ownEnv = devSettings(given, secrets, urlOf(LOOPBACK, shopPort));
  const settings = serverSettings({ ...STAND_IN_URLS, ...ownEnv });
  const port = settings.PORT || (await freePort());
  if (!(await isFree(port, settings.HOST))) throw portTaken(port);

  console.log('Starting the services...');
  const services = await startServices({ folder: DEV_FOLDER, given });
  parts.push(services);
  const env = { ...ownEnv, ...services.urls, HOST: settings.HOST, PORT: String(port) };
  await migrateOrFail(env.MYSQL_URL);
  publishSettings(env);
  keepShopPort(shopPort);

  const url = urlOf(settings.HOST, port);
  const shop = await startShop({
    port: shopPort,
    seckillUrl: url,
    sites: [new URL(url).origin, new URL(url.replace(`//${LOOPBACK}:`, '//localhost:')).origin],
    apiKey: settings.SECKILL_ADMIN_TOKEN,
    jwtSecret: settings.SECKILL_JWT_SECRET ?? secrets.SECKILL_JWT_SECRET,
    jwtIssuer: settings.SECKILL_JWT_ISSUER,
    jwtAudience: settings.SECKILL_JWT_AUDIENCE,
    webhookSecret: settings.SECKILL_WEBHOOK_SECRET ?? secrets.SECKILL_WEBHOOK_SECRET,
    accountsFile: `${DEV_FOLDER}/shop-accounts.jsonl`,
  });
  const children = [startChild('worker', env), startChild('server', env)];
  parts.push(shop, ...children);
  await Promise.all(children.map((child) => child.ready));
  if (given.MYSQL_URL && (await isRealDeployment(url, settings.SECKILL_ADMIN_TOKEN))) {
    console.log('The database at MYSQL_URL has sales or envelopes of its own, so it gets no samples.');
  } else {
    await addSamples(url, settings.SECKILL_ADMIN_TOKEN);
  }

  const stopped = Promise.race([stopSignal(), ...children.map((child) => child.ended)]);
  console.log(welcome(url, shop.url, settings.SECKILL_ADMIN_TOKEN));
  await stopped;
  console.log('Stopping...');
}

export async function dev(): Promise<void> {
  const parts: Part[] = [];
  try {
    await run(parts);
  } finally {
    for (const part of parts.reverse()) await part.stop();
  }
}
