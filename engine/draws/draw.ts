// A draw from its beginning to its end: the entries are weighed, ranked, and served as a line in that order. Every step
// leaves its cursor in the sale, so any worker can go on from a crash.
import type { EntryClaim } from '../../core/claim.ts';
import { byId } from '../../core/collections.ts';
import { type SaleDrop, withoutKind } from '../../core/drop.ts';
import { hasNumbersAhead, isQueue } from '../../core/line.ts';
import { claimsById, firstInTurn } from '../../db/claims.ts';
import { atOneMoment, type Db } from '../../db/connect.ts';
import { readDrops } from '../../db/drops.ts';
import { drawnEntries, type Entries, unrankedEntries } from '../../db/entries.ts';
import { changeDrop } from '../drops.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';
import { CLAIMS_PER_STEP, factsAbout, serveInTurn } from '../lines/line.ts';
import { unlessAway } from '../outages.ts';
import { chancesOf } from './losses.ts';
import { postNumbers, removeNumbers } from './numbers.ts';
import { rank, type Ranking } from './rank.ts';

export const beginDraw = (book: Book, sale: SaleDrop): void => book.transition(sale, 'draw');

/** Nobody gets in or out once the draw has begun, so every worker reads the same list. */
const readEntries = (db: Db, dropId: string): Promise<Entries & { weighed: number }> =>
  atOneMoment(db, async (ledger) => {
    const [sale] = (await readDrops(ledger, [dropId])) as [SaleDrop];
    const { positions, weighed } = sale.counts;
    const { ids, chances } = await (positions === 0 ? unrankedEntries : drawnEntries)(ledger, sale);
    return { ids: chances.size > 0 ? ids.filter((id) => chances.get(id) !== 0) : ids, chances, weighed };
  });

/** In the order of `ids`. */
async function entriesById(db: Db, ids: string[]): Promise<EntryClaim[]> {
  const entries = byId((await claimsById(db, ids)).filter((claim) => claim.status === 'entered'));
  return ids.flatMap((id) => entries.get(id) ?? []);
}

/** Those who already wait have better ranks, so while there are any, an entry gets no unit. */
async function serve(book: Book, sale: SaleDrop, entries: EntryClaim[]): Promise<void> {
  serveInTurn(
    book,
    sale,
    entries,
    await factsAbout(book, entries),
    sale.counts.waiting > 0 ? 0 : sale.remaining,
  );
}

type EntriesFrom = (trx: Db, position: number) => Promise<EntryClaim[]>;

/** Gives a step its entries, and reads the next step's meanwhile. None can change before its turn, so that needs no lock. */
function readingAhead(db: Db, { ranked }: Ranking): EntriesFrom {
  const read = (from: Db, position: number): Promise<EntryClaim[]> =>
    entriesById(from, ranked.slice(position, position + CLAIMS_PER_STEP));
  let ahead: { position: number; entries: Promise<EntryClaim[] | undefined> } | undefined;
  return async (trx, position) => {
    const entries = (ahead?.position === position && (await ahead.entries)) || (await read(trx, position));
    const next = position + CLAIMS_PER_STEP;
    // If this fails, that step reads for itself.
    ahead =
      next < ranked.length ? { position: next, entries: read(db, next).catch(() => undefined) } : undefined;
    return entries;
  };
}

/** Serves the next entries in their drawn order, and after the last the latecomers. Tells whether any are left. */
async function serveNext(
  book: Book,
  sale: SaleDrop,
  { ranked, entriesHash }: Ranking,
  entriesFrom: EntriesFrom,
): Promise<boolean> {
  book.markChanged(sale);
  sale.terms.draw ??= { entries: ranked.length, entriesHash };
  if (sale.terms.draw.entriesHash !== entriesHash)
    throw new Error(`The entries of ${sale.id} changed during its draw`);
  const next = await entriesFrom(book.trx, sale.counts.positions);
  await serve(book, sale, next);
  if (next.length === CLAIMS_PER_STEP) return true;

  await book.writeClaims();
  const late = await firstInTurn(book.trx, 'entered', [{ dropId: sale.id, limit: CLAIMS_PER_STEP }]);
  await serve(book, sale, late);
  if (late.length === CLAIMS_PER_STEP) return true;
  book.transition(sale, isQueue(sale) ? 'serve' : 'close');
  return false;
}

/** Goes on with a draw that has begun, until it is over or `signal` says to stop. */
export async function carryOut(engine: Engine, { id, terms }: SaleDrop, signal: AbortSignal): Promise<void> {
  const { db } = engine;
  /** Undefined if the draw is over, the sale has been called off, or the worker is stopping. */
  async function step<Value>(
    work: (book: Book, sale: SaleDrop) => Value | Promise<Value>,
  ): Promise<Value | undefined> {
    if (signal.aborted) return undefined;
    const outcome = await changeDrop(engine, 'sale', withoutKind(id), async (book, sale) =>
      sale.phase === 'drawing' ? { value: await work(book, sale) } : {},
    );
    return 'value' in outcome ? outcome.value : undefined;
  }

  let entries = await readEntries(db, id);
  if (terms.rewardLosses && entries.weighed < entries.ids.length) {
    for (let from: number | undefined = entries.weighed; from < entries.ids.length; ) {
      const [cursor, ids]: [number, string[]] = [from, entries.ids.slice(from, from + CLAIMS_PER_STEP)];
      // Their histories are read before the lock is taken. If two workers differ, the first to write has the say.
      const some = await entriesById(db, ids);
      const chances = await chancesOf(db, some);
      from = await step((book, sale) => {
        if (sale.counts.weighed !== cursor) return sale.counts.weighed;
        book.markChanged(sale);
        for (const entry of some)
          if (chances.has(entry.userId))
            book.saveClaim(sale, { ...entry, chances: chances.get(entry.userId) }, entry);
        return (sale.counts.weighed += ids.length);
      });
      if (from === undefined) return;
    }
    entries = await readEntries(db, id);
  }
  const ranking = await rank(terms.seed, entries);
  const entriesFrom = readingAhead(db, ranking);
  const serveSome = (): Promise<SaleDrop | false | undefined> =>
    step(async (book, sale) => (await serveNext(book, sale, ranking, entriesFrom)) && sale);
  let sale = await serveSome();
  while (sale && !hasNumbersAhead(sale)) sale = await serveSome();
  if (!sale) return;
  await unlessAway(postNumbers(engine, sale, ranking.ranked));
  while (await serveSome());
  if (!signal.aborted) await removeNumbers(engine, sale);
}
