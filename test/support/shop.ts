import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startShop } from '../../examples/shop/shop.ts';
import { freePort } from '../../scripts/services/ports.ts';
import { startStack } from './stack.ts';

/** A stack whose sign-in, checkout and events are those of the example shop, with users' envelopes on. */
export async function startStackWithShop({ env = {}, ...options } = {}) {
  const port = await freePort();
  const stack = await startStack({
    ...options,
    env: {
      SECKILL_LOGIN_URL: `http://127.0.0.1:${port}/login`,
      SECKILL_CHECKOUT_URL: `http://127.0.0.1:${port}/checkout`,
      SECKILL_WEBHOOK_URL: `http://127.0.0.1:${port}/webhooks`,
      SECKILL_USER_ENVELOPE_MAX_MINOR: '20000',
      ...env,
    },
  });
  const folder = mkdtempSync(join(tmpdir(), 'seckill-shop-'));
  const settings = {
    port,
    seckillUrl: stack.url,
    apiKey: stack.env.SECKILL_ADMIN_TOKEN,
    jwtSecret: stack.env.SECKILL_JWT_SECRET,
    webhookSecret: stack.env.SECKILL_WEBHOOK_SECRET,
    accountsFile: join(folder, 'accounts.jsonl'),
  };
  let shop = await startShop(settings);
  /** On the same port and with the same books. */
  async function restartShop(changes = {}) {
    await shop.stop();
    shop = await startShop({ ...settings, ...changes });
  }
  async function stop() {
    await stack.stop();
    await shop.stop();
    rmSync(folder, { recursive: true });
  }
  return { stack, shop: { url: shop.url }, restartShop, stop };
}
