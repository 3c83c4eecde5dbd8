import { byId } from '../core/collections.ts';
import { rank } from '../core/draw.ts';
import type { SaleDrop } from '../core/drop.ts';
import { claimsById, entryIds } from '../db/claims.ts';
import { dueDrops } from '../db/drops.ts';
import type { Engine } from '../engine/engine.ts';
import { serveInTurn } from '../engine/kinds/line.ts';
import type { Book } from '../engine/ledger/book.ts';
import type { Loop } from './loop.ts';

const ENTRIES_PER_STEP = 1500;

/** Serves the next entries in their drawn order, and tells whether any are left. */
async function step(book: Book, raffleId: string, ranked: string[]): Promise<boolean> {
  const raffle = book.drops.get(raffleId);
  if (raffle?.phase !== 'drawing') return false;
  // The positions given so far are the draw's cursor, so any worker can go on from a crash.
  const next = ranked.slice(raffle.counts.positions, raffle.counts.positions + ENTRIES_PER_STEP);
  const entries = byId(await claimsById(book.trx, next));
  await serveInTurn(
    book,
    next.flatMap((id) => entries.get(id) ?? []),
  );
  if (next.length < ENTRIES_PER_STEP) book.edit(raffle).drop.phase = 'closed';
  return raffle.phase === 'drawing';
}

export const drawRaffles = (engine: Engine, signal: AbortSignal): Loop => ({
  name: 'draw-raffles',
  pauseMs: 200,
  async runOnce(): Promise<boolean> {
    const [raffle] = (await dueDrops(engine.db, 'drawing', Date.now(), 1)) as SaleDrop[];
    if (!raffle) return false;
    // No entry is accepted in this phase, so every worker works out the same order.
    const ranked = rank(raffle.terms.seed, await entryIds(engine.db, raffle.id));
    let more = true;
    while (more && !signal.aborted)
      more = await engine.ledger.change([raffle.id], (book) => step(book, raffle.id, ranked));
    return true;
  },
});
