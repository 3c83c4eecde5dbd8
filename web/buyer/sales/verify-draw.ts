import type { Entry } from '../../../core/api/entries.ts';
import type { Draw } from '../../../core/api/sales.ts';

export type Verdict =
  | { fault: 'commitment' | 'entries' | 'missing' | 'chances' | 'order' }
  | { fault?: undefined; entries: number; rank: number | undefined; chances: number | undefined };

/** Entries hashed at once: enough to keep the browser busy, few enough to let the page paint between. */
const BATCH = 2000;

async function sha256(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** An entry draws a lot for each of its chances, and the lowest counts. */
async function bestLot(name: string, chances: number): Promise<string> {
  const names = Array.from({ length: chances }, (_, index) => (index === 0 ? name : `${name}:${index + 1}`));
  return (await Promise.all(names.map(sha256))).sort()[0] ?? '';
}

/**
 * Repeats a draw from its seed, trusting nothing but the list of entries and their chances.
 * `commitment` is the one from before the draw, and `own` the buyer's entry if they had one in it.
 */
export async function verifyDraw(
  { seed, entries, entriesHash, chances }: Draw & Required<Omit<Draw, 'chances'>>,
  commitment: string,
  own?: Pick<Entry, 'ticketId' | 'chances'>,
): Promise<Verdict> {
  const chancesAt = (index: number): number => chances?.[index] ?? 1;
  if ((await sha256(seed)) !== commitment) return { fault: 'commitment' };
  const lines = entries.map((id, index) => (chancesAt(index) === 1 ? id : `${id}:${chancesAt(index)}`));
  if ((await sha256(lines.sort().join('\n'))) !== entriesHash) return { fault: 'entries' };
  const ownIndex = own ? entries.indexOf(own.ticketId) : -1;
  if (own && ownIndex < 0) return { fault: 'missing' };
  if (own && own.chances !== chancesAt(ownIndex)) return { fault: 'chances' };

  let previous = '';
  for (let start = 0; start < entries.length; start += BATCH) {
    const lots = entries
      .slice(start, start + BATCH)
      .map((id, index) => bestLot(`${seed}:${entriesHash}:${id}`, chancesAt(start + index)));
    for (const lot of await Promise.all(lots)) {
      if (lot <= previous) return { fault: 'order' };
      previous = lot;
    }
  }
  // The lots ascend, so a place in the list is the rank by lot.
  return { entries: entries.length, rank: own && ownIndex + 1, chances: chances && own?.chances };
}
