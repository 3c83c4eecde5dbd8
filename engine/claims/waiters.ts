import { type Holder, isLive } from '../../core/claim.ts';
import type { GateAnswer } from '../gate/gate.ts';
import { decodeRow, idOf } from '../gate/records.ts';

/** Past this, a request that asks to wait is answered at once, as the preference allows. */
const MAX_WAITERS = 20_000;
const TICK_MS = 100;
/** News can be lost, so a waiter also looks at the gate this often. */
const POLL_MS = 1000;

type Waiter = Holder & { ticketId: string; until: number; pollAt: number; resolve(answer: GateAnswer): void };

/** Requests that wait for a ticket's outcome. One timer serves them all. */
export class Waiters {
  readonly #byTicket = new Map<string, Waiter[]>();
  readonly #poll: (holder: Holder) => Promise<GateAnswer>;
  readonly #timer = setInterval(() => this.#tick(Date.now()), TICK_MS);
  #count = 0;
  #closed = false;

  constructor(poll: (holder: Holder) => Promise<GateAnswer>) {
    this.#poll = poll;
  }

  get count(): number {
    return this.#count;
  }

  /** Resolves with the outcome, or with the ticket still pending when the time is up. */
  wait(
    { dropId, userId }: Holder,
    answer: GateAnswer & { ticketId: string },
    ms: number,
  ): Promise<GateAnswer> | GateAnswer {
    if (this.#closed || this.#count >= MAX_WAITERS) return answer;
    const { ticketId } = answer;
    const now = Date.now();
    // The news of a ticket that was admitted earlier may have passed while the gate's answer was on its way.
    const pollAt = answer.is === 'admitted' ? now + POLL_MS : now;
    return new Promise((resolve) => {
      const waiter = { dropId, userId, ticketId, until: now + ms, pollAt, resolve };
      const others = this.#byTicket.get(ticketId);
      if (others) others.push(waiter);
      else this.#byTicket.set(ticketId, [waiter]);
      this.#count++;
    });
  }

  settled(records: string[]): void {
    if (this.#count === 0) return;
    for (const record of records) {
      for (const waiter of this.#byTicket.get(idOf(record)) ?? []) {
        const claim = decodeRow(record, waiter);
        // Only the gate knows a place in line, and whether a rejected ticket's buyer holds another that won.
        if (isLive(claim) && claim.status !== 'waiting') this.#answer(waiter, { is: 'row', claim });
        else void this.#look(waiter);
      }
    }
  }

  /** Answers everyone now, and whoever comes later at once. */
  close(): void {
    this.#closed = true;
    clearInterval(this.#timer);
    this.#tick(Infinity);
  }

  #tick(now: number): void {
    for (const waiters of this.#byTicket.values()) {
      for (const waiter of waiters) {
        if (now >= waiter.until) this.#answer(waiter, { is: 'pending', ticketId: waiter.ticketId });
        else if (now >= waiter.pollAt) void this.#look(waiter);
      }
    }
  }

  async #look(waiter: Waiter): Promise<void> {
    waiter.pollAt = Date.now() + POLL_MS;
    // If this fails, the buyer hears `queued` in the end and asks again, which then tells them why.
    const answer = await this.#poll(waiter).catch(() => undefined);
    if (answer && answer.is !== 'pending' && answer.is !== 'refused') this.#answer(waiter, answer);
  }

  #answer(waiter: Waiter, answer: GateAnswer): void {
    const waiters = this.#byTicket.get(waiter.ticketId);
    if (!waiters?.includes(waiter)) return;
    if (waiters.length === 1) this.#byTicket.delete(waiter.ticketId);
    else
      this.#byTicket.set(
        waiter.ticketId,
        waiters.filter((other) => other !== waiter),
      );
    this.#count--;
    waiter.resolve(answer);
  }
}
