import type { Browser } from 'playwright-core';
import type { Drop } from '../../core/drop.ts';
import { readDrops } from '../../db/drops.ts';
import { apiClient } from '../../scripts/load/api-client.ts';
import { launchChromium } from '../chromium.ts';
import { openEnvelopes, openSales } from '../drops.ts';
import { pastId, writePast } from './past.ts';
import type { Trial } from './trial.ts';

const PAST = pastId(7);

const buyersLists = [
  'sales',
  ...['open', 'upcoming', 'paused', 'sold_out', 'ended'].map((state) => `sales?state=${state}`),
  'sales?groupId=none',
  `sales/${PAST}/result`,
  'orders',
  'envelopes',
  `envelopes/${PAST}/shares`,
];

const operatorsLists = [
  'sales',
  'sales?state=paused',
  `sales?words=${PAST}77`,
  `sales/${PAST}/orders`,
  'orders',
  'orders?userId=buyer-7',
  ...['paid', 'expired', 'unpaid', 'cancelled'].map((status) => `orders?status=${status}`),
  'envelopes',
  'envelopes?campaignId=none',
  'statement',
  'statement?type=refund_due',
  'events',
  'events?status=failed',
  `changes?subject=sale:${PAST}`,
];

/** Each page, with what it shows last. */
const pages = {
  '/': '.sale-card',
  [`/sales/${PAST}`]: 'h1',
  '/orders': 'main li',
  '/envelopes': 'main li',
  '/admin/sales': 'tbody tr',
  [`/admin/sales?words=${PAST}`]: 'tbody tr',
  [`/admin/sales/${PAST}`]: 'h1',
  '/admin/orders': 'tbody tr',
  '/admin/envelopes': 'tbody tr',
  '/admin/statement': 'tbody tr',
  '/admin/webhooks': 'main .table',
  '/admin/history': 'tbody tr',
};

/** Signed in, and with nothing in the browser's cache. */
async function timePage(
  trial: Trial,
  browser: Browser,
  token: string,
  path: string,
  content: string,
): Promise<void> {
  const { url, rig } = trial.side;
  const page = await browser.newPage();
  await page.addInitScript(
    `localStorage['seckill.token'] = '${token}';
    sessionStorage['seckill.operator'] = '${rig.secrets.SECKILL_ADMIN_TOKEN}';`,
  );
  await trial.time(`page ${path}`, 1, async () => {
    await page.goto(url + path, { waitUntil: 'commit' });
    await page.waitForSelector(content);
  });
  await page.close();
}

export async function history(trial: Trial): Promise<void> {
  const { side, db } = trial;
  const [sales, envelopes] = [await openSales(side, { stock: 25 }, 200), await openEnvelopes(side, 5)];
  const [envelope, sale] = await readDrops(db, [`${envelopes.prefix}0`, `${sales.prefix}0`]);
  await writePast(db, sale as Drop, trial.many(20_000), 300);
  await writePast(db, envelope as Drop, trial.many(100_000), 150);
  // The warm-up's orders would otherwise head every list.
  await db('claims').where('status', 'confirmed').delete();

  const token = side.rig.tokens.of('buyer-30');
  const buyer = apiClient(side.url, token);
  for (const list of buyersLists) await trial.time(`/api/${list}`, 1, () => buyer('GET', `/api/${list}`));
  for (const list of operatorsLists) {
    await trial.time(`/api/admin/${list}`, 1, () => side.admin('GET', `/api/admin/${list}`));
  }

  const browser = await launchChromium();
  try {
    for (const [path, content] of Object.entries(pages)) await timePage(trial, browser, token, path, content);
  } finally {
    await browser.close();
  }
}
