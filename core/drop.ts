import type { SaleState } from './api/sales.ts';

export type Kind = 'sale' | 'envelope';

/**
 * `unfunded` awaits its sender's payment and `scheduled` its announcement. `running` takes tickets,
 * `drawing` turns entries into outcomes, and `closed` awaits unpaid orders. The last two have no gate.
 */
export type Phase = 'unfunded' | 'scheduled' | 'running' | 'drawing' | 'closed' | 'finished' | 'deleted';

/** What the shared pipeline asks of every kind. */
type Terms = {
  currency: string;
  visibleAt: number | null;
  maxPerBuyer: number;
  admitPerSecond: number | null;
  mode: 'first_come' | 'raffle';
  challenge: boolean;
  rehearsal: boolean;
};

export type SaleTerms = Terms & {
  title: string;
  description: string | null;
  imageUrl: string | null;
  sku: string | null;
  priceMinor: number;
  listPriceMinor: number | null;
  payWithinSeconds: number | null;
  waitlist: boolean;
  /** A raffle's secret, made once when the sale is created. */
  seed: string;
};

export type EnvelopeTerms = Terms & {
  amountMinor: number;
  split: 'random' | 'equal';
  greeting: string | null;
  senderName: string | null;
  /** Set until its sender pays, and for good if they never do. */
  payBy: number | null;
  cancelled: boolean;
};

/** Running totals over a drop's claims, kept in step by the transaction that changes them. */
export type Counts = {
  claims: number;
  /** The last position given out: in a sale's line, or among an envelope's shares. */
  positions: number;
  waiting: number;
  unpaidUnits: number;
  paidUnits: number;
  claimedMinor: number;
  refundedMinor: number;
  luckiestMinor: number;
  luckiestPosition: number;
};

type DropOf<OfKind extends Kind, OfTerms> = {
  /** With its kind in front, as in `sale:shoes`, since each kind has its own ids. */
  id: string;
  kind: OfKind;
  version: number;
  phase: Phase;
  stock: number;
  remaining: number;
  paused: boolean;
  startsAt: number;
  endsAt: number;
  /** No unpaid order falls due before this. */
  payDueAt: number | null;
  /** With its kind in front, like `id`. The cap counts within one `groupPeriod`, such as a day. */
  groupId: string | null;
  groupPeriod: string;
  senderId: string | null;
  terms: OfTerms;
  counts: Counts;
  createdAt: number;
  updatedAt: number;
};

export type SaleDrop = DropOf<'sale', SaleTerms>;
export type EnvelopeDrop = DropOf<'envelope', EnvelopeTerms>;
export type Drop = SaleDrop | EnvelopeDrop;

/** A drop with the tickets that its gate has admitted and the ledger has not yet settled. */
export type Snapshot<Of extends Drop = Drop> = { drop: Of; queuedUnits: number; queuedTickets: number };

export const withKind = (kind: Kind, id: string): string => `${kind}:${id}`;
export const withoutKind = (id: string): string => id.slice(id.indexOf(':') + 1);

export const withoutQueue = <Of extends Drop>(drop: Of): Snapshot<Of> => ({
  drop,
  queuedUnits: 0,
  queuedTickets: 0,
});

/** What every drop starts with, beside its own terms. */
export function blankDrop(id: string, now: number): Omit<Drop, 'kind' | 'terms'> {
  return {
    id,
    version: 0,
    phase: 'running',
    stock: 0,
    remaining: 0,
    paused: false,
    startsAt: now,
    endsAt: now,
    payDueAt: null,
    groupId: null,
    groupPeriod: '',
    senderId: null,
    counts: {
      claims: 0,
      positions: 0,
      waiting: 0,
      unpaidUnits: 0,
      paidUnits: 0,
      claimedMinor: 0,
      refundedMinor: 0,
      luckiestMinor: 0,
      luckiestPosition: 0,
    },
    createdAt: now,
    updatedAt: now,
  };
}

export const hasGate = (drop: Pick<Drop, 'phase'>): boolean =>
  drop.phase !== 'finished' && drop.phase !== 'deleted';
export const takesTickets = (drop: Drop): boolean => drop.phase === 'running' || drop.phase === 'scheduled';
export const isVisible = (drop: Drop, now: number): boolean => (drop.terms.visibleAt ?? 0) <= now;
export const opensAt = (drop: Drop): number => (drop.phase === 'unfunded' ? drop.endsAt : drop.startsAt);

/** A raffle's entries take no units, so its gate never sells out. */
export const reservesUnits = (drop: Drop): boolean => drop.terms.mode === 'first_come';

export const available = ({ drop, queuedUnits }: Snapshot): number =>
  Math.max(drop.remaining - queuedUnits, 0);

export function stateOf(snapshot: Snapshot, now: number): SaleState {
  const { drop } = snapshot;
  if (now >= drop.endsAt) return 'ended';
  if (now < opensAt(drop)) return 'upcoming';
  if (drop.paused) return 'paused';
  return reservesUnits(drop) && available(snapshot) === 0 ? 'sold_out' : 'open';
}

/** The crowd that is still polling when a drop closes gets its answers from the gate, not from MySQL. */
const LINGER_MS = 5000;

/** When the drop next moves to another phase by itself. */
export function dueAt(drop: Drop): number | null {
  switch (drop.phase) {
    case 'scheduled':
      return drop.terms.visibleAt;
    case 'unfunded':
    case 'running':
    case 'drawing':
      return drop.endsAt;
    case 'closed':
      if (drop.counts.unpaidUnits > 0) return null;
      return drop.updatedAt + (drop.counts.waiting > 0 ? 0 : LINGER_MS);
    case 'deleted':
      return drop.updatedAt;
    case 'finished':
      return null;
  }
}

/** From when the drop is in public lists and on the stream. An envelope outside a campaign never is. */
export function listedAt(drop: Drop): number | null {
  const calledOff = drop.endsAt < (drop.terms.visibleAt ?? -Infinity);
  if (drop.phase === 'deleted' || drop.terms.rehearsal || calledOff) return null;
  return drop.terms.visibleAt ?? (drop.senderId === null ? 0 : null);
}
