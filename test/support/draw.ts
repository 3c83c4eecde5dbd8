// The draw as the manual gives it, written apart from the product's.
import { hash } from 'node:crypto';

export const commitmentOf = (seed) => hash('sha256', seed);

export function rank(seed, ticketIds) {
  const entriesHash = hash('sha256', ticketIds.toSorted().join('\n'));
  const scores = new Map(ticketIds.map((id) => [id, hash('sha256', `${seed}:${entriesHash}:${id}`)]));
  return ticketIds.toSorted((a, b) => (scores.get(a) < scores.get(b) ? -1 : 1));
}
