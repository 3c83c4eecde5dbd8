import type { Envelope } from './envelopes.ts';
import type { Sale } from './sales.ts';

/** What a page must not show out of date. */
export const LIVE_SALE_FIELDS = [
  'id',
  'state',
  'stock',
  'remaining',
  'unpaid',
  'waiting',
  'startsAt',
  'endsAt',
  'priceMinor',
  'currency',
  'calledOff',
] as const;

/** The events of `/api/stream` by name. Each tells the latest state, so a missed one does no harm. */
export type StreamEvents = {
  sale: Pick<Sale, (typeof LIVE_SALE_FIELDS)[number]>;
  /** Sent when a campaign's envelope is announced, opens, loses shares or finishes. */
  campaign: { id: string; envelope: Envelope };
};
