import assert from 'node:assert/strict';
import type { Knex } from 'knex';
import { Crowd, type Journey } from '../../scripts/load/crowd.ts';
import { request } from '../../scripts/load/journey.ts';
import type { Call, Visit } from '../../scripts/load/visit.ts';
import type { Drops } from '../drops.ts';
import { buyersOf, type Manner, type Plan, type Round, timeCrowd } from '../round.ts';
import type { Side } from '../side.ts';
import { meterUsage } from '../usage.ts';
import { judge, type Verdict } from '../verdict.ts';
import { type RedisCall, resetSlowlog, slowestCall } from './slowlog.ts';

type Timing = Pick<Round, 'count' | 'seconds' | 'latency' | 'usage'>;
export type Step = Timing & { name: string; slowestRedisCall: RedisCall | null; verdicts: Verdict[] };

/** The least rate, and the most time and memory, that a step may take. With `since`, its time counts from that moment. */
type Targets = { perSecond?: number; seconds?: number; p99Ms?: number; megabytes?: number; since?: number };

const LONGEST_REDIS_CALL_MS = 20;
const BUYERS_PER_PART = 100_000;

/** Runs the steps of one shape on the product, and keeps their figures. */
export class Trial {
  readonly steps: Step[] = [];
  readonly side: Side;
  readonly db: Knex;
  readonly #scale: number;

  constructor(side: Side, scale: number) {
    assert(side.db);
    this.side = side;
    this.db = side.db;
    this.#scale = scale;
  }

  many(count: number): number {
    return Math.ceil(count * this.#scale);
  }

  /** A crowd that runs to its last visitor. */
  planFor(size: number): Plan {
    return { size, seconds: 3600, connections: 500 };
  }

  async record(name: string, take: () => Promise<Timing>, targets: Targets = {}): Promise<void> {
    const { redis } = this.side.rig;
    await resetSlowlog(redis);
    const { count, seconds, latency, usage } = await take();
    const slowestRedisCall = await slowestCall(redis);
    const { perSecond: rate, seconds: time, p99Ms, megabytes } = targets;
    const peakMb = Math.max(usage.server?.peakMb ?? 0, usage.worker?.peakMb ?? 0);
    const verdicts = [
      ...(rate ? judge(`${name}, per second`, count / seconds, { atLeast: rate }) : []),
      ...(time ? judge(`${name}, seconds`, seconds, { atMost: time }) : []),
      ...(p99Ms ? judge(`${name}, p99 in ms`, latency?.p99Ms, { atMost: p99Ms }) : []),
      ...(megabytes ? judge(`${name}, MB in server or worker`, peakMb, { atMost: megabytes }) : []),
      ...judge(`${name}, ms in one Redis call`, slowestRedisCall?.ms, {
        atMost: LONGEST_REDIS_CALL_MS,
      }).filter(({ met }) => !met),
    ];
    this.steps.push({ name, count, seconds, latency, usage, slowestRedisCall, verdicts });
    if (seconds > 0) console.error(`${name}: ${seconds.toFixed(2)} s`);
  }

  time(name: string, count: number, work: () => Promise<unknown>, targets?: Targets): Promise<void> {
    const take = async (): Promise<Timing> => {
      const readUsage = meterUsage(this.side.pids());
      const startedAt = targets?.since ? targets.since - performance.timeOrigin : performance.now();
      await work();
      return { count, seconds: (performance.now() - startedAt) / 1000, latency: null, usage: readUsage() };
    };
    return this.record(name, take, targets);
  }

  /** Every visit must end in `outcome`. */
  async crowd(
    name: string,
    plan: Plan,
    journey: Journey,
    outcome: string,
    targets?: Targets,
  ): Promise<Visit[]> {
    let visits: Visit[] = [];
    const take = async (): Promise<Timing> => {
      const [round, run] = await timeCrowd(this.side, plan, journey);
      assert.deepEqual(run.outcomes, { [outcome]: run.visits.length });
      visits = run.visits;
      return round;
    };
    await this.record(name, take, targets);
    return visits;
  }

  /** Tokens past the first 200,000 are signed on the way, which costs less than keeping a million. */
  buy(name: string, drops: Drops, size: number, outcome = 'ordered'): Promise<Visit[]> {
    const manner: Manner = { follow: 'wait' };
    this.side.rig.tokens.prepare(Math.min(size, 200_000));
    return this.crowd(name, this.planFor(size), buyersOf(this.side, drops, manner), outcome);
  }

  /** One figure for a crowd that is too large to hold at once. Signing each part's tokens is not timed. */
  buyInParts(name: string, drops: Drops, size: number, outcome: string): Promise<void> {
    return this.record(name, async () => {
      const readUsage = meterUsage(this.side.pids());
      let seconds = 0;
      for (let left = size; left > 0; left -= BUYERS_PER_PART) {
        const plan = this.planFor(Math.min(left, BUYERS_PER_PART));
        this.side.rig.tokens.prepare(plan.size);
        const run = await new Crowd(this.side.url, plan).run(buyersOf(this.side, drops, { follow: 'wait' }));
        assert.deepEqual(run.outcomes, { [outcome]: plan.size });
        seconds += run.seconds;
      }
      return { count: size, seconds, latency: null, usage: readUsage() };
    });
  }

  async repeat(
    name: string,
    size: number,
    callOf: (index: number) => Call,
    targets?: Targets,
  ): Promise<void> {
    await this.crowd(name, this.planFor(size), (visit) => request(visit, callOf(visit.index)), 'ok', targets);
  }

  async claimsWith(status: string, { prefix }: Drops): Promise<number> {
    const claims = this.db('claims').where({ drop_id: `${prefix}0`, status });
    return Number((await claims.count({ rows: '*' }).first())?.rows);
  }
}
