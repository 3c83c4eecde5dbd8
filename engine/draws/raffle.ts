// A raffle from entry to outcome. Tickets become entries; at the end they are ranked, and served as a line in that order.
import type { EntryClaim, Ticket } from '../../core/claim.ts';
import { byId } from '../../core/collections.ts';
import type { Drop, SaleDrop } from '../../core/drop.ts';
import { claimsById, entriesOf } from '../../db/claims.ts';
import type { Db } from '../../db/connect.ts';
import type { Book } from '../ledger/book.ts';
import { CLAIMS_PER_STEP, factsAbout, serveInTurn } from '../lines/line.ts';
import { rank } from './rank.ts';

export const isRaffle = (drop: Drop): boolean => drop.terms.mode === 'raffle';

/** From here on no entry is taken, and the seed will be shown. */
export const hasDrawBegun = (sale: SaleDrop): boolean => isRaffle(sale) && sale.phase !== 'running';

export const isDrawn = (sale: SaleDrop): boolean =>
  hasDrawBegun(sale) && sale.phase !== 'drawing' && (sale.terms.calledOff?.wasDrawn ?? true);

export const enterRaffle = (book: Book, raffle: SaleDrop, ticket: Ticket): EntryClaim =>
  book.saveClaim<EntryClaim>(raffle, { ...ticket, status: 'entered', createdAt: book.now });

export const beginDraw = (book: Book, raffle: SaleDrop): void => book.transition(raffle, 'draw');

/** All entries by id, and those that have been served in the order in which they were. */
export async function readEntries(db: Db, raffle: SaleDrop): Promise<{ sorted: string[]; served: string[] }> {
  const sorted: string[] = [];
  const served = Array.from<string>({ length: raffle.counts.positions });
  for await (const entries of entriesOf(db, raffle.id)) {
    for (const entry of entries) {
      sorted.push(entry.id);
      if (entry.rank !== null) served[entry.rank - 1] = entry.id;
    }
  }
  return { sorted, served };
}

/** No entry is taken once the draw has begun, so every worker works out the same order. */
export const rankEntries = async (db: Db, raffle: SaleDrop): Promise<string[]> =>
  rank(raffle.terms.seed, (await readEntries(db, raffle)).sorted);

/** Serves the next entries in their drawn order, and tells whether any are left. */
export async function drawStep(book: Book, raffle: SaleDrop, ranked: string[]): Promise<boolean> {
  if (raffle.phase !== 'drawing') return false;
  // The positions given so far are the draw's cursor, so any worker can go on from a crash.
  const next = ranked.slice(raffle.counts.positions, raffle.counts.positions + CLAIMS_PER_STEP);
  const entries = byId((await claimsById(book.trx, next)).filter((claim) => claim.status === 'entered'));
  const inOrder = next.flatMap((id) => entries.get(id) ?? []);
  serveInTurn(book, raffle, inOrder, await factsAbout(book, inOrder), raffle.remaining);
  if (next.length < CLAIMS_PER_STEP) book.transition(raffle, 'close');
  return next.length === CLAIMS_PER_STEP;
}
