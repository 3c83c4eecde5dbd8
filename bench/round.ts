import { Crowd, type CrowdPlan, type CrowdRun, type Journey } from '../scripts/load/crowd.ts';
import { type Buyer, claim } from '../scripts/load/journey.ts';
import { type Latency, latencyOf } from '../scripts/load/latency.ts';
import type { Tally } from '../scripts/load/visit.ts';
import type { Drops } from './drops.ts';
import { verify, watchLedger } from './ledger.ts';
import type { Side } from './side.ts';
import { meterUsage, type Usage } from './usage.ts';

/** One side's figures from one timed run. `count` is of whatever its scenario counts. */
export type Round = Tally & {
  count: number;
  seconds: number;
  visitors: number;
  stored: number;
  latency: Latency | null;
  usage: Usage;
  /** The usage when half of the planned time had passed, if the run took that long. */
  halfway?: Usage;
  /** What only this scenario measures, under names fit to print. */
  figures: Record<string, number>;
};

/** With `cold`, the connections are opened within the timed part, all at once. */
export type Plan = CrowdPlan & { cold?: boolean };
export type Manner = Omit<Buyer, 'drop' | 'token'>;

export const rateOf = (round: Round): number => round.count / round.seconds;

/** Counts visitors a second. */
export async function timeCrowd(side: Side, plan: Plan, journey: Journey): Promise<[Round, CrowdRun]> {
  const crowd = new Crowd(side.url, plan);
  if (!plan.cold) await crowd.connect();
  const readUsage = meterUsage(side.pids());
  let halfway: Usage | undefined;
  const timer = setTimeout(() => {
    halfway = readUsage();
  }, plan.seconds * 500);
  const run = await crowd.run(journey).finally(() => clearTimeout(timer));
  const usage = readUsage();
  const { visits, startedAt: _, ...totals } = run;
  const visitors = visits.length;
  return [
    {
      ...totals,
      count: visitors,
      visitors,
      stored: 0,
      latency: latencyOf(visits),
      usage,
      halfway,
      figures: {},
    },
    run,
  ];
}

/** New buyers, dealt to the drops in turn. */
export function buyersOf({ rig }: Side, { paths }: Pick<Drops, 'paths'>, manner: Manner): Journey {
  const { follow, quantity, clicks } = manner;
  return (visit) => {
    const drop = paths[visit.index % paths.length] as string;
    return claim(visit, { drop, token: rig.tokens.take(), follow, quantity, clicks });
  };
}

/** Counts committed claims a second, and verifies them. */
export async function timeClaims(
  side: Side,
  drops: Drops,
  plan: Plan,
  manner: Manner,
): Promise<[Round, CrowdRun]> {
  const { db } = side;
  side.rig.tokens.prepare(plan.size);
  let over = false;
  const timed = timeCrowd(side, plan, buyersOf(side, drops, manner)).finally(() => {
    over = true;
  });
  // Buyers who poll hear up to a second late, which must not count against their side. Watching is
  // cheap only for one drop; the crowds of many ask to wait, and hear at once.
  const watched = db && drops.ids.length === 1 ? watchLedger(db, drops, () => over) : Promise.resolve([]);
  const [[round, run], rises] = await Promise.all([timed, watched]);
  if (!db) return [{ ...round, count: run.admitted }, run];

  const stored = await verify(db, drops, run.visits);
  const lastRiseSeconds = ((rises.at(-1)?.at ?? Infinity) - run.startedAt) / 1000;
  return [{ ...round, stored, count: stored, seconds: Math.min(run.seconds, lastRiseSeconds) }, run];
}
