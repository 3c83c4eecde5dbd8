import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { Agent, request } from 'undici';
import { within } from '../core/deadline.ts';
import { type EventRow, leaseEvents, recordAttempts } from '../db/events.ts';
import type { Engine } from '../engine/engine.ts';
import type { Loop } from './loop.ts';

const MAX_IN_FLIGHT = 64;
const TIMEOUT_MS = 5000;
const LEASE_MS = TIMEOUT_MS + 2000;
/** The pause doubles from a second to an hour, so this many attempts span three days. */
const MAX_ATTEMPTS = 84;
const retryAfterMs = (attempts: number): number => Math.min(2 ** (attempts - 1), 3600) * 1000;

/** Sends stored events to the shop, at least once each. It holds no lock while it waits for an answer. */
export class DeliverEvents implements Loop {
  readonly name = 'deliver-events';
  readonly pauseMs = 100;
  readonly #engine: Engine;
  readonly #url: string;
  readonly #signer: Webhook;
  readonly #agent = new Agent({ connections: MAX_IN_FLIGHT });
  readonly #inFlight = new Set<Promise<void>>();
  readonly #attempted: EventRow[] = [];
  #failuresInARow = 0;

  constructor(engine: Engine, url: string, secret: string) {
    this.#engine = engine;
    this.#url = url;
    this.#signer = new Webhook(secret);
  }

  async runOnce(): Promise<boolean> {
    await this.#record();
    // A dead receiver fails fast. Racing through the whole backlog for that would slow the sale.
    if (this.#failuresInARow >= MAX_IN_FLIGHT) await sleep(1000);
    const room = MAX_IN_FLIGHT - this.#inFlight.size;
    const now = Date.now();
    const events = room > 0 ? await leaseEvents(this.#engine.db, now, now + LEASE_MS, room) : [];
    if (events.length === 0) return false;
    const deadline = AbortSignal.timeout(TIMEOUT_MS);
    setMaxListeners(events.length, deadline);
    const sending = events.map((event) => {
      const sent = this.#send(event, deadline).finally(() => this.#inFlight.delete(sent));
      this.#inFlight.add(sent);
      return sent;
    });
    if (events.length < room) return false;
    await within(this.pauseMs, Promise.all(sending), undefined);
    return true;
  }

  async stop(): Promise<void> {
    await within(1000, Promise.all(this.#inFlight), undefined);
    await Promise.allSettled([this.#record(), this.#agent.destroy()]);
  }

  /** If this fails, the leases run out and the events are sent again. */
  async #record(): Promise<void> {
    if (this.#attempted.length > 0) await recordAttempts(this.#engine.db, this.#attempted.splice(0));
  }

  async #send(event: EventRow, deadline: AbortSignal): Promise<void> {
    const error = await this.#post(event, deadline).catch(
      (cause: NodeJS.ErrnoException) => cause.message || String(cause.code),
    );
    const attempts = event.attempts + 1;
    this.#failuresInARow = error ? this.#failuresInARow + 1 : 0;
    if (this.#failuresInARow === 1)
      this.#engine.log.warn({ error }, 'A webhook was not delivered and will be retried');
    const again = error && attempts < MAX_ATTEMPTS;
    this.#attempted.push({
      ...event,
      attempts,
      status: again ? 'retrying' : error ? 'failed' : 'delivered',
      nextAttemptAt: again ? Date.now() + retryAfterMs(attempts) : null,
      lastError: error?.slice(0, 200) ?? null,
    });
  }

  /** Why the shop did not take it, if it did not. */
  async #post({ id, body }: EventRow, signal: AbortSignal): Promise<string | undefined> {
    const now = new Date();
    const response = await request(this.#url, {
      method: 'POST',
      body,
      headers: {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': this.#signer.sign(id, now, body),
      },
      dispatcher: this.#agent,
      signal,
    });
    await response.body.dump();
    return response.statusCode < 300 ? undefined : `HTTP ${response.statusCode}`;
  }
}
