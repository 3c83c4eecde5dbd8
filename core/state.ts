import type { SaleState } from './api/sales.ts';

/** A sale is in the first of these states whose condition holds. MySQL's lists and the pages go by this too. */
export const statesByPrecedence = ['ended', 'upcoming', 'paused', 'sold_out', 'open'] as const;

export type Circumstances = { opensAt: number; endsAt: number; paused: boolean; hasRoom: boolean };

const conditions: Record<SaleState, (sale: Circumstances, now: number) => boolean> = {
  ended: ({ endsAt }, now) => now >= endsAt,
  upcoming: ({ opensAt }, now) => now < opensAt,
  paused: ({ paused }) => paused,
  sold_out: ({ hasRoom }) => !hasRoom,
  open: () => true,
};

export const stateIn = (sale: Circumstances, now: number): SaleState =>
  statesByPrecedence.find((state) => conditions[state](sale, now)) as SaleState;
