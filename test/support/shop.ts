import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { Webhook } from 'standardwebhooks';
import { startShop } from '../../examples/shop/shop.ts';
import { freePort } from '../../scripts/services/ports.ts';
import { clientOf } from './client.ts';
import { startStack } from './stack.ts';

/**
 * A stack whose sign-in, checkout and events are those of the example shop, with users' envelopes on.
 * With `widgetHost`, the pages of that origin and of the shop may hold the widget.
 */
export async function startStackWithShop({
  env = {},
  signOutAtShop = false,
  widgetHost = '',
  ...options
} = {}) {
  const port = await freePort();
  const stack = await startStack({
    ...options,
    env: {
      SECKILL_LOGIN_URL: `http://127.0.0.1:${port}/login`,
      ...(signOutAtShop && { SECKILL_LOGOUT_URL: `http://127.0.0.1:${port}/logout` }),
      ...(widgetHost && { SECKILL_CORS_ORIGINS: `http://127.0.0.1:${port},${widgetHost}` }),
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
    sites: [stack.url, widgetHost].filter(Boolean),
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

const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

/** Gives the enclosing `describe` such a stack, and the calls that a browser would make to its shop. */
export function useShop() {
  const stack = {};
  const shop = {};
  let running;
  before(async () => {
    running = await startStackWithShop();
    Object.defineProperties(stack, Object.getOwnPropertyDescriptors(running.stack));
    // A patient client keeps no connection that a restart would break.
    Object.assign(shop, clientOf(running.shop.url, undefined, { patient: true }));
  });
  after(() => running?.stop());

  const submit = (url, fields, headers) =>
    shop.post(url, String(new URLSearchParams(fields)), { ...FORM, ...headers });
  const submitName = (name, returnTo, headers?) =>
    submit(`/login?return_to=${encodeURIComponent(returnTo)}`, { name }, headers);

  /** Signs in, and gives the visitor's calls to the shop and to Seckill. */
  async function visit(name) {
    const { headers } = await submitName(name, '/');
    const cookie = headers['set-cookie'].split(';')[0];
    const open = (url, more?) => shop.get(url, { cookie, ...more });
    const send = (url, fields = {}) => submit(url, fields, { cookie });
    return {
      seckill: stack.buyer(name),
      open,
      send,
      account: async () => (await open('/')).body,
      /** Opens a checkout, and gives a function that presses its button. */
      async checkout(url) {
        expect((await open(url)).body).to.include('<button>Pay');
        return async (fields?) => {
          const answer = await send(url, fields);
          return answer.status === 303 ? open(answer.headers.location) : answer;
        };
      },
    };
  }

  return {
    stack,
    shop,
    submitName,
    visit,
    restartShop: (changes?) => running.restartShop(changes),
    orderOf: async ({ seckill }, fields?) =>
      (await seckill.buy((await stack.createSale(fields)).id)).body.order,
    stored: async ({ id }) => (await stack.admin.get(`/api/admin/orders/${id}`)).body,
    /** The amounts on a visitor's account, newest first. */
    amountsOf: async (visitor) => (await visitor.account()).match(/−?[\d.]+(?= CNY<\/td>)/g) ?? [],
    signed: (id, event, now = new Date()) => ({
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(stack.env.SECKILL_WEBHOOK_SECRET).sign(id, now, event),
    }),
  };
}
