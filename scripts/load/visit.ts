import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection, Reply } from './connection.ts';

/** Running totals of a crowd. Refusals count every reply, also those that were tried again. */
export type Tally = {
  requests: number;
  admitted: number;
  refusals: Record<string, number>;
  outcomes: Record<string, number>;
};

export type Call = { method: string; path: string; token?: string; json?: object; wait?: boolean };

/** What the visits of one crowd share. */
export type Scene = { host: string; tally: Tally; patienceMs: number; stopped: boolean };

/** A lost connection, our own two "try again" statuses, and those of a proxy whose server is away. */
const WORTH_RETRYING = new Set([0, 429, 502, 503, 504]);

/** One visitor's calls, and what came of them. Times are those of `performance.now()`. */
export class Visit {
  readonly index: number;
  readonly arrivedAt: number;
  firstReplyAt = 0;
  endedAt = 0;
  outcome = '';
  /** The ticket, order or share that the visitor was last told of. */
  claimId: string | undefined;
  readonly #scene: Scene;
  readonly #connection: Connection;

  constructor(scene: Scene, connection: Connection, index: number, arrivedAt: number) {
    this.#scene = scene;
    this.#connection = connection;
    this.index = index;
    this.arrivedAt = arrivedAt;
  }

  /** Gives the body of a success or the code of a refusal, after trying again for as long as patience lasts. */
  async call(call: Call): Promise<{ body: string; refusal?: never } | { refusal: string }> {
    const { host, tally } = this.#scene;
    const request = formatRequest(host, call);
    while (!this.#scene.stopped) {
      const reply = await this.#connection.send(request);
      if (this.#scene.stopped) break;
      tally.requests += 1;
      this.firstReplyAt ||= performance.now();
      if (reply.status >= 200 && reply.status < 300) return reply;

      const refusal = refusalOf(reply);
      count(tally.refusals, refusal);
      if (!WORTH_RETRYING.has(reply.status) || !(await this.pause(retryDelayMs(reply)))) return { refusal };
    }
    return { refusal: 'stopped' };
  }

  /** False, at once, if the visitor would run out of patience first. */
  async pause(ms: number): Promise<boolean> {
    if (performance.now() + ms > this.arrivedAt + this.#scene.patienceMs) return false;
    await sleep(ms);
    return true;
  }

  admit(claimId: string): void {
    if (this.claimId === undefined) this.#scene.tally.admitted += 1;
    this.claimId = claimId;
  }

  end(outcome: string): void {
    this.endedAt = performance.now();
    this.outcome = outcome;
    count(this.#scene.tally.outcomes, outcome);
  }
}

export function formatRequest(host: string, { method, path, token, json, wait }: Call): string {
  let head = `${method} ${path} HTTP/1.1\r\nHost: ${host}\r\n`;
  if (token) head += `Authorization: Bearer ${token}\r\n`;
  if (wait) head += 'Prefer: wait=10\r\n';
  if (!json) return method === 'GET' ? `${head}\r\n` : `${head}Content-Length: 0\r\n\r\n`;
  const body = JSON.stringify(json);
  return `${head}Content-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

function refusalOf({ status, body }: Reply): string {
  if (status === 0) return 'connection_lost';
  return /"code":"(\w+)"/.exec(body)?.[1] ?? `http_${status}`;
}

/** With jitter, so that those who were refused together do not come back together. */
function retryDelayMs({ head }: Reply): number {
  const seconds = Number(/\nretry-after: *(\d+)/i.exec(head)?.[1] ?? 1);
  return Math.round(seconds * 1000 + Math.random() * 250);
}

function count(counts: Record<string, number>, name: string): void {
  counts[name] = (counts[name] ?? 0) + 1;
}
