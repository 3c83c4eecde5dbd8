import { type Claim, holderKey, isLive, type Rejection, type Ticket } from '../../core/claim.ts';
import { chunks, groupBy } from '../../core/collections.ts';
import type { Drop } from '../../core/drop.ts';
import type { RefusalCode } from '../../core/refusal.ts';
import { claimsById, insertClaims, liveClaimsOf } from '../../db/claims.ts';
import { BuyerFacts } from '../admission/facts.ts';
import { decide, needsBuyerFacts } from '../admission/policy.ts';
import type { Engine } from '../engine.ts';
import { GATE_BATCH } from '../gate/gate.ts';
import { encodeRow } from '../gate/records.ts';
import { rulesOf } from '../kinds.ts';
import type { Book, Unstamped } from '../ledger/book.ts';
import { Lanes } from '../ledger/lanes.ts';
import { unlessAway } from '../outages.ts';

/** Bounds how long a drop stays locked. With a full batch of payments, it still reaches a gate in one atomic step. */
export const MAX_TICKETS = 2500;

/** Tickets of one drop. */
export type Portion = { dropId: string; tickets: Ticket[] };
type Settled = { claims: Claim[]; repeats: Ticket[]; drop: Drop | undefined };

/** What is stored already of these tickets and their buyers. */
async function storedFor(book: Book, tickets: Ticket[], attempt: number): Promise<Claim[]> {
  // The gate has filtered repeats already, so the first attempt bets that there are none.
  // If there is one, the unique indexes refuse the insert, and the next attempt looks them up.
  if (attempt === 1) return [];
  const ids = tickets.map(({ id }) => id);
  return [...(await claimsById(book.trx, ids)), ...(await liveClaimsOf(book.trx, tickets))];
}

/** Gives every ticket that has no row yet a row: what its drop yields, or a rejection, which is then final. */
async function settle(book: Book, portions: Portion[], attempt: number): Promise<Settled[]> {
  const stored = await storedFor(
    book,
    portions.flatMap(({ tickets }) => tickets),
    attempt,
  );
  const storedIds = new Set(stored.map(({ id }) => id));
  const holders = new Set(stored.filter(isLive).map(holderKey));
  const wishes = portions.flatMap(({ dropId, tickets }) => {
    const drop = book.drops.get(dropId);
    return drop && needsBuyerFacts(drop, 'settle', book.now)
      ? tickets.map(({ userId }) => ({ drop, userId }))
      : [];
  });
  const known = await BuyerFacts.read(book, wishes);

  function claimFor(drop: Drop, ticket: Ticket): Claim {
    const { userId, quantity, vouched } = ticket;
    const holder = holderKey(ticket);
    const facts = Object.assign(known.about(drop, userId), { holdsClaim: holders.has(holder) });
    const refusal = decide(drop, { userId, step: 'settle', quantity, vouched }, facts, book.now);
    if (refusal) return book.saveClaim(drop, rejectionOf(ticket, refusal.code, book.now));
    const claim = rulesOf(drop).accept(book, drop, ticket);
    holders.add(holder);
    known.addHolding(drop, claim);
    return claim;
  }

  const seen = new Set(storedIds);
  const strays: Claim[] = [];
  const settled = portions.map(({ dropId, tickets }) => {
    const drop = book.drops.get(dropId);
    const claims = tickets
      .filter(({ id }) => !seen.has(id) && seen.add(id))
      .map((ticket) =>
        drop ? claimFor(drop, ticket) : { ...rejectionOf(ticket, 'not_found', book.now), version: 0 },
      );
    if (!drop) strays.push(...claims);
    return { claims, repeats: tickets.filter(({ id }) => storedIds.has(id)), drop };
  });
  await insertClaims(book.trx, strays);
  return settled;
}

const rejectionOf = (ticket: Ticket, reason: RefusalCode, createdAt: number): Unstamped<Rejection> => ({
  ...ticket,
  status: 'rejected',
  reason,
  position: null,
  createdAt,
});

/** Turns tickets into rows. Safe to repeat. */
export class Settler {
  readonly #engine: Engine;
  readonly #lanes: Lanes<Portion, Settled>;

  constructor(engine: Engine) {
    this.#engine = engine;
    const options = {
      atOnce: false,
      maxSize: MAX_TICKETS,
      sizeOf: ({ tickets }: Portion): number => tickets.length,
    };
    this.#lanes = new Lanes(engine.ledger, 'settle', settle, options);
  }

  /**
   * Resolves when the drops that were free are committed, and fails if MySQL is away. A portion is `done` once its
   * rows have reached the gate and the buyers.
   */
  async settle(tickets: Ticket[]): Promise<(Portion & { done: Promise<void> })[]> {
    const portions = [...groupBy(tickets, ({ dropId }) => dropId)].map(([dropId, own]) => ({
      dropId,
      tickets: own,
    }));
    const outcomes = await this.#lanes.run(portions);
    return portions.map((portion, index) => ({
      ...portion,
      done: this.#tell(outcomes[index] as Promise<Settled>),
    }));
  }

  async #tell(outcome: Promise<Settled>): Promise<void> {
    const { claims, repeats, drop } = await outcome;
    this.#engine.news.settled(claims.map(encodeRow));
    // If this fails they stay pending, and come round again when they are republished.
    for (const chunk of chunks(repeats, GATE_BATCH))
      if (drop) await unlessAway(this.#engine.gate.release(drop, chunk));
  }
}
