import type { Envelope } from './envelopes.ts';
import type { Sale } from './sales.ts';

/** The events of `/api/stream` by name. Each tells the latest state, so a missed one does no harm. */
export type StreamEvents = {
  sale: Pick<Sale, 'id' | 'state' | 'stock' | 'remaining' | 'unpaid' | 'waiting' | 'startsAt' | 'endsAt'>;
  /** Sent when a campaign's envelope is announced, opens, loses shares or finishes. */
  campaign: { id: string; envelope: Envelope };
};
