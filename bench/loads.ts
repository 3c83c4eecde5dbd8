import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Crowd } from '../scripts/load/crowd.ts';
import { request } from '../scripts/load/journey.ts';
import { latencyOf } from '../scripts/load/latency.ts';
import type { Visit } from '../scripts/load/visit.ts';
import { type Drops, MEAN_SHARE_MINOR, openEnvelopes, openSales } from './drops.ts';
import { verify, watchLedger } from './ledger.ts';
import { buyersOf, type Manner, type Plan, type Round, timeClaims, timeCrowd } from './round.ts';
import type { Side } from './side.ts';
import { meterUsage } from './usage.ts';

export const WINNERS_P99 = "winners' p99, ms";
export const OVERTAKEN = 'buyers answered after one who came 100 ms later';
export const MEMORY_GROWTH = "growth of the server's peak memory in the second half, %";
export const KEYS_LEFT = 'Redis keys left with no expiry, 10 s after the last share';
export const SHED = 'requests shed with 503';

const WAIT: Manner = { follow: 'wait' };

/** Everyone wins. */
export async function sell(side: Side, plan: Plan, manner = WAIT): Promise<Round> {
  const [round] = await timeClaims(side, await openSales(side, { stock: plan.size }), plan, manner);
  return round;
}

export async function stampede(side: Side, plan: Plan, stock: number): Promise<Round> {
  const [round, { visits, seconds }] = await timeClaims(side, await openSales(side, { stock }), plan, WAIT);
  const winners = visits.filter((visit) => visit.outcome === 'ordered');
  assert.equal(winners.length, stock, `${winners.length} buyers won ${stock} units`);
  const { p50Ms = 0, p99Ms = 0 } = latencyOf(winners) ?? {};
  const overtakes = overtakesMs(visits);
  const figures = {
    "winners' p50, ms": p50Ms,
    [WINNERS_P99]: p99Ms,
    [OVERTAKEN]: overtakes.filter((ms) => ms > 100).length,
    'longest overtaking, ms': overtakes.reduce((longest, ms) => Math.max(longest, ms), 0),
  };
  return { ...round, count: winners.length + (round.outcomes.sold_out ?? 0), seconds, figures };
}

/** For each buyer, how much later came the latest one who was answered first. Only first replies compare. */
function overtakesMs(visits: Visit[]): number[] {
  let latestArrival = 0;
  return visits
    .toSorted((a, b) => a.firstReplyAt - b.firstReplyAt)
    .map(({ arrivedAt }) => {
      latestArrival = Math.max(latestArrival, arrivedAt);
      return latestArrival - arrivedAt;
    });
}

export async function read(side: Side, plan: Plan): Promise<Round> {
  const { paths } = await openSales(side, { stock: 1000 });
  const call = { method: 'GET', path: paths[0] as string };
  const [round] = await timeCrowd(side, plan, (visit) => request(visit, call));
  return { ...round, count: round.outcomes.ok ?? 0 };
}

/** Timed from the first commit that is seen, which leaves out the worker's start-up. */
export async function drain(side: Side, backlog: number): Promise<Round> {
  const { db, worker } = side;
  assert(db && worker);
  const drops = await openSales(side, { stock: backlog });
  const plan = { size: backlog, seconds: 300, connections: 500 };
  await worker.stop();
  const fill = await new Crowd(side.url, plan).run(buyersOf(side, drops, { follow: 'leave' }));
  assert.equal(fill.admitted, backlog, `The backlog was not filled: ${JSON.stringify(fill.outcomes)}`);

  await worker.start();
  const readUsage = meterUsage(side.pids());
  const rises = await watchLedger(db, drops, (sold) => sold >= backlog);
  const usage = readUsage();
  const [first, last] = [rises[0], rises.at(-1)];
  assert(first && last);
  return {
    requests: 0,
    admitted: backlog,
    refusals: {},
    outcomes: {},
    visitors: backlog,
    stored: await verify(db, drops, fill.visits),
    count: last.sold - first.sold,
    seconds: (last.at - first.at) / 1000,
    latency: null,
    usage,
    figures: {},
  };
}

/** Buyers leave when they are refused, so that the load on offer is the planned one. */
export async function overload(side: Side, plan: Plan): Promise<Round> {
  const round = await sell(side, { ...plan, patienceSeconds: 0 });
  const growth = Number(round.usage.server?.peakMb) / Number(round.halfway?.server?.peakMb) - 1;
  const figures = {
    'arrivals planned per second': Number(plan.perSecond),
    'arrivals that the client managed per second': round.visitors / plan.seconds,
    [SHED]: round.refusals.unavailable ?? 0,
    [MEMORY_GROWTH]: 100 * growth,
  };
  return { ...round, figures };
}

async function timeOpening(side: Side, shares: number, count: number): Promise<[Drops, number]> {
  const startedAt = performance.now();
  return [await openEnvelopes(side, shares, count), performance.now() - startedAt];
}

async function empty(side: Side, drops: Drops, shares: number, connections: number): Promise<Round> {
  const size = drops.ids.length * shares;
  const [round] = await timeClaims(side, drops, { size, seconds: 300, connections }, WAIT);
  const claims = side.db?.('claims').where('drop_id', 'like', `${drops.prefix}%`);
  const handedOut = await claims?.sum({ minor: 'amount_minor' }).first();
  assert.equal(
    Number(handedOut?.minor),
    size * MEAN_SHARE_MINOR,
    'The shares do not add up to what was sent',
  );
  return round;
}

export async function hotEnvelope(side: Side, shares: number, connections: number): Promise<Round> {
  const [, smallMs] = await timeOpening(side, 10, 1);
  const [drops, largeMs] = await timeOpening(side, shares, 1);
  const figures = { 'creating it, ms': largeMs, 'creating one of 10 shares, ms': smallMs };
  return { ...(await empty(side, drops, shares, connections)), figures };
}

export async function smallEnvelopes(side: Side, count: number, connections: number): Promise<Round> {
  async function lastingKeys(): Promise<number> {
    const [, keys = 0, expiring = 0] =
      /keys=(\d+),expires=(\d+)/.exec(await side.rig.redis.info('keyspace')) ?? [];
    return Number(keys) - Number(expiring);
  }
  const before = await lastingKeys();
  const [drops, openingMs] = await timeOpening(side, 10, count);
  const round = await empty(side, drops, 10, connections);
  for (let look = 0; look < 100 && (await lastingKeys()) > before; look++) await sleep(100);
  const figures = {
    'envelopes created per second': (1000 * count) / openingMs,
    [KEYS_LEFT]: Math.max(0, (await lastingKeys()) - before),
  };
  return { ...round, figures };
}
