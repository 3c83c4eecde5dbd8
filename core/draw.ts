import { hash, randomBytes } from 'node:crypto';
import type { SaleDrop } from './drop.ts';

const sha256 = (text: string): string => hash('sha256', text);

export const newSeed = (): string => randomBytes(32).toString('hex');
export const commitmentOf = (seed: string): string => sha256(seed);
export const entriesHashOf = (ticketIds: string[]): string => sha256(ticketIds.toSorted().join('\n'));

/** Best first. Mixing in the whole list means that knowing the seed does not tell an entry's rank ahead. */
export function rank(seed: string, ticketIds: string[]): string[] {
  const salt = `${seed}:${entriesHashOf(ticketIds)}:`;
  return ticketIds
    .map((id) => ({ id, score: sha256(salt + id) }))
    .sort((a, b) => (a.score < b.score ? -1 : 1))
    .map(({ id }) => id);
}

export const isDrawn = ({ terms, phase }: SaleDrop): boolean =>
  terms.mode === 'raffle' && (phase === 'closed' || phase === 'finished');
