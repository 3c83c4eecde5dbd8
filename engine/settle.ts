import { blankClaim, type Claim, holderKey, holdsUnits, isLive, type Ticket } from '../core/claim.ts';
import { chunks, groupBy } from '../core/collections.ts';
import { type Drop, reservesUnits, takesTickets } from '../core/drop.ts';
import type { RefusalCode } from '../core/refusal.ts';
import { claimsById, claimsOfBuyers, insertClaims } from '../db/claims.ts';
import type { Engine } from './engine.ts';
import { GATE_BATCH } from './gate/gate.ts';
import { rulesOf } from './kinds/rules.ts';
import type { Book } from './ledger/book.ts';
import { Caps } from './ledger/caps.ts';

type Settled = { claims: Claim[]; repeats: Ticket[]; drops: Map<string, Drop> };

function objection(drop: Drop, ticket: Ticket): RefusalCode | undefined {
  if (reservesUnits(drop) && drop.remaining === 0) return 'sold_out';
  if (!takesTickets(drop)) return 'ended';
  if (ticket.quantity > drop.terms.maxPerBuyer) return 'invalid';
  return reservesUnits(drop) && ticket.quantity > drop.remaining ? 'not_enough_left' : undefined;
}

/** Gives every ticket that has no row yet a row: what its drop yields, or a rejection, which is then final. */
async function decide(book: Book, tickets: Ticket[], stored: Claim[]): Promise<Settled> {
  const storedIds = new Set(stored.map(({ id }) => id));
  const holders = new Set(stored.filter(isLive).map(holderKey));
  const wanting = tickets.flatMap(({ dropId, userId }) => {
    const drop = book.drops.get(dropId);
    return drop?.groupId ? [{ drop, userId }] : [];
  });
  const caps = await Caps.read(book.trx, book.groups, wanting);

  const claims = new Map<string, Claim>();
  const strays: Claim[] = [];
  for (const ticket of tickets) {
    if (storedIds.has(ticket.id) || claims.has(ticket.id)) continue;
    const claim = blankClaim(ticket, book.now);
    claims.set(claim.id, claim);
    const drop = book.drops.get(ticket.dropId);
    if (!drop) {
      strays.push({ ...claim, reason: 'not_found' });
      continue;
    }
    const holder = holderKey(ticket);
    const reason = holders.has(holder)
      ? 'limit_reached'
      : (caps.objection(drop, ticket.userId) ?? objection(drop, ticket));
    if (reason) {
      book.put(drop, claim, { reason });
      continue;
    }
    rulesOf(drop).accept(book, drop, claim);
    holders.add(holder);
    if (holdsUnits(claim)) caps.take(drop, ticket.userId);
  }
  await insertClaims(book.trx, strays);
  return {
    claims: [...claims.values()],
    repeats: tickets.filter(({ id }) => storedIds.has(id)),
    drops: book.drops,
  };
}

/**
 * Turns tickets into rows, in one transaction however many drops they span. Safe to repeat.
 * Resolves on commit, with the step that is left: bringing the rows to the gates and the buyers.
 */
export async function settle(engine: Engine, tickets: Ticket[]): Promise<() => Promise<void>> {
  const dropIds = tickets.map(({ dropId }) => dropId);
  const { value, entries } = await engine.ledger.commit(dropIds, async (book, attempt) => {
    // The gate has filtered repeats already, so the first attempt bets that there are none.
    // If there is one, the unique indexes refuse the insert, and the next attempt looks them up.
    if (attempt === 1) return decide(book, tickets, []);
    const ids = tickets.map(({ id }) => id);
    return decide(book, tickets, [
      ...(await claimsById(book.trx, ids)),
      ...(await claimsOfBuyers(book.trx, tickets)),
    ]);
  });

  return async () => {
    await engine.ledger.sync(entries);
    engine.news.settled(value.claims);
    for (const [dropId, repeats] of groupBy(value.repeats, (ticket) => ticket.dropId)) {
      const drop = value.drops.get(dropId);
      // If this fails they stay pending, and come round again when they are republished.
      for (const chunk of chunks(repeats, GATE_BATCH))
        if (drop) await engine.gate.release(drop, chunk).catch(() => {});
    }
  };
}
