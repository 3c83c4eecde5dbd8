// The claims that are, or began as, an entry in a draw or a place in line.
import { ENTRY_CURSOR } from '../core/api/entries.ts';
import type { Page } from '../core/api/fields.ts';
import type { Claim, ClaimStatus } from '../core/claim.ts';
import type { SaleDrop } from '../core/drop.ts';
import { claims, claimsIn } from './claims.ts';
import type { Db } from './connect.ts';
import { page } from './table.ts';

/** Ids in ascending order, and the chances of those that have other than one. */
export type Entries = { ids: string[]; chances: Map<string, number> };

const IS_RANKED_OR_TO_BE = `(status = 'entered' OR position <> 0)`;
const ROWS_PER_QUERY = 10_000;
/** They come as one text, within the session's `group_concat_max_len`. */
const IDS_PER_QUERY = 40_000;
/** No index has all entries by rank, so a list is sorted by it only up to this size. */
const MAX_SORTED = 100_000;

/**
 * The entries that have no position yet, latecomers included. It reads them from an index alone, which for a million
 * takes a fifth of the time that their rows would.
 */
export async function unrankedEntries(db: Db, sale: SaleDrop): Promise<Entries> {
  const parts: string[][] = [];
  for (let after = ''; ; after = parts.at(-1)?.at(-1) as string) {
    const [[{ listed }]] = await db.raw(
      `SELECT GROUP_CONCAT(id) AS listed FROM (SELECT id FROM claims FORCE INDEX (by_turn)
        WHERE drop_id = ? AND status = 'entered' AND turn = 0 AND id > ? ORDER BY id LIMIT ?) AS next_ones`,
      [sale.id, after, IDS_PER_QUERY],
    );
    parts.push(listed === null ? [] : (listed as string).split(',').sort());
    if ((parts.at(-1) as string[]).length < IDS_PER_QUERY) break;
  }
  const { unevenSince } = sale.counts;
  const uneven: { id: string; chances: number }[] = unevenSince
    ? await db
        .select('id', 'chances')
        .fromRaw('claims FORCE INDEX (by_version)')
        .where({ drop_id: sale.id, status: 'entered' })
        .where('version', '>=', unevenSince)
        .whereNot('chances', 1)
    : [];
  return {
    ids: ([] as string[]).concat(...parts),
    chances: new Map(uneven.map((row) => [row.id, row.chances])),
  };
}

/** The entries of a draw that has begun, and those that have been ranked, best first. Latecomers are left out. */
export async function drawnEntries(db: Db, sale: SaleDrop): Promise<Entries & { ranked: string[] }> {
  const [ids, chances] = [[] as string[], new Map<string, number>()];
  const ranked = Array.from<string>({
    length: Math.min(sale.counts.positions, sale.terms.draw?.entries ?? Infinity),
  });
  for (let after = ''; ; after = ids.at(-1) as string) {
    const rows: { id: string; position: number; chances: number }[] = await db
      .select('id', 'position', 'chances')
      .fromRaw('claims FORCE INDEX (by_drop)')
      .where('drop_id', sale.id)
      .where('id', '>', after)
      .where('chances', '>', 0)
      .whereRaw(IS_RANKED_OR_TO_BE)
      .orderBy('id')
      .limit(ROWS_PER_QUERY);
    for (const row of rows) {
      ids.push(row.id);
      if (row.chances !== 1) chances.set(row.id, row.chances);
      if (row.position > 0) ranked[row.position - 1] = row.id;
    }
    if (rows.length < ROWS_PER_QUERY) return { ids, chances, ranked };
  }
}

/** Of these buyers in all sales, the claims that had a position in a draw or a line. */
export const rankedClaimsOf = (db: Db, users: { userId: string }[]): Promise<Claim[]> =>
  claimsIn(
    claims
      .matching(db, 'one_per_buyer', ['userId'], users)
      .where('claims.drop_id', 'like', 'sale:%')
      .whereNot('position', 0),
  );

export type EntryFilter = { status?: ClaimStatus; userId?: string; after?: string };

/** By rank, or in the order of entering where there are no ranks yet or too many to sort. The line is always by rank. */
export function listEntries(
  db: Db,
  sale: SaleDrop,
  filter: EntryFilter,
  size?: number,
): Promise<Page<Claim>> {
  const { status, userId, after } = filter;
  const [, position, id] = ENTRY_CURSOR.exec(after ?? '') ?? [];
  const query = claims
    .select(db, userId ? 'one_per_buyer' : status ? 'by_turn' : 'by_drop')
    .where({ drop_id: sale.id, ...(userId && { user_id: userId }), ...(status && { status }) })
    .whereRaw(`(${IS_RANKED_OR_TO_BE} OR status = 'left' OR reason IN ('removed', 'blocked'))`);
  if (status === 'waiting') {
    query.where('turn', '>', Number(position ?? 0)).orderBy('turn');
  } else if (sale.counts.positions > 0 && sale.counts.claims <= MAX_SORTED) {
    // Those without a rank come last.
    const rank = 'IF(position = 0, 4294967295, position)';
    if (id) query.whereRaw(`(${rank}, id) > (?, ?)`, [Number(position) || 2 ** 32 - 1, id]);
    query.orderByRaw(`${rank}, id`);
  } else {
    if (status && status !== 'unpaid') query.where('turn', 0);
    query.where('id', '>', id ?? '').orderBy('id');
  }
  const limit = (rows: number): Promise<Claim[]> => claimsIn(query.limit(rows));
  return page({ limit }, (claim) => `${('position' in claim && claim.position) || 0}.${claim.id}`, size);
}
