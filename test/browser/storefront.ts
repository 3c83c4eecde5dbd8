import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { bundle } from '../../web/bundle.ts';
import { eventually } from '../support/eventually.ts';
import { startStackWithShop } from '../support/shop.ts';
import { PHONE, useChromium } from './chromium.ts';

/** A button that can be pressed. Playwright waits for that before a click, as a buyer would. */
export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const link = (page: Page, name: string | RegExp) => page.getByRole('link', { name, exact: true });

/** The answers that the page gets from now on, each as "POST /api/sales/a/path 200". */
export function recordCalls(page: Page) {
  const calls: string[] = [];
  page.on('response', (response) => {
    calls.push(`${response.request().method()} ${new URL(response.url()).pathname} ${response.status()}`);
  });
  return (pattern: RegExp) => calls.filter((call) => pattern.test(call));
}

/** Waits until the text is visible, for a third of the 30 s after which a page with a stream asks by itself. */
export const seeSoon = (page: Page, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor({ timeout: 12_000 });

/** Comes back with a token from a sign-in that this browser started. */
export async function arrive(page: Page, url: string, token: string) {
  const nonce = randomUUID();
  await page.addInitScript((own) => {
    if (location.search.includes(own)) localStorage.setItem('seckill.signin', own);
  }, nonce);
  await page.goto(`${url}${url.includes('?') ? '&' : '?'}signin=${nonce}#token=${token}`);
}

/** Gives the enclosing `describe` the built pages on a real stack, the example shop and a browser. */
export function useStorefront() {
  const chromium = useChromium();
  let running;
  before(async () => {
    await bundle('buyer');
    running = await startStackWithShop({ patient: true });
  });
  after(() => running?.stop());

  const front = {
    ...chromium,
    get stack() {
      return running.stack;
    },
    get shop() {
      return running.shop;
    },
    restartShop: (changes?) => running.restartShop(changes),

    /** Opens an address as the shop's sign-in would, or signed out when there is no user. */
    async go(page: Page, address: string, userId?: string) {
      if (userId) await arrive(page, front.stack.url + address, front.stack.token(userId, { name: userId }));
      else await page.goto(front.stack.url + address);
      return page;
    },
    /** The same on a new phone. */
    async visit(address: string, userId?: string, options?: BrowserContextOptions) {
      return front.go(await chromium.newPage({ ...PHONE, ...options }), address, userId);
    },

    /** The same, once the page has its stream and has made its first read. */
    async settle(page: Page, address: string, userId: string, read = /\/standing /) {
      const calls = recordCalls(page);
      await front.go(page, address, userId);
      await eventually(() => calls(/stream 200/).length > 0 && calls(read).length > 0, { withinMs: 20_000 });
      return page;
    },
    async operate(method: string, path: string, body?) {
      const answer = await front.stack.admin.call(method, `/api/admin/${path}`, body);
      expect(answer.status, JSON.stringify(answer.body)).to.be.below(300);
      return answer.body;
    },

    /** Moves a sale's times once a page is ready for them, however long that took. */
    async reschedule(sale, times) {
      const { title, priceMinor, currency, stock, startsAt, endsAt, mode, challenge } = sale;
      const fields = { title, priceMinor, currency, stock, startsAt, endsAt, mode, challenge, ...times };
      const { status, body } = await front.stack.admin.put(`/api/admin/sales/${sale.id}`, fields);
      expect(status, JSON.stringify(body)).to.equal(200);
    },
    ordersOf: async (sale) => (await front.stack.admin.get(`/api/admin/sales/${sale.id}/orders`)).body.items,
  };
  return front;
}

/** Fills in the example shop's sign-in, which then sends the browser back. */
export async function signInAtShop(page: Page, name: string) {
  await page.getByLabel('Name').fill(name);
  await button(page, 'Sign in').click();
}
