import { within } from '../core/deadline.ts';
import type { EngineSettings } from '../core/settings.ts';
import {
  dueTypes,
  leaseEvents,
  recordAttempts,
  renewLeases,
  STORED_TYPES,
  type StoredType,
  type TypedEventRow,
} from '../db/events.ts';
import type { Engine } from '../engine/engine.ts';
import { type Failure, Receiver } from '../engine/events/receiver.ts';
import { afterAttempt, MIN_REST_MS, restMsAfter } from '../engine/events/retries.ts';
import type { Loop } from './loop.ts';

const MAX_IN_FLIGHT_PER_TYPE = 64;
/** Shorter than the shop may take to answer, and so renewed: a dead worker's events are soon sent again. */
const LEASE_MS = 6000;
const RENEW_EVERY_MS = 2000;
const GONE = 410;

/** The deliveries of one type. Types share no queue, room or rest, so that none can delay another. */
type Flow = { inFlight: Map<string, Promise<void>>; failuresInARow: number; restUntil: number };

/** Sends stored events to the shop, at least once each. It holds no lock while it waits for an answer. */
export class DeliverEvents implements Loop {
  readonly name = 'deliver-events';
  readonly pauseMs = 100;
  readonly #engine: Engine;
  readonly #receiver: Receiver;
  readonly #flows = Object.fromEntries(
    STORED_TYPES.map((type) => [type, { inFlight: new Map(), failuresInARow: 0, restUntil: 0 }]),
  ) as Record<StoredType, Flow>;
  readonly #attempted: TypedEventRow[] = [];
  #renewAt = 0;
  #isGone = false;

  constructor(engine: Engine, url: string, settings: EngineSettings) {
    this.#engine = engine;
    this.#receiver = new Receiver(url, settings);
  }

  async runOnce(): Promise<boolean> {
    await this.#record();
    await this.#renew();
    const { db } = this.#engine;
    const withRoom = STORED_TYPES.filter((type) => this.#roomFor(type) > 0);
    const fullBatches: Promise<unknown>[] = [];
    for (const type of await dueTypes(db, withRoom, Date.now())) {
      const now = Date.now();
      const limit = this.#roomFor(type);
      if (limit === 0) continue;
      const events = await leaseEvents(db, type, { now, until: now + LEASE_MS, limit });
      const sent = Promise.all(events.map((event) => this.#send(event)));
      if (events.length === limit) fullBatches.push(sent);
    }
    if (fullBatches.length === 0) return false;
    await within(this.pauseMs, Promise.race(fullBatches), undefined);
    return true;
  }

  async stop(): Promise<void> {
    const sending = Object.values(this.#flows).flatMap(({ inFlight }) => [...inFlight.values()]);
    await within(1000, Promise.all(sending), undefined);
    await Promise.allSettled([this.#record(), this.#receiver.close()]);
  }

  #roomFor(type: StoredType): number {
    const { inFlight, restUntil } = this.#flows[type];
    return this.#isGone || Date.now() < restUntil ? 0 : MAX_IN_FLIGHT_PER_TYPE - inFlight.size;
  }

  /** If this fails, the leases run out and the events are sent again. */
  async #record(): Promise<void> {
    if (this.#attempted.length > 0) await recordAttempts(this.#engine.db, this.#attempted.splice(0));
  }

  async #renew(): Promise<void> {
    const now = Date.now();
    if (now < this.#renewAt) return;
    const ids = Object.values(this.#flows).flatMap(({ inFlight }) => [...inFlight.keys()]);
    if (ids.length > 0) await renewLeases(this.#engine.db, ids, now + LEASE_MS);
    this.#renewAt = now + RENEW_EVERY_MS;
  }

  #send(event: TypedEventRow): Promise<void> {
    const flow = this.#flows[event.type];
    // An event that is replayed, or whose lease ran out, may still be on its way.
    const sent =
      flow.inFlight.get(event.id) ??
      this.#receiver.post(event).then((failure) => {
        flow.inFlight.delete(event.id);
        this.#attempted.push(afterAttempt(event, failure, Date.now()));
        if (failure) this.#heed(failure, event.type);
        else flow.failuresInARow = 0;
      });
    flow.inFlight.set(event.id, sent);
    return sent;
  }

  #heed(failure: Failure, type: StoredType): void {
    const { log } = this.#engine;
    const flow = this.#flows[type];
    if (failure.status === GONE) {
      if (!this.#isGone)
        log.error(
          'The webhook answered 410 Gone. Events are kept, and this worker sends none until it restarts',
        );
      this.#isGone = true;
    } else if (++flow.failuresInARow === 1) {
      log.warn({ type, error: failure.error }, 'A webhook was not delivered and will be retried');
    }
    // A dead receiver fails fast. Racing through the whole backlog for that would slow the sale.
    const seemsDead = flow.failuresInARow >= MAX_IN_FLIGHT_PER_TYPE;
    const restMs = Math.max(restMsAfter(failure), seemsDead ? MIN_REST_MS : 0);
    flow.restUntil = Math.max(flow.restUntil, Date.now() + restMs);
  }
}
