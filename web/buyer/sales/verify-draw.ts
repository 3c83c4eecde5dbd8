import type { Draw } from '../../../core/api/sales.ts';

export type Verdict =
  | { fault: 'commitment' | 'entries' | 'missing' | 'order' }
  | { fault?: undefined; entries: number; rank: number | undefined };

/** Hashes in flight at once: enough to keep the browser busy, few enough to let the page paint between. */
const BATCH = 2000;

async function sha256(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/**
 * Repeats a draw from its seed, trusting nothing but the list of entries.
 * `commitment` is the one from before the draw, and `ticketId` the buyer's entry if they have one.
 */
export async function verifyDraw(
  draw: Required<Omit<Draw, 'chances'>>,
  commitment: string,
  ticketId?: string,
): Promise<Verdict> {
  const { seed, entries, entriesHash } = draw;
  if ((await sha256(seed)) !== commitment) return { fault: 'commitment' };
  if ((await sha256([...entries].sort().join('\n'))) !== entriesHash) return { fault: 'entries' };
  if (ticketId && !entries.includes(ticketId)) return { fault: 'missing' };

  let previous = '';
  for (let start = 0; start < entries.length; start += BATCH) {
    const batch = entries.slice(start, start + BATCH);
    for (const lot of await Promise.all(batch.map((entry) => sha256(`${seed}:${entriesHash}:${entry}`)))) {
      if (lot <= previous) return { fault: 'order' };
      previous = lot;
    }
  }
  // The lots ascend, so a place in the list is the rank by lot.
  return { entries: entries.length, rank: ticketId ? entries.indexOf(ticketId) + 1 : undefined };
}
