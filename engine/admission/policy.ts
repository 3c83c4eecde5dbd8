// Who may claim what. Every step of a buyer's way asks here, and nothing else decides it.
import {
  admitsFrom,
  available,
  type Drop,
  reservesUnits,
  type SaleDrop,
  type Snapshot,
  stateOf,
  waitingIn,
  withoutKind,
  withoutQueue,
} from '../../core/drop.ts';
import { hasDraw } from '../../core/line.ts';
import { takesTickets } from '../../core/phases.ts';
import { Refusal, refuse } from '../../core/refusal.ts';
import { iso } from '../../core/time.ts';

/**
 * Servers ask at `path`, `buy` and `join`, with facts that may be half a second old or missing, to spare a buyer
 * a try that cannot succeed. The ledger asks again under the lock: to `settle` a ticket, to `enlist` a buyer in a
 * line, to `serve` someone whose turn has come in a line or a draw, and to `revive` an expired order that was paid.
 * A buyer may also just `ask`, before they try.
 */
export type Step = 'ask' | 'path' | 'buy' | 'join' | 'settle' | 'enlist' | 'serve' | 'revive';

/** What the buyer has not said is left out. */
export type Applicant = {
  userId: string;
  step: Step;
  /** Those that their token names. */
  audiences?: string[];
  /** In the ledger, which has no token: whether a server let them in by theirs. */
  vouched?: boolean;
  quantity?: number;
  /** The fewest units that they would take from a line. */
  minQuantity?: number;
  /** The terms that they were shown. */
  priceMinor?: number;
  currency?: string;
  /** The sale's, when their path was issued. */
  repricings?: number;
};

/** What is known beside the drop itself. A fact that is left out counts in the buyer's favour. */
export type Facts = {
  /** Units of tickets that the gate has admitted and the drop does not count yet. */
  queuedUnits?: number;
  /** Whether the buyer has a live claim in this very drop. */
  holdsClaim?: boolean;
  isBlocked?: boolean;
  /** Whether they may take part in the envelope's campaign. */
  isEnrolled?: boolean;
  /** Another sale of the group that they have entered or wait for. */
  enteredOther?: string;
  /** How many more drops of the group the buyer may hold. */
  roomInGroup?: number;
  /** Orders that the buyer has cancelled or let expire, in the sale or its group. */
  letGo?: number;
  // These two must be proved: left out, they count against the buyer.
  /** Of the sale's audiences, those that list the buyer. */
  audiences?: string[];
  solvedChallenge?: boolean;
};

type Rule = (drop: Drop, buyer: Applicant, facts: Facts, now: number) => Refusal | false;

const CLOSED_AS = {
  upcoming: 'not_started',
  paused: 'paused',
  sold_out: 'sold_out',
  ended: 'ended',
} as const;

/** The part of the policy that is the same for everyone, so that a crowd can be answered without knowing who they are. */
export function whyClosed(snapshot: Snapshot, now: number): Refusal | undefined {
  const state = stateOf(snapshot, now, admitsFrom(snapshot.drop));
  return state === 'open' ? undefined : new Refusal(CLOSED_AS[state]);
}

/** At `buy` the gate applies this same rule, on one clock for all servers. */
const isOpen: Rule = (drop, _buyer, { queuedUnits = 0 }, now) =>
  whyClosed({ drop, queuedUnits, queuedTickets: 0 }, now) ?? false;

const hasLineToJoin: Rule = (drop, { minQuantity = 1 }, _facts, now) => {
  if (drop.kind !== 'sale' || !drop.terms.waitlist) return refuse('conflict', null, 'no_waiting_list');
  const closed = whyClosed(withoutQueue(drop), now);
  if (closed) return closed.code !== 'sold_out' && closed;
  const canBuy = !reservesUnits(drop) || available(withoutQueue(drop)) >= minQuantity;
  return canBuy && refuse('conflict', null, 'not_sold_out');
};

const priceAsShown: Rule = (drop, buyer) => {
  if (drop.kind !== 'sale') return false;
  const { priceMinor, currency, repricings } = drop.terms;
  const differs =
    (buyer.repricings ?? repricings) !== repricings ||
    (buyer.priceMinor ?? priceMinor) !== priceMinor ||
    (buyer.currency ?? currency) !== currency;
  return differs && refuse('price_changed', null, 'price_is', { priceMinor, currency });
};

const notCalledOff: Rule = (drop) =>
  drop.kind === 'sale' && drop.terms.calledOff !== null && new Refusal('ended');

const attemptsLeft: Rule = (drop, _buyer, { letGo = 0 }) => {
  const maxAttempts = drop.kind === 'sale' ? drop.terms.maxAttempts : null;
  return (
    maxAttempts !== null &&
    letGo >= maxAttempts &&
    refuse('too_many_attempts', null, 'attempts_used', { maxAttempts })
  );
};

const oneClaimEach: Rule = (_drop, _buyer, { holdsClaim }) =>
  holdsClaim === true && new Refusal('limit_reached');

const notBlocked: Rule = (_drop, _buyer, { isBlocked }) => isBlocked === true && new Refusal('blocked');

export const campaignAudience = (groupId: string): string => `campaign:${withoutKind(groupId)}`;

/** Those that decide anything about the drop at this time. */
export function audiencesOf(drop: Drop, now: number): string[] {
  if (drop.kind === 'envelope') return drop.groupId ? [campaignAudience(drop.groupId)] : [];
  const { audience, earlyAccess } = drop.terms;
  const early = now < drop.startsAt ? earlyAccess.map((tier) => tier.audience) : [];
  return audience ? [audience, ...early] : early;
}

export const isVouchedFor = (drop: Drop, { audiences }: Pick<Applicant, 'audiences'>, now: number): boolean =>
  audiences !== undefined && audiencesOf(drop, now).some((audience) => audiences.includes(audience));

const isIn = (audience: string, buyer: Applicant, facts: Facts): boolean =>
  Boolean(buyer.vouched || buyer.audiences?.includes(audience) || facts.audiences?.includes(audience));

const membersOnly: Rule = (drop, buyer, facts) =>
  facts.isEnrolled === false &&
  !isIn(campaignAudience(drop.groupId as string), buyer, facts) &&
  new Refusal('not_enrolled');

const inAudience: Rule = (drop, buyer, facts) => {
  const audience = drop.kind === 'sale' ? drop.terms.audience : null;
  return (
    audience !== null &&
    !isIn(audience, buyer, facts) &&
    refuse('not_eligible', null, 'for_audience', { audience })
  );
};

/** The earliest start among this buyer's audiences, or else everyone's. */
export function ownStart(drop: Drop, buyer: Applicant, facts: Facts): number {
  const tiers = drop.kind === 'sale' ? drop.terms.earlyAccess : [];
  const own = tiers.filter(({ audience }) => isIn(audience, buyer, facts));
  return Math.min(drop.startsAt, ...own.map(({ startsAt }) => startsAt));
}

/** A server may read MySQL's clock a little ahead, and the ledger must not turn down whom it let in on the dot. */
export const CLOCK_SLACK_MS = 250;

const ownTurn: Rule = (drop, buyer, facts, now) => {
  if (drop.kind !== 'sale' || drop.terms.earlyAccess.length === 0) return false;
  const startsAt = ownStart(drop, buyer, facts);
  const slackMs = buyer.step === 'settle' || buyer.step === 'enlist' ? CLOCK_SLACK_MS : 0;
  return (
    now + slackMs < startsAt && refuse('not_eligible', null, 'early_access', { startsAt: iso(startsAt) })
  );
};

/** Otherwise entering every size would multiply the odds. */
const oneEntryInGroup: Rule = (drop, _buyer, { enteredOther }) =>
  hasDraw(drop) &&
  enteredOther !== undefined &&
  refuse('limit_reached', null, 'entered_other', { saleId: withoutKind(enteredOther) });

/** A draw's free units are its entrants', however slowly its line is served. */
const nobodyAhead: Rule = (drop) =>
  hasDraw(drop) && (drop.phase === 'drawing' || waitingIn(drop) > 0) && new Refusal('sold_out');

const groupCap: Rule = (_drop, _buyer, { roomInGroup = 1 }) =>
  roomInGroup <= 0 && new Refusal('limit_reached');

/** A ticket that the gate admitted in time is good until its drop closes, whatever the clock says by then. */
const stillGiving: Rule = (drop) => {
  if (reservesUnits(drop) && drop.remaining === 0) return new Refusal('sold_out');
  return !takesTickets(drop) && new Refusal('ended');
};

const withinMaxPerBuyer: Rule = ({ terms: { maxPerBuyer } }, { quantity = 1 }) =>
  quantity > maxPerBuyer && refuse('invalid', 'quantity', 'too_big', { maximum: maxPerBuyer });

/** A sale's ticket is not held to `maxPerBuyer` again: an operator may have lowered that since it was admitted. */
const oneShare: Rule = (drop, buyer, facts, now) =>
  drop.kind === 'envelope' && withinMaxPerBuyer(drop, buyer, facts, now);

const unitsStillFree: Rule = (drop, { quantity = 1 }, { queuedUnits = 0 }) =>
  available({ drop, queuedUnits, queuedTickets: 0 }) < quantity && new Refusal('sold_out');

const enoughLeft: Rule = (drop, { quantity = 1 }) =>
  reservesUnits(drop) && quantity > drop.remaining && new Refusal('not_enough_left');

const challenge: Rule = (drop, _buyer, { solvedChallenge }) =>
  drop.kind === 'sale' && drop.terms.challenge && !solvedChallenge && new Refusal('challenge_required');

/** The rules about the buyer, which hold at every step. A new rule about who may buy goes here. */
const WHO_MAY_HOLD = [notBlocked, membersOnly, groupCap];
/** Someone who has paid for an order is not trying again. */
const WHO_MAY_BUY = [...WHO_MAY_HOLD, attemptsLeft];
/** A path shows that its buyer was in the audience a moment ago, so `buy` does without the look-up. */
const WHO_MAY_ENTER = [...WHO_MAY_BUY, inAudience, oneEntryInGroup];

/** The first rule to refuse decides. A challenge comes last, since a solution is used up by being checked. */
const RULES: Record<Step, Rule[]> = {
  ask: WHO_MAY_ENTER,
  path: [isOpen, ...WHO_MAY_ENTER, ownTurn, priceAsShown, challenge],
  buy: [withinMaxPerBuyer, ...WHO_MAY_BUY, oneEntryInGroup, priceAsShown],
  join: [withinMaxPerBuyer, ...WHO_MAY_ENTER, ownTurn, priceAsShown, challenge],
  settle: [oneClaimEach, notCalledOff, ...WHO_MAY_ENTER, ownTurn, stillGiving, oneShare, enoughLeft],
  enlist: [hasLineToJoin, withinMaxPerBuyer, ...WHO_MAY_ENTER, ownTurn, priceAsShown],
  serve: [...WHO_MAY_BUY, inAudience],
  revive: [oneClaimEach, notCalledOff, ...WHO_MAY_HOLD, nobodyAhead, unitsStillFree],
};

/** Whether any one buyer can have used up their attempts. In a sale on its own, all of them together must have. */
export const countsAttempts = (drop: Drop): drop is SaleDrop =>
  drop.kind === 'sale' &&
  drop.terms.maxAttempts !== null &&
  (drop.groupId !== null || drop.counts.letGo >= drop.terms.maxAttempts);

/** Whether any rule needs what only MySQL knows of a buyer. For other drops nothing is read. */
export const needsBuyerFacts = (drop: Drop, step: Step, now: number): boolean =>
  drop.groupId !== null || countsAttempts(drop) || (step !== 'buy' && audiencesOf(drop, now).length > 0);

/** Why this buyer may not take this step, or undefined if they may. */
export function decide(drop: Drop, buyer: Applicant, facts: Facts, now: number): Refusal | undefined {
  for (const rule of RULES[buyer.step]) {
    const refusal = rule(drop, buyer, facts, now);
    if (refusal) return refusal;
  }
  return undefined;
}
