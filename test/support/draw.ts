// The draw as the manual gives it, written apart from the product's.
import { hash } from 'node:crypto';

export const commitmentOf = (seed) => hash('sha256', seed);

/** `chances` has those of the entries with more than one, by id. */
export function rank(seed, ticketIds, chances = {}) {
  const lines = ticketIds.toSorted().map((id) => (chances[id] > 1 ? `${id}:${chances[id]}` : id));
  const entriesHash = hash('sha256', lines.join('\n'));
  const scoreOf = (id) =>
    Array.from({ length: chances[id] ?? 1 }, (_, index) =>
      hash('sha256', `${seed}:${entriesHash}:${id}${index > 0 ? `:${index + 1}` : ''}`),
    ).sort()[0];
  const scores = new Map(ticketIds.map((id) => [id, scoreOf(id)]));
  return ticketIds.toSorted((a, b) => (scores.get(a) < scores.get(b) ? -1 : 1));
}
