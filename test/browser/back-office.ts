// An operator's ways around the console, for its tests.
import { readFile } from 'node:fs/promises';
import { expect } from 'chai';
import { createKey } from '../../engine/operators/keys.ts';
import { bundle } from '../../web/bundle.ts';
import { useStack, withEngineOf } from '../support/suite.ts';
import { DESKTOP, useChromium } from './chromium.ts';

let bundled;

/** Gives the enclosing `describe` a stack, a browser, and what happens behind an operator's back. */
export function useBackOffice(options = {}) {
  before(() => (bundled ??= bundle('console')));
  const chromium = useChromium();
  const stack = useStack(options);
  return {
    stack,
    chromium,
    open: async (path, { key = stack.env.SECKILL_ADMIN_TOKEN, ...device } = {}) => {
      const page = await chromium.newPage({ ...DESKTOP, timezoneId: 'Europe/Berlin', ...device });
      await page.goto(`${stack.url}/admin${path}`);
      await page.locator('[type=password]').fill(key);
      await page.keyboard.press('Enter');
      return page;
    },
    keyOf: (role) => withEngineOf(stack, (engine) => createKey(engine, 'test', `${role}-1`, role)),
    stored: async (path) => (await stack.admin.get(`/api/admin/${path}`)).body,
    buy: async (buyer, saleId, server = 0) => (await stack.buyer(buyer, { server }).buy(saleId)).body,
    pay: async ({ id, amountMinor }, more = {}) => {
      const payment = { reference: `pay-${id}`, amountMinor, ...more };
      expect((await stack.admin.post(`/api/admin/orders/${id}/pay`, payment)).status).to.equal(200);
    },
    colleagueSets: async (path, patch) => {
      expect((await stack.admin.call('PATCH', `/api/admin/${path}`, patch)).status).to.equal(200);
    },
  };
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const link = (within, name) => within.getByRole('link', { name, exact: true });
export const field = (within, label) => within.getByLabel(new RegExp(`^${label}\\s*(optional|选填)?$`));
export const valueOf = (page, label) => field(page, label).inputValue();
export const dialog = (page) => page.getByRole('dialog');
export const row = (page, text) => page.getByRole('row').filter({ hasText: text });
export const figure = (within, label, value) =>
  within
    .locator('dl > div', { hasText: new RegExp(`^${label}${value}$`) })
    .first()
    .waitFor();

export async function fill(within, texts) {
  for (const [label, text] of Object.entries(texts)) await field(within, label).fill(text);
}

/** Fills in the open dialog, confirms it, and waits until it has closed. */
export async function answer(page, name, texts = {}) {
  await fill(dialog(page), texts);
  await button(dialog(page), name).click();
  await dialog(page).waitFor({ state: 'detached' });
}

/** Submits a sale's or a campaign's form, and waits for its page. */
export async function save(page, name = 'Save') {
  await button(page, name).click();
  await link(page, 'Edit').waitFor();
}

export async function download(page) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, 'Export CSV').click()]);
  return readFile(await file.path(), 'utf8');
}
