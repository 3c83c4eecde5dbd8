import type { Environment } from '../../core/settings.ts';
import { sell } from '../loads.ts';
import { mysqlUrl, type Rig } from '../rig.ts';
import { startSide } from '../side.ts';
import { audience } from './audience.ts';
import { inBrowser } from './browser.ts';
import { catalogue, commands } from './commands.ts';
import { fairness } from './fairness.ts';
import { history } from './history.ts';
import { million, removal } from './large-sale.ts';
import { raffle, waitlist } from './lines.ts';
import { expiry, payments } from './paying.ts';
import { queue } from './queue.ts';
import { reminders } from './reminders.ts';
import { jwks, manySales, plain, webhooks } from './selling.ts';
import { type Shop, startShop } from './shop.ts';
import { streams } from './streams.ts';
import { type Step, Trial } from './trial.ts';

type Shape = {
  about: string;
  run(trial: Trial, shop: Shop): Promise<void>;
  settings?(shop: Shop, rig: Rig): Environment;
};

export const shapes = {
  plain: { about: 'one sale, with quantities of 1 and 3; the rate to hold the others against', run: plain },
  sales: { about: '1,000 sales open at once', run: manySales },
  webhooks: { about: 'an event for every order', run: webhooks, settings: (shop) => shop.withWebhooks },
  jwks: { about: 'RS256 tokens, checked by a published key', run: jwks, settings: (shop) => shop.withJwks },
  payments: { about: 'payment notices for one hot sale', run: payments },
  expiry: { about: '100,000 orders that fall due together', run: expiry },
  raffle: { about: 'a raffle with 100,000 entries', run: raffle },
  waitlist: { about: 'a waiting list of 100,000', run: waitlist },
  audience: { about: 'a sale for a million members, beside 100,000 blocks', run: audience },
  fairness: { about: 'buyers on a fast and a slow line, first come and in a queue', run: fairness },
  queue: { about: 'a queue of a million for 100,000 units; takes minutes, and needs nginx', run: queue },
  reminders: {
    about: '100,000 reminders for one start',
    run: reminders,
    settings: (shop) => ({ ...shop.withWebhooks, SECKILL_WEBHOOK_EVENTS: 'sale.reminder' }),
  },
  browser: {
    about: '630 sales on a throttled phone, and a million ids in the console; needs Chromium',
    run: inBrowser,
  },
  streams: { about: '10,000 streams on one server', run: streams },
  commands: { about: 'how long commands take with little to do', run: commands },
  catalogue: { about: '10,000 sales from one file', run: catalogue },
  removal: { about: 'a rehearsal of 100,000 orders is deleted', run: removal },
  history: {
    about: 'every list and page, after 20,000 sales, 100,000 envelopes and a million claims; needs Chromium',
    run: history,
    settings: (_shop, rig) => ({ MYSQL_URL: mysqlUrl(rig, 'history') }),
  },
  million: { about: 'a sale with a million paid orders; filling it takes minutes', run: million },
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof shapes;
export type ShapeResult = { name: ShapeName; about: string; steps: Step[] };

/** On new processes, after a short sale that warms them up. */
async function runShape(rig: Rig, shop: Shop, name: ShapeName, scale: number): Promise<ShapeResult> {
  const shape: Shape = shapes[name];
  const settings = shape.settings?.(shop, rig) ?? {};
  const tokens = settings.SECKILL_JWKS_URL ? shop.tokens : rig.tokens;
  const side = await startSide({ ...rig, tokens }, 'product', name, settings);
  const trial = new Trial(side, scale);
  try {
    await sell(side, trial.planFor(trial.many(5000)));
    await shape.run(trial, shop);
    return { name, about: shape.about, steps: trial.steps };
  } finally {
    await side.stop();
  }
}

export async function* runShapes(rig: Rig, chosen: ShapeName[], scale: number): AsyncGenerator<ShapeResult> {
  const shop = await startShop();
  try {
    for (const name of chosen) yield await runShape(rig, shop, name, scale);
  } finally {
    shop.stop();
  }
}
