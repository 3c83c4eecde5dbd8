// What lets a buyer, and the audit, check a draw.
import type { Draw } from '../../core/api/sales.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { hasDraw, isDrawn } from '../../core/line.ts';
import { noSuch, type Refusal } from '../../core/refusal.ts';
import type { Db } from '../../db/connect.ts';
import { drawnEntries } from '../../db/entries.ts';
import type { Engine } from '../engine.ts';
import { commitmentOf, entriesHashOf, rank } from './rank.ts';

/** The commitment from the start, and after the draw the seed. */
export function summaryOf(sale: SaleDrop): Draw | Refusal {
  if (!hasDraw(sale)) return noSuch('draw');
  const { seed, draw } = sale.terms;
  const commitment = commitmentOf(seed);
  return isDrawn(sale) ? { commitment, seed, entriesHash: draw?.entriesHash } : { commitment };
}

/** All that is needed to recompute a sale that is drawn. */
export async function proofOf({ db }: Engine, sale: SaleDrop): Promise<Draw> {
  const entries = await drawnEntries(db, sale);
  return {
    ...(summaryOf(sale) as Draw),
    entriesHash: sale.terms.draw?.entriesHash ?? (await entriesHashOf(entries)),
    entries: entries.ranked,
    chances: sale.terms.rewardLosses ? entries.ranked.map((id) => entries.chances.get(id) ?? 1) : undefined,
  };
}

/** Whether the entries were ranked in the order that the seed gives. True of anything that is not drawn. */
export async function isFairlyDrawn(db: Db, sale: SaleDrop): Promise<boolean> {
  if (!isDrawn(sale)) return true;
  const entries = await drawnEntries(db, sale);
  const { ranked, entriesHash } = await rank(sale.terms.seed, entries);
  const isAsPublished = entriesHash === (sale.terms.draw?.entriesHash ?? entriesHash);
  return isAsPublished && ranked.every((id, index) => id === entries.ranked[index]);
}
