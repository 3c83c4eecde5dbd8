// What lets a buyer, and the audit, check a draw.
import { Draw } from '../../core/api/sales.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { noSuch, type Refusal } from '../../core/refusal.ts';
import { entryIdOf } from '../../db/claims.ts';
import type { Db } from '../../db/connect.ts';
import type { Engine } from '../engine.ts';
import { isDrawn, isRaffle, readEntries } from './raffle.ts';
import { commitmentOf, entriesHashOf, rank } from './rank.ts';

/** The commitment from the start, and after the draw all that is needed to recompute it. */
export async function proofOf({ db }: Engine, sale: SaleDrop): Promise<Draw | Refusal> {
  if (!isRaffle(sale)) return noSuch('raffle');
  const { seed } = sale.terms;
  const commitment = commitmentOf(seed);
  if (!isDrawn(sale)) return { commitment };
  const { sorted, served } = await readEntries(db, sale);
  return { commitment, seed, entriesHash: await entriesHashOf(sorted), entries: served };
}

export async function entryOf(
  { db }: Engine,
  sale: SaleDrop,
  userId: string,
): Promise<{ ticketId: string } | Refusal> {
  const ticketId = isRaffle(sale) && (await entryIdOf(db, { dropId: sale.id, userId }));
  return ticketId ? { ticketId } : noSuch('entry');
}

/** Whether the entries were served in the order that the seed gives. True of anything that is not drawn. */
export async function isFairlyDrawn(db: Db, sale: SaleDrop): Promise<boolean> {
  if (!isDrawn(sale)) return true;
  const { sorted, served } = await readEntries(db, sale);
  return (await rank(sale.terms.seed, sorted)).every((id, index) => id === served[index]);
}
