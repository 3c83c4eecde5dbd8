// The arithmetic of a draw. It works in slices, so that a million entries hold up nothing else in the process.
import { createHash, hash, randomBytes } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunks } from '../../core/collections.ts';

/** A few milliseconds of hashing. */
const IDS_PER_TURN = 4000;

export const newSeed = (): string => randomBytes(32).toString('hex');
export const commitmentOf = (seed: string): string => hash('sha256', seed);

/** `ticketIds` must be sorted. */
export async function entriesHashOf(ticketIds: string[]): Promise<string> {
  const whole = createHash('sha256');
  let separator = '';
  for (const some of chunks(ticketIds, IDS_PER_TURN)) {
    whole.update(separator + some.join('\n'));
    separator = '\n';
    await nextTurn();
  }
  return whole.digest('hex');
}

/**
 * Best first, from ids that are sorted. Mixing in the whole list means that knowing the seed does not tell an
 * entry's rank ahead.
 */
export async function rank(seed: string, ticketIds: string[]): Promise<string[]> {
  const salt = `${seed}:${await entriesHashOf(ticketIds)}:`;
  // Scores are spread evenly, so their first byte deals them into piles that are each quick to sort.
  const piles = Array.from({ length: 256 }, (): { id: string; score: string }[] => []);
  for (const some of chunks(ticketIds, IDS_PER_TURN)) {
    for (const id of some) {
      const score = hash('sha256', salt + id, 'binary');
      piles[score.charCodeAt(0)]?.push({ id, score });
    }
    await nextTurn();
  }
  const ranked: string[] = [];
  for (const pile of piles) {
    for (const { id } of pile.splice(0).sort((a, b) => (a.score < b.score ? -1 : 1))) ranked.push(id);
    if (ticketIds.length > IDS_PER_TURN) await nextTurn();
  }
  return ranked;
}
