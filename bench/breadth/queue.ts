import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Result } from '../../core/api/claims.ts';
import type { Draw } from '../../core/api/sales.ts';
import { apiClient } from '../../scripts/load/api-client.ts';
import { Crowd } from '../../scripts/load/crowd.ts';
import { request } from '../../scripts/load/journey.ts';
import { latencyOf } from '../../scripts/load/latency.ts';
import { startNginx } from '../nginx.ts';
import { type Drops, editSale, inSeconds, openSales } from '../drops.ts';
import { unitsSold, until } from '../ledger.ts';
import { withPassersBy } from './passers-by.ts';
import { LONG_WINDOW } from './paying.ts';
import { BUYERS, sell } from './selling.ts';
import type { Trial } from './trial.ts';

const [ENTRANTS, STOCK] = [1_000_000, 100_000];
/** Of so many entrants, the last in line is within a few thousandths of its end. */
const SAMPLE = 500;
const MOST_MB = 600;

/** Longer than the client is ever busy signing tokens. */
const LEAD_SECONDS = 15;

/** A start cannot be brought forward, so it is put off for as long as `work` takes. Gives where it came to stand. */
async function putOffDuring({ side }: Trial, drops: Drops, work: Promise<void>): Promise<string> {
  const isOver = work.then(() => true);
  for (;;) {
    const startsAt = inSeconds(LEAD_SECONDS);
    await editSale(side, drops, { startsAt });
    if (await Promise.race([isOver, sleep(2000, false)])) return startsAt;
  }
}

/** Asks for each until one is still `entered`, and takes those who are not off the list. */
async function haveNumbers({ side }: Trial, { paths }: Drops, tokens: string[]): Promise<boolean> {
  for (; tokens.length > 0; tokens.pop()) {
    const { status } = await apiClient(side.url, tokens.at(-1) as string)<Result>(
      'GET',
      `${paths[0]}/result`,
    );
    // A buyer may ask only ten times a second.
    if (status === 'entered') return sleep(100, false);
    assert(status === 'ordered' || status === 'waiting', `An entrant reads ${status}`);
  }
  return true;
}

/** Each step is timed from the start. `sample` has the tokens of some entrants. */
async function shuffle(trial: Trial, drops: Drops, startsAt: string, sample: string[]): Promise<void> {
  const { side, db } = trial;
  const [entrants, stock] = [trial.many(ENTRANTS), trial.many(STOCK)];
  const reach = (
    name: string,
    count: number,
    seconds: number | undefined,
    holds: () => Promise<boolean>,
  ): Promise<void> =>
    trial.time(name, count, () => until(name, holds), {
      seconds,
      megabytes: MOST_MB,
      since: Date.parse(startsAt),
    });

  await reach('the first orders', 1, 5, async () => (await unitsSold(db, drops)) > 0);
  await reach('all orders', stock, 15, async () => (await unitsSold(db, drops)) === stock);
  await reach('a number for everyone', entrants, 60, () => haveNumbers(trial, drops, sample));
  const isDrawn = async (): Promise<boolean> =>
    'seed' in (await side.admin<Draw>('GET', `${drops.paths[0]}/draw?entries=false`));
  await reach('every place in the ledger', entrants, undefined, isDrawn);
}

/** What the waiting pages ask, as fast as the client can, and how much of it gets past the shipped nginx file. */
async function poll(trial: Trial, { paths }: Drops): Promise<void> {
  const { side } = trial;
  // Its workers do not run as root, and may not be able to reach the rig's folder.
  const folder = mkdtempSync(join(tmpdir(), 'seckill-nginx-'));
  const nginx = await startNginx(folder, [side.server.port, side.server.port]);
  const plan = { size: trial.many(300_000), seconds: 60, connections: 200 };
  const call = { method: 'GET', path: paths[0] as string };
  async function answered(): Promise<number> {
    const headers = { authorization: `Bearer ${side.rig.secrets.SECKILL_ADMIN_TOKEN}` };
    const metrics = await (await fetch(`${side.url}/metrics`, { headers })).text();
    const counts = metrics.matchAll(/^seckill_answer_seconds_count\{.*\} (\d+)/gm);
    return [...counts].reduce((sum, [, count]) => sum + Number(count), 0);
  }
  try {
    const before = await answered();
    const { visits, seconds, outcomes } = await new Crowd(nginx.url, plan).run((visit) =>
      request(visit, call),
    );
    assert.deepEqual(outcomes, { ok: visits.length });
    const timing = { seconds, latency: latencyOf(visits), usage: {} };
    await trial.record('follow the line through nginx', async () => ({ ...timing, count: visits.length }));
    await sleep(2000);
    const count = (await answered()) - before;
    await trial.record('of those calls, seen by the server', async () => ({
      ...timing,
      count,
      latency: null,
    }));
  } finally {
    await nginx.stop();
    rmSync(folder, { recursive: true });
  }
}

export async function queue(trial: Trial): Promise<void> {
  const { side } = trial;
  const [entrants, stock, buyers] = [trial.many(ENTRANTS), trial.many(STOCK), trial.many(BUYERS)];
  const sellPlainly = async (): Promise<void> =>
    sell(trial, 'buy in a plain sale', await openSales(side, { stock: buyers }), buyers);
  await sellPlainly();
  const { tokens } = side.rig;
  const sample = Array.from({ length: SAMPLE }, (_, index) =>
    tokens.of(`buyer-${tokens.signed + 1 + index}`),
  );
  const drops = await openSales(side, {
    stock,
    mode: 'queue',
    startsAt: inSeconds(LEAD_SECONDS),
    ...LONG_WINDOW,
  });
  const startsAt = await putOffDuring(trial, drops, trial.buyInParts('enter', drops, entrants, 'entered'));
  await sleep(Date.parse(startsAt) - Date.now());

  await withPassersBy(trial, () => shuffle(trial, drops, startsAt, sample));
  await sellPlainly();
  assert.equal(await trial.claimsWith('unpaid', drops), stock);
  await poll(trial, drops);
  await trial.time(
    'fetch the ranking',
    entrants,
    async () => {
      assert.equal((await side.admin<Draw>('GET', `${drops.paths[0]}/draw`)).entries?.length, entrants);
    },
    { megabytes: MOST_MB },
  );
}
