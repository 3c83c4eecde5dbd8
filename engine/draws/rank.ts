// The arithmetic of a draw. It works in slices, so that a million entries hold up nothing else in the process.
import { createHash, hash, randomBytes } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunks } from '../../core/collections.ts';
import type { Entries } from '../../db/entries.ts';

/** A few milliseconds of hashing. */
const IDS_PER_TURN = 4000;

export const newSeed = (): string => randomBytes(32).toString('hex');
export const commitmentOf = (seed: string): string => hash('sha256', seed);

export async function entriesHashOf({ ids, chances }: Entries): Promise<string> {
  const whole = createHash('sha256');
  const lineOf = (id: string): string => (chances.has(id) ? `${id}:${chances.get(id)}` : id);
  let separator = '';
  for (const some of chunks(ids, IDS_PER_TURN)) {
    whole.update(separator + (chances.size > 0 ? some.map(lineOf) : some).join('\n'));
    separator = '\n';
    await nextTurn();
  }
  return whole.digest('hex');
}

/** Ids, best first. */
export type Ranking = { ranked: string[]; entriesHash: string };

/** A sort key is a float: three bytes of a score, and below them the entry's index. */
const INDEXES = 2 ** 28;

/** Mixing in the whole list means that knowing the seed does not tell an entry's rank ahead. */
export async function rank(seed: string, entries: Entries): Promise<Ranking> {
  const { ids, chances } = entries;
  const entriesHash = await entriesHashOf(entries);
  const salt = `${seed}:${entriesHash}:`;
  function scoreOf(id: string): string {
    let best = hash('sha256', salt + id, 'binary');
    for (let chance = chances.size > 0 ? (chances.get(id) ?? 1) : 1; chance > 1; chance--) {
      const score = hash('sha256', `${salt}${id}:${chance}`, 'binary');
      if (score < best) best = score;
    }
    return best;
  }

  // A score's first byte deals it into one of many piles, which are each quick to sort by its next three.
  const piles = Array.from({ length: 256 }, (): number[] => []);
  for (let index = 0; index < ids.length; index++) {
    const score = scoreOf(ids[index] as string);
    const next = (score.charCodeAt(1) << 16) | (score.charCodeAt(2) << 8) | score.charCodeAt(3);
    piles[score.charCodeAt(0)]?.push(next * INDEXES + index);
    if (index % IDS_PER_TURN === 0) await nextTurn();
  }

  const ranked: string[] = [];
  for (const pile of piles) {
    const keys = Float64Array.from(pile.splice(0)).sort();
    const areAlike = (a: number, b: number): boolean =>
      Math.floor((keys[a] as number) / INDEXES) === Math.floor((keys[b] as number) / INDEXES);
    for (let from = 0, to = 1; from < keys.length; from = to++) {
      while (to < keys.length && areAlike(from, to)) to++;
      if (to === from + 1) {
        ranked.push(ids[(keys[from] as number) % INDEXES] as string);
      } else {
        // Of a million, a hundred pairs agree in four bytes.
        const alike = Array.from(keys.subarray(from, to), (key) => ids[key % INDEXES] as string);
        ranked.push(...alike.sort((a, b) => (scoreOf(a) < scoreOf(b) ? -1 : 1)));
      }
    }
    if (ids.length > IDS_PER_TURN) await nextTurn();
  }
  return { ranked, entriesHash };
}
