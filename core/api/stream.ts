import type { Envelope } from './envelopes.ts';
import type { Sale } from './sales.ts';

/** What a page must not show out of date, and cannot wait to load. */
export const LIVE_SALE_FIELDS = [
  'id',
  'groupId',
  'state',
  'stock',
  'remaining',
  'unpaid',
  'waiting',
  'wanted',
  'serving',
  'entered',
  'drawn',
  'ordersPerSecond',
  'startsAt',
  'endsAt',
  'priceMinor',
  'currency',
  'calledOff',
] as const;

/** Stands for a sale's other fields, which are too long to send with every change. It is their FNV-1a hash. */
export function termsTagOf(sale: Sale): number {
  const terms = Object.entries(sale).filter(([name]) => !LIVE_SALE_FIELDS.some((live) => live === name));
  const text = JSON.stringify(terms);
  let hash = 0x81_1c_9d_c5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01_00_01_93);
  return hash >>> 0;
}

/** Asks a page to read again, at a random moment within this time, so that a crowd does not come at once. */
export type Summons = { withinMs: number };

/** The events of `/api/stream` by name. None builds on the last, so a missed one does no harm. */
export type StreamEvents = {
  sale: Pick<Sale, (typeof LIVE_SALE_FIELDS)[number]> & { termsTag: number };
  /** Sent when a campaign's envelope is announced, opens, loses shares or finishes. */
  campaign: { id: string; envelope: Envelope };
  /** Only with a token: a claim of this buyer's, or an envelope that they sent, may have changed. */
  yours: Summons;
  /** An operator has changed what no other event tells: a campaign, who may take part, or which sales exist. */
  changed: Summons;
  /** When the next beat is due. A client that misses it is behind a proxy that holds the stream back. */
  beat: { nextMs: number };
};
