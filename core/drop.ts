import type { SaleState } from './api/sales.ts';
import type { Phase } from './phases.ts';
import { stateIn } from './state.ts';

export type Kind = 'sale' | 'envelope';

/** What the way from path to row asks of every kind. */
type Terms = {
  currency: string;
  visibleAt: number | null;
  maxPerBuyer: number;
  mode: 'first_come' | 'raffle' | 'queue';
};

export type SaleTerms = Terms & {
  title: string;
  description: string | null;
  imageUrl: string | null;
  sku: string | null;
  option: string | null;
  position: number | null;
  audience: string | null;
  earlyAccess: { audience: string; startsAt: number }[];
  rewardLosses: boolean;
  queueOpensAt: number | null;
  ordersPerSecond: number | null;
  priceMinor: number;
  listPriceMinor: number | null;
  /** With `payWithinByDefault` nobody chose this, and `payWindowOf` gives the window that applies. */
  payWithinSeconds: number | null;
  payWithinByDefault: boolean;
  maxAttempts: number | null;
  /** How often its price or currency has changed. A path is good for one of these only. */
  repricings: number;
  /** Set for good once an operator has called the sale off. */
  calledOff: { cancelPaid: boolean; wasDrawn: boolean } | null;
  admitPerSecond: number | null;
  waitlist: boolean;
  challenge: boolean;
  rehearsal: boolean;
  /** The secret of its draw, made once when the sale is created. */
  seed: string;
  /** What the draw ranked, from its first step on. Release 0.1.0 did not keep this. */
  draw: { entries: number; entriesHash: string } | null;
};

export type EnvelopeTerms = Terms & {
  amountMinor: number;
  split: 'random' | 'equal';
  greeting: string | null;
  senderName: string | null;
  /** Set until its sender pays, and for good if they never do. */
  payBy: number | null;
  cancelled: boolean;
  /** A user's payment for it, kept here so that its gate knows it. */
  paidWith?: { reference: string; amountMinor: number };
};

/** Running totals over a drop's claims, kept in step by the transaction that changes them. */
export const noCounts = {
  sale: {
    claims: 0,
    /** The last position given out in its line or draw. */
    positions: 0,
    /** The highest position whose turn has come. */
    serving: 0,
    waiting: 0,
    /** What those who wait have asked for. */
    wantedUnits: 0,
    entered: 0,
    /** How many entries, in the order of their ids, have been given their chances. */
    weighed: 0,
    /** The first version at which an entry had other than one chance, or 0. */
    unevenSince: 0,
    /** When a paced queue may make its next order. */
    nextOrderAt: 0,
    /** 1 until the shop has been told that it has opened. */
    awaitsStart: 0,
    unpaidUnits: 0,
    paidUnits: 0,
    /** Orders that their buyers cancelled or let expire. */
    letGo: 0,
    /** Buyers who have asked to be reminded. */
    reminders: 0,
    /** 1 while the shop has yet to be told of some of them. */
    toRemind: 0,
  },
  envelope: {
    claims: 0,
    /** The position of the last share. */
    positions: 0,
    claimedMinor: 0,
    refundedMinor: 0,
    luckiestMinor: 0,
    luckiestPosition: 0,
    /** Of its sender's payments that must go back, the sums that have not and that have. */
    refundDueMinor: 0,
    refundDoneMinor: 0,
  },
};

type Pool = {
  /** With its kind in front, as in `sale:shoes`, since each kind has its own ids. */
  id: string;
  /** How many transactions have changed it. */
  version: number;
  /** Tells this history of the drop from any other that reached the same version. See stamps.ts. */
  stamps: string;
  phase: Phase;
  stock: number;
  remaining: number;
  startsAt: number;
  endsAt: number;
  /** With its kind in front, like `id`. */
  groupId: string | null;
  createdAt: number;
  updatedAt: number;
};

export type SaleDrop = Pool & {
  kind: 'sale';
  paused: boolean;
  /** No unpaid order expires before this. Null when none is unpaid. */
  payDueAt: number | null;
  /** Set while there is more to do than one transaction should: free units to give to a long or paced line, or a call-off. */
  workDueAt: number | null;
  terms: SaleTerms;
  counts: typeof noCounts.sale;
};

export type EnvelopeDrop = Pool & {
  kind: 'envelope';
  senderId: string;
  /** In a campaign, the day whose limit its shares count toward. */
  groupPeriod: string | null;
  terms: EnvelopeTerms;
  counts: typeof noCounts.envelope;
};

export type Drop = SaleDrop | EnvelopeDrop;
export type DropOfKind<Of extends Kind> = Extract<Drop, { kind: Of }>;

/** A drop with the tickets that its gate has admitted and the ledger has not yet settled. */
export type Snapshot<Of extends Drop = Drop> = { drop: Of; queuedUnits: number; queuedTickets: number };

export const withKind = (kind: Kind, id: string): string => `${kind}:${id}`;
export const withoutKind = (id: string): string => id.slice(id.indexOf(':') + 1);

export const withoutQueue = <Of extends Drop>(drop: Of): Snapshot<Of> => ({
  drop,
  queuedUnits: 0,
  queuedTickets: 0,
});

/** What a drop of either kind starts with. */
export const newPool = (id: string, now: number): Omit<Pool, 'startsAt' | 'endsAt' | 'groupId'> => ({
  id,
  version: 0,
  stamps: '',
  phase: 'running',
  stock: 0,
  remaining: 0,
  createdAt: now,
  updatedAt: now,
});

export const DEFAULT_MAX_ATTEMPTS = 3;
const DEFAULT_PAY_WITHIN_SECONDS = 900;

/** A drop as it was stored, with the defaults of what an earlier release did not store. */
export function withDefaults(drop: Drop): Drop {
  drop.stamps ??= '';
  drop.counts = { ...noCounts[drop.kind], ...drop.counts };
  if (drop.kind === 'envelope') return drop;
  const { terms } = drop;
  drop.workDueAt ??= null;
  terms.calledOff ??= null;
  terms.repricings ??= 0;
  terms.option ??= null;
  terms.position ??= null;
  terms.audience ??= null;
  terms.earlyAccess ??= [];
  terms.rewardLosses ??= false;
  terms.queueOpensAt ??= null;
  terms.ordersPerSecond ??= null;
  terms.draw ??= null;
  terms.payWithinByDefault ??= terms.priceMinor === 0 && terms.payWithinSeconds === null;
  if (terms.maxAttempts === undefined) terms.maxAttempts = DEFAULT_MAX_ATTEMPTS;
  return drop;
}

export const usualPayWindow = (priceMinor: number, hasCheckout: boolean): number | null =>
  priceMinor > 0 && hasCheckout ? DEFAULT_PAY_WITHIN_SECONDS : null;

/** The seconds that a new order has to be paid in. A window that nobody chose follows the price and the checkout. */
export const payWindowOf = ({ terms }: SaleDrop, hasCheckout: boolean): number | null =>
  terms.payWithinByDefault ? usualPayWindow(terms.priceMinor, hasCheckout) : terms.payWithinSeconds;

export const repricingsOf = (drop: Drop): number => (drop.kind === 'sale' ? drop.terms.repricings : 0);

export const hasWorkDue = (drop: Drop): boolean => drop.kind === 'sale' && drop.workDueAt !== null;
export const isVisible = (drop: Drop, now: number): boolean => (drop.terms.visibleAt ?? 0) <= now;
export const isPaused = (drop: Drop): boolean => drop.kind === 'sale' && drop.paused;
export const isRehearsal = (drop: Drop): boolean => drop.kind === 'sale' && drop.terms.rehearsal;
export const waitingIn = (drop: Drop): number => (drop.kind === 'sale' ? drop.counts.waiting : 0);

/** An envelope that nobody has paid for never opens. */
export const opensAt = (drop: Drop): number => (drop.phase === 'unfunded' ? drop.endsAt : drop.startsAt);

/** When anyone at all may first claim: with early access, or in a queue, that is before the start. */
export function admitsFrom(drop: Drop): number {
  if (drop.kind === 'envelope') return opensAt(drop);
  const { mode, queueOpensAt, visibleAt, earlyAccess } = drop.terms;
  if (mode === 'queue') return queueOpensAt ?? visibleAt ?? 0;
  return earlyAccess.reduce((first, { startsAt }) => Math.min(first, startsAt), drop.startsAt);
}

/** The tickets of a raffle or a queue take no units, so its gate never sells out. */
export const reservesUnits = (drop: Drop): boolean => drop.terms.mode === 'first_come';

/** The units that anyone may claim. While a line is still being served, the free ones are its own. */
export const available = ({ drop, queuedUnits }: Snapshot): number =>
  hasWorkDue(drop) ? 0 : Math.max(drop.remaining - queuedUnits, 0);

/** As the public sees it, or with `from` as someone does for whom it opens then. */
export function stateOf(snapshot: Snapshot, now: number, from = opensAt(snapshot.drop)): SaleState {
  const { drop } = snapshot;
  const hasRoom = !reservesUnits(drop) || available(snapshot) > 0;
  return stateIn({ opensAt: from, endsAt: drop.endsAt, paused: isPaused(drop), hasRoom }, now);
}

/** From when the drop is in public lists and on the stream. An envelope outside a campaign never is. */
export function listedAt(drop: Drop): number | null {
  const endedUnseen = drop.endsAt < (drop.terms.visibleAt ?? -Infinity);
  if (drop.phase === 'deleted' || isRehearsal(drop) || endedUnseen) return null;
  return drop.terms.visibleAt ?? (drop.kind === 'sale' ? 0 : null);
}
