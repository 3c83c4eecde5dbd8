import { setTimeout as sleep } from 'node:timers/promises';
import type { Accounts, Entry } from './accounts.ts';
import type { Seckill } from './seckill.ts';
import { phrase } from './text.ts';

/** After an outage Seckill spares overdue orders for 5 s at least, so a report comes before its order expires. */
const RETRY_MS = 2000;

/** Tells Seckill of payments and refunds: each is stored first, and then reported until there is a final answer. */
export class Reporter {
  readonly #seckill: Seckill;
  readonly #accounts: Accounts;
  #stopped = false;

  constructor(seckill: Seckill, accounts: Accounts) {
    this.#seckill = seckill;
    this.#accounts = accounts;
  }

  /** Takes up what the last run of the shop left open. */
  start(): void {
    for (const entry of this.#accounts.unanswered()) void this.#report(entry);
  }

  stop(): void {
    this.#stopped = true;
  }

  /** Throws at once if the entry cannot be stored. The promise settles with Seckill's answer, which may take days. */
  record(entry: Entry): Promise<void> {
    return this.#accounts.record(entry) ? this.#report(entry) : Promise.resolve();
  }

  async #report(entry: Entry): Promise<void> {
    for (let lastFailure = ''; entry.report && !this.#stopped; await sleep(RETRY_MS, 0, { ref: false })) {
      try {
        const answer = await this.#seckill.send(entry.report);
        if (this.#stopped) return;
        // Seckill has no record of this payment, so no event will ever ask for its refund.
        if (answer === 'unrecorded' && entry.amountMinor < 0) this.#refund(entry);
        if (answer === 'unrecorded' || answer === 'conflict') console.warn(`Shop: ${entry.id}: ${answer}`);
        this.#accounts.recordAnswer(entry, answer);
        return;
      } catch (error) {
        // A real shop alerts someone here: a revoked key does not mend itself.
        if (String(error) !== lastFailure)
          console.warn(`Shop: ${entry.id} will be retried. ${String(error)}`);
        lastFailure = String(error);
      }
    }
  }

  #refund({ id, userId, amountMinor, currency }: Entry): void {
    const note = phrase((text) => text.refund);
    this.#accounts.record({ id: `refund:${id}`, userId, amountMinor: -amountMinor, currency, note });
  }
}
