import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../chromium.ts';
import { inSeconds, openSales } from '../drops.ts';
import type { Trial } from './trial.ts';

const [SLOTS, SALES_PER_SLOT] = [21, 30];
const VISITS = 5;

/** The round trip in ms, the line in kbit/s, and how many times slower the processor is. */
const PHONES = { '4G': [60, 9000, 4], 'slow 4G': [150, 1600, 4] } as const;

/** From the first request until the slot's products are in the page, with nothing in the browser's cache. */
async function visit(trial: Trial, browser: Browser, phone: keyof typeof PHONES): Promise<void> {
  const [latency, kbits, rate] = PHONES[phone];
  const page = await browser.newPage({ viewport: { width: 390, height: 844 }, isMobile: true });
  const tools = await page.context().newCDPSession(page);
  const throughput = kbits * 125;
  await tools.send('Network.enable');
  await tools.send('Network.emulateNetworkConditions', {
    offline: false,
    latency,
    downloadThroughput: throughput,
    uploadThroughput: throughput,
  });
  await tools.send('Emulation.setCPUThrottlingRate', { rate });
  // The page keeps the time itself, since asking it would be slowed too.
  await page.addInitScript(`window.shown = new Promise((resolve) =>
    new MutationObserver(() => document.querySelector('.sale-card') && resolve(performance.now()))
      .observe(document, { subtree: true, childList: true }))`);
  await trial.record(
    `the front page on a phone, ${phone}`,
    async () => {
      await page.goto(trial.side.url);
      return { count: 1, seconds: (await page.evaluate<number>('shown')) / 1000, latency: null, usage: {} };
    },
    { seconds: 1 },
  );
  await page.close();
}

async function loadMembers(trial: Trial, browser: Browser): Promise<void> {
  const { url, rig, admin } = trial.side;
  const members = trial.many(1_000_000);
  const file = join(rig.folder, 'members.csv');
  writeFileSync(file, Array.from({ length: members }, () => `${randomUUID()}\n`).join(''));
  await admin('PUT', '/api/admin/audiences/from-console', { title: 'From the console' });
  const page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  await page.addInitScript(`sessionStorage['seckill.operator'] = '${rig.secrets.SECKILL_ADMIN_TOKEN}'`);
  await page.goto(`${url}/admin/audiences/from-console`);
  async function load(): Promise<void> {
    await page.setInputFiles('input[type=file]', file);
    await page.click('.notice.info button.primary');
    await page.waitForSelector('.notice.good');
  }
  await trial.time('load members in the console', members, load, { seconds: 60 });
}

export async function inBrowser(trial: Trial): Promise<void> {
  for (let slot = 0; slot < SLOTS; slot++) {
    const from = slot * 8 * 3600 - 30;
    const times = { startsAt: inSeconds(from), endsAt: inSeconds(from + 3 * 3600) };
    await openSales(trial.side, { stock: 100, imageUrl: '/samples/teapot.svg', ...times }, SALES_PER_SLOT);
  }
  const browser = await launchChromium();
  try {
    for (const phone of Object.keys(PHONES) as (keyof typeof PHONES)[])
      for (let count = 0; count < VISITS; count++) await visit(trial, browser, phone);
    await loadMembers(trial, browser);
  } finally {
    await browser.close();
  }
}
