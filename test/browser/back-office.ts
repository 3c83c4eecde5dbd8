// An operator's ways around the console, for its tests.
import { readFile } from 'node:fs/promises';
import { DESKTOP } from './chromium.ts';

export async function openConsole(
  chromium,
  stack,
  path,
  { key = stack.env.SECKILL_ADMIN_TOKEN, ...device } = {},
) {
  const page = await chromium.newPage({ ...DESKTOP, timezoneId: 'Europe/Berlin', ...device });
  await page.goto(`${stack.url}/admin${path}`);
  await page.locator('[type=password]').fill(key);
  await page.keyboard.press('Enter');
  return page;
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const link = (within, name) => within.getByRole('link', { name, exact: true });
export const field = (within, label) => within.getByLabel(new RegExp(`^${label}\\s*(optional|选填)?$`));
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
  await fill(page.getByRole('dialog'), texts);
  await button(page.getByRole('dialog'), name).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

export async function download(page) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, 'Export CSV').click()]);
  return readFile(await file.path(), 'utf8');
}
