import { setTimeout as sleep } from 'node:timers/promises';
import { createSigner } from 'fast-jwt';
import { request } from 'undici';
import { randomFor } from './random.ts';

/** A server is late from two seconds on. A client waits a little longer, and then tries the other one. */
const PATIENCE_MS = 3000;

const isFinal = ({ status }) => status !== undefined && status !== 429 && status < 500;

/** One client, who writes each call and what came of it into `crowd.calls`. */
export class Visitor {
  #crowd;
  #token;
  #server;
  #stays;

  /** With a `server` they never try another. */
  constructor(crowd, userId, { token = crowd.sign(userId), server } = {}) {
    this.userId = userId;
    this.random = randomFor(`${crowd.seed} ${userId}`);
    this.#crowd = crowd;
    this.#token = token;
    this.#stays = server !== undefined;
    this.#server = server ?? this.random.between(0, crowd.site.serverUrls.length - 1);
  }

  /** From here on their token names the audience. */
  vouchFor(audience) {
    const sign = createSigner({ key: this.#crowd.site.env.SECKILL_JWT_SECRET, expiresIn: '1h' });
    this.#token = sign({ sub: this.userId, audiences: [audience] });
  }

  pause(leastMs, mostMs = leastMs) {
    return sleep(this.random.between(leastMs, mostMs), undefined, { signal: this.#crowd.signal });
  }

  /** Repeats a call until it is answered with more than "try again". `about` says what it is, for the checker. */
  async ask(about, method, path, { body, wait = 0, token = this.#token } = {}) {
    const headers = { authorization: `Bearer ${token}`, ...(wait > 0 && { prefer: `wait=${wait}` }) };
    const { site, calls, signal } = this.#crowd;
    for (;;) {
      signal.throwIfAborted();
      const server = this.#server;
      // Each call goes to the next server, as behind a load balancer.
      if (!this.#stays) this.#server = (server + 1) % site.serverUrls.length;
      const call = { ...about, userId: this.userId, server, waitMs: wait * 1000, startedAt: Date.now() };
      try {
        const response = await request(site.serverUrls[server] + path, {
          method,
          headers,
          body: body && JSON.stringify(body),
          signal: AbortSignal.timeout(call.waitMs + PATIENCE_MS),
        });
        call.answer = await response.body.json();
        call.status = response.statusCode;
        call.retryAfter = response.headers['retry-after'];
      } catch (error) {
        call.error = error.message;
      }
      call.endedAt = Date.now();
      calls.push(call);
      if (isFinal(call)) return call.answer;
      await (call.retryAfter ? this.pause(call.retryAfter * 1000) : this.pause(100, 500));
    }
  }
}
