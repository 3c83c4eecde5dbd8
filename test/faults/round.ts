import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../support/eventually.ts';
import { Crowd } from './crowd.ts';
import { openObserver } from './observer.ts';
import { randomFor } from './random.ts';

const BEFORE_MS = 400;
const RUSH_MS = 300;
/** Well past the promise, so that a late round tells how late it was. */
const GIVE_UP_MS = 30_000;
/** For whatever else hangs, such as a call that is refused for ever. */
const ROUND_MS = 240_000;

/** Waits until `find` finds nothing, and gives what it found last. */
async function outlast(find) {
  const deadline = Date.now() + GIVE_UP_MS;
  for (let last; ; await sleep(100)) {
    const found = await find().catch((error) => error.message);
    if (!found) return last;
    if (Date.now() > deadline) throw new Error(`Still not settled after ${GIVE_UP_MS} ms: ${found}`);
    last = found;
  }
}

async function strike(crowd, fault, random) {
  const holdMs = random.between(...(fault.holdMs ?? [1500, 3000]));
  await crowd.open(random.between(2000, 2000 + holdMs) / 1000);
  crowd.arrive('before', BEFORE_MS);
  await sleep(BEFORE_MS);
  await eventually(() => crowd.calls.some(({ answer }) => answer?.order));

  let struckAt;
  const stoppedServers = [];
  await fault.run({
    random,
    drops: crowd.drops,
    stoppedServers,
    async rush() {
      crowd.arrive('rush', RUSH_MS);
      await sleep(random.between(RUSH_MS / 6, RUSH_MS));
      crowd.arrive('during', holdMs);
      struckAt = Date.now();
    },
    hold: () => sleep(Math.max(struckAt + holdMs - Date.now(), 0)),
  });
  return { mayLoseTickets: fault.mayLoseTickets, stoppedServers, struckAt, healedAt: Date.now() };
}

async function gather(site, crowd, observer, fault) {
  const last = await outlast(observer.unsettled);
  const settling = { afterMs: Date.now() - fault.healedAt, last };
  await outlast(observer.unfinished);
  await crowd.leave();
  await outlast(observer.unsettled);
  await crowd.askAgain();

  const { drops, calls } = crowd;
  const named = (wanted) => drops.find(({ name }) => name === wanted);
  const audits = [];
  for (const { publicId } of drops) audits.push(await crowd.read(`/api/admin/audit?id=${publicId}`));
  const raffle = await eventually(async () => {
    const published = await crowd.read(`${named('raffle').path}/draw`);
    return published.seed !== undefined && published;
  });
  const ledger = await observer.read();
  const evidence = { drops, calls: [...calls], events: [...site.receiver.events], ledger, audits, raffle };

  const free = ledger.drops.find(({ id }) => id === named('sale').id).remaining;
  return { ...evidence, fault, settling, latecomers: { free, sold: await crowd.buyUp(free) } };
}

/**
 * Runs a seeded crowd through fresh drops while a fault strikes, and gives the evidence for `problemsIn`.
 *
 * `site` is `{ env, serverUrls, receiver }`, however it was started. Its `ailments()`, if it has that,
 * lists what must also be over before it counts as settled.
 *
 * `fault.run({ rush, hold, random, drops, stoppedServers })` awaits `rush()`, breaks something in the thick of
 * it, asserts that it broke, awaits `hold()`, and resolves once the part is back. It adds the index of any
 * server that it kills or freezes to `stoppedServers`. A fault may set `holdMs: [least, most]` and `mayLoseTickets`.
 */
export async function runRound(site, seed, fault, { challenge = false } = {}) {
  const crowd = new Crowd(site, seed);
  const timer = setTimeout(() => crowd.stop(), ROUND_MS);
  let observer;
  try {
    if (challenge) await crowd.addChallenge();
    const struck = await strike(crowd, fault, randomFor(`${seed} fault`));
    crowd.tryEveryServer();
    observer = await openObserver(site, crowd);
    return await gather(site, crowd, observer, struck);
  } finally {
    clearTimeout(timer);
    crowd.stop();
    observer?.close();
  }
}
