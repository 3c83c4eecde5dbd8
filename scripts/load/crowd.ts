import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from './connection.ts';
import { formatRequest, type Scene, type Tally, Visit } from './visit.ts';

export type CrowdPlan = {
  /** Nobody arrives once this many have, or once `seconds` have passed. */
  size: number;
  seconds: number;
  /** How many visitors may be under way at once, each on a connection of their own. */
  connections: number;
  /** A new connection for every visitor, instead of that of the one before. */
  fresh?: boolean;
  /**
   * Makes the loop open: visitors are due at this rate however slow the answers are, and are timed from
   * when they were due. Without it, each arrives as another leaves.
   */
  perSecond?: number;
  /** How long after arriving a visitor still polls or tries again. */
  patienceSeconds?: number;
};

/** Makes a visitor's calls and names the outcome. */
export type Journey = (visit: Visit) => Promise<string>;

export type CrowdRun = Tally & { startedAt: number; seconds: number; visits: Visit[] };

/** Half the life of a path, so that none expires while it is being retried. */
const PATIENCE_SECONDS = 30;

/** Below the 511 connections that a listening socket queues by default. */
const CONNECTING_AT_ONCE = 250;

export class Crowd {
  readonly tally: Tally = { requests: 0, admitted: 0, refusals: {}, outcomes: {} };
  readonly #plan: CrowdPlan;
  readonly #scene: Scene;
  readonly #connections: Connection[];

  constructor(address: string, plan: CrowdPlan) {
    const url = new URL(address);
    const buffer = Buffer.alloc(65_536);
    const patienceMs = (plan.patienceSeconds ?? PATIENCE_SECONDS) * 1000;
    const length = Math.min(plan.connections, plan.size);
    this.#plan = plan;
    this.#scene = { host: url.host, tally: this.tally, patienceMs, stopped: false };
    this.#connections = Array.from({ length }, () => new Connection(url, buffer));
  }

  /** Opens the connections ahead of the run, like buyers who are watching a countdown. */
  async connect(): Promise<void> {
    const request = formatRequest(this.#scene.host, { method: 'GET', path: '/api/time' });
    const all = this.#plan.fresh ? [] : this.#connections;
    for (let at = 0; at < all.length && !this.#scene.stopped; at += CONNECTING_AT_ONCE) {
      await Promise.all(all.slice(at, at + CONNECTING_AT_ONCE).map((connection) => connection.send(request)));
    }
  }

  async run(journey: Journey): Promise<CrowdRun> {
    const { size, seconds, fresh, perSecond } = this.#plan;
    const visits: Visit[] = [];
    const startedAt = performance.now();
    const closesAt = startedAt + seconds * 1000;
    let next = 0;

    const sendVisitors = async (connection: Connection): Promise<void> => {
      while (next < size && !this.#scene.stopped) {
        const index = next++;
        const now = performance.now();
        const dueAt = perSecond ? startedAt + (index * 1000) / perSecond : now;
        if (Math.max(now, dueAt) >= closesAt) return;
        if (dueAt > now && !(await this.#sleepUntil(dueAt))) return;
        const visit = new Visit(this.#scene, connection, index, Math.min(dueAt, performance.now()));
        visits.push(visit);
        visit.end(await journey(visit));
        if (fresh) connection.close();
      }
    };

    // Patience ends retries, but only this ends a reply that trickles for ever.
    const limit = setTimeout(() => this.stop(), (seconds + PATIENCE_SECONDS) * 1000 + this.#scene.patienceMs);
    try {
      await Promise.all(this.#connections.map(sendVisitors));
      return { ...this.tally, startedAt, seconds: (performance.now() - startedAt) / 1000, visits };
    } finally {
      clearTimeout(limit);
      this.stop();
    }
  }

  /** Those under way end as `stopped`. */
  stop(): void {
    this.#scene.stopped = true;
    for (const connection of this.#connections) connection.close();
  }

  /** False if the crowd was stopped meanwhile. It looks once a second, which is cheaper than a signal. */
  async #sleepUntil(time: number): Promise<boolean> {
    while (!this.#scene.stopped && time - performance.now() >= 1) {
      await sleep(Math.min(1000, Math.ceil(time - performance.now())));
    }
    return !this.#scene.stopped;
  }
}
