import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../support/eventually.ts';
import { Crowd } from './crowd.ts';
import { openObserver } from './observer.ts';
import { randomFor } from './random.ts';

const BEFORE_MS = 400;
const RUSH_MS = 300;
/** Well past the promise, so that a late round tells how late it was. */
const GIVE_UP_MS = 30_000;
/** The audit has no deadline, and takes this long to look again at a drop that was lately stuck. */
const AUDIT_SECONDS = 4;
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

async function strike(crowd, fault, turn, holdMs, random) {
  let struckAt;
  const stoppedServers = [];
  await fault.run({
    random,
    drops: crowd.drops,
    stoppedServers,
    async rush() {
      crowd.arrive(`rush${turn}`, RUSH_MS);
      await sleep(random.between(RUSH_MS / 6, RUSH_MS));
      crowd.arrive(`during${turn}`, holdMs);
      struckAt = Date.now();
    },
    hold: () => sleep(Math.max(struckAt + holdMs - Date.now(), 0)),
  });
  return { stoppedServers, struckAt, healedAt: Date.now() };
}

/** Each fault strikes as soon as the one before is healed, so while the deployment is still recovering. */
async function strikeAll(crowd, faults, random) {
  const holds = faults.map(({ holdMs = [1500, 3000] }) => random.between(...holdMs));
  await crowd.open(random.between(2000, 2000 + holds.reduce((sum, ms) => sum + ms)) / 1000);
  crowd.arrive('before', BEFORE_MS);
  await sleep(BEFORE_MS);
  await eventually(() => crowd.calls.some(({ answer }) => answer?.order));

  const strikes = [];
  for (const [turn, fault] of faults.entries()) {
    if (turn > 0 && fault.needsTraffic) await crowd.oneGetsThrough();
    strikes.push(await strike(crowd, fault, turn, holds[turn], random));
  }
  // Redis is the only one to know a ticket that the broker does not have yet.
  const mayLoseTickets = faults.some(
    (fault, turn) => fault.mayLoseTickets || (fault.losesGates && faults[turn - 1]?.holdsTicketsBack),
  );
  return { mayLoseTickets, strikes, struckAt: strikes[0].struckAt, healedAt: strikes.at(-1).healedAt };
}

async function gather(site, crowd, observer, fault) {
  const last = await outlast(observer.unsettled);
  const settling = { afterMs: Date.now() - fault.healedAt, last };
  await outlast(observer.unfinished);
  await crowd.leave();
  await outlast(observer.unsettled);
  await crowd.askAgain();

  const { drops, calls, audience } = crowd;
  const named = (wanted) => drops.find(({ name }) => name === wanted);
  const audits = [];
  for (const { publicId } of drops)
    audits.push(await crowd.read(`/api/admin/audit?id=${publicId}`, { wait: AUDIT_SECONDS }));
  const draws = {};
  for (const name of ['raffle', 'queue'])
    draws[name] = await eventually(async () => {
      const published = await crowd.read(`${named(name).path}/draw`);
      return published.seed !== undefined && published;
    });
  const ledger = await observer.read();
  const evidence = {
    drops,
    calls: [...calls],
    events: [...site.receiver.events],
    ledger,
    audits,
    draws,
    audience,
  };

  const free = ledger.drops.find(({ id }) => id === named('sale').id).remaining;
  return { ...evidence, fault, settling, latecomers: { free, sold: await crowd.buyUp(free) } };
}

/**
 * Runs a seeded crowd through fresh drops while one fault strikes or a list of them, and gives the evidence for `problemsIn`.
 *
 * `site` is `{ env, serverUrls, receiver }`, however it was started. Its `ailments()`, if it has that,
 * lists what must also be over before it counts as settled.
 *
 * `fault.run({ rush, hold, random, drops, stoppedServers })` awaits `rush()`, breaks something in the thick of
 * it, asserts that it broke, awaits `hold()`, and resolves once the part is back. It adds the index of any
 * server that it kills or freezes to `stoppedServers`. A fault may set `holdMs: [least, most]` and `mayLoseTickets`.
 * For its place in a list it says whether it `needsTraffic` to fire, `losesGates` or `holdsTicketsBack` from the broker.
 */
export async function runRound(site, seed, fault, { challenge = false } = {}) {
  const faults = [fault].flat();
  const crowd = new Crowd(site, seed, faults.length);
  const timer = setTimeout(() => crowd.stop(), ROUND_MS);
  let observer;
  try {
    if (challenge) await crowd.addChallenge();
    const struck = await strikeAll(crowd, faults, randomFor(`${seed} fault`));
    crowd.tryEveryServer();
    observer = await openObserver(site, crowd);
    return await gather(site, crowd, observer, struck);
  } finally {
    clearTimeout(timer);
    crowd.stop();
    observer?.close();
  }
}
