import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { within } from '../../core/deadline.ts';
import type { Engine } from '../engine.ts';
import type { StuckDrop, StuckDrops } from '../ledger/stuck.ts';
import { defineScript, failed, luaIn, type Script } from '../redis/calls.ts';

const REPORT_EVERY_MS = 1000;
/** A process that has been silent this long has died or frozen. */
const SILENCE_MS = 5000;
/** The last report of a process that has stopped stays for a scrape or two, so its last counts are seen. */
const FAREWELL_MS = 60_000;

export type Report<Figures> = {
  process: string;
  role: 'server' | 'worker';
  stopped: boolean;
  residentBytes: number;
  heapBytes: number;
  busySeconds: number;
  figures: Figures;
  /** A process of an earlier release reports none. */
  stuck?: StuckDrop[];
};

const keysOf = (namespace: string): [reports: string, expiries: string] => [
  `${namespace}:{roster}:reports`,
  `${namespace}:{roster}:expiries`,
];

/** For each drop that some running process cannot change, the longest such trouble. */
export function stuckDropsIn(reports: Report<unknown>[]): Map<string, StuckDrop> {
  const all = reports.flatMap(({ stopped, stuck = [] }) => (stopped ? [] : stuck));
  return new Map(all.sort((a, b) => a.forMs - b.forMs).map((stuck) => [stuck.dropId, stuck]));
}

/** For a process that leaves no report of its own. */
export async function readReports({ redis, namespace }: Engine): Promise<Report<unknown>[]> {
  return (await redis.hvals(keysOf(namespace)[0]).catch(failed)).map(
    (report) => JSON.parse(report) as Report<unknown>,
  );
}

/**
 * Every process leaves a report in Redis each second, so that any server can speak for all. Under pm2 the
 * servers share one port, and a scrape cannot choose among them.
 */
export class Roster<Figures = undefined> {
  readonly #process = `${hostname()}-${process.pid}-${randomBytes(2).toString('hex')}`;
  readonly #role: Report<Figures>['role'];
  readonly #figures: () => Promise<Figures>;
  readonly #keys: string[];
  readonly #stuck: StuckDrops;
  readonly #report: Script<string[]>;
  readonly #timer: NodeJS.Timeout;
  #stopped = false;

  constructor(
    { redis, namespace, ledger }: Engine,
    role: Report<Figures>['role'],
    figures: () => Promise<Figures>,
  ) {
    this.#role = role;
    this.#figures = figures;
    this.#keys = keysOf(namespace);
    this.#stuck = ledger.stuck;
    this.#report = defineScript(redis, 'report', luaIn('report.lua', import.meta.url));
    this.#timer = setInterval(() => void this.#tell(), REPORT_EVERY_MS).unref();
    void this.#tell();
  }

  async own(): Promise<Report<Figures>> {
    const { rss, heapUsed } = process.memoryUsage();
    return {
      process: this.#process,
      role: this.#role,
      stopped: this.#stopped,
      residentBytes: rss,
      heapBytes: heapUsed,
      busySeconds: performance.eventLoopUtilization().active / 1000,
      figures: await this.#figures(),
      stuck: this.#stuck.report(),
    };
  }

  /** It stores its own in the same step, so no other server can later show an older one. A worker's has no figures. */
  async all(): Promise<Report<Figures | undefined>[]> {
    return (await this.#send(true)).map((report) => JSON.parse(report) as Report<Figures | undefined>);
  }

  async leave(): Promise<void> {
    clearInterval(this.#timer);
    this.#stopped = true;
    await within(200, this.#tell(), undefined);
  }

  #tell(): Promise<unknown> {
    return this.#send(false).catch(() => {});
  }

  async #send(read: boolean): Promise<string[]> {
    const keepMs = this.#stopped ? FAREWELL_MS : SILENCE_MS;
    const report = JSON.stringify(await this.own());
    return this.#report(this.#keys, [this.#process, report, keepMs, FAREWELL_MS, Number(read)]);
  }
}
