import { createHmac } from 'node:crypto';
import type { EnvelopeInput, UserEnvelopeInput } from '../../core/api/envelopes.ts';
import type { Payment } from '../../core/api/orders.ts';
import { changedFields } from '../../core/changes.ts';
import type { Buyer } from '../../core/claim.ts';
import { type EnvelopeDrop, newPool, noCounts, withKind, withoutKind } from '../../core/drop.ts';
import { mayTransition } from '../../core/phases.ts';
import { Refusal, refuse } from '../../core/refusal.ts';
import type { ServerSettings } from '../../core/settings.ts';
import { iso } from '../../core/time.ts';
import { forgetLostClaims } from '../../db/lost.ts';
import { movementsFor } from '../../db/movements.ts';
import { enterCampaign } from '../campaigns/campaigns.ts';
import { changeDrop } from '../drops.ts';
import type { Engine } from '../engine.ts';
import { isSoonEnough, takePayment } from '../payments/payments.ts';
import { refundsIn } from '../payments/refunds.ts';
import { closeEnvelope } from './shares.ts';

const OPEN_MS = 24 * 3600 * 1000;
const PAY_WITHIN_MS = 15 * 60 * 1000;

function inputOf({ terms, ...envelope }: EnvelopeDrop): EnvelopeInput {
  return {
    senderId: envelope.senderId,
    senderName: terms.senderName,
    amountMinor: terms.amountMinor,
    currency: terms.currency,
    shares: envelope.stock,
    split: terms.split,
    greeting: terms.greeting,
    startsAt: iso(envelope.startsAt),
    endsAt: iso(envelope.endsAt),
    campaignId: envelope.groupId && withoutKind(envelope.groupId),
  };
}

function envelopeFrom(id: string, input: EnvelopeInput, now: number): EnvelopeDrop {
  const startsAt = input.startsAt ? Date.parse(input.startsAt) : now;
  return {
    ...newPool(id, now),
    kind: 'envelope',
    stock: input.shares,
    remaining: input.shares,
    startsAt,
    endsAt: input.endsAt ? Date.parse(input.endsAt) : startsAt + OPEN_MS,
    groupId: input.campaignId ? withKind('envelope', input.campaignId) : null,
    groupPeriod: null,
    senderId: input.senderId,
    counts: { ...noCounts.envelope },
    terms: {
      amountMinor: input.amountMinor,
      currency: input.currency,
      split: input.split,
      greeting: input.greeting ?? null,
      senderName: input.senderName ?? null,
      payBy: null,
      cancelled: false,
      visibleAt: null,
      maxPerBuyer: 1,
      mode: 'first_come',
    },
  };
}

/** The first term in which a repeated request differs. Times that it leaves to the defaults cannot. */
function difference(
  stored: EnvelopeDrop,
  asked: EnvelopeDrop,
  input: EnvelopeInput,
  byUser: boolean,
): string | undefined {
  const free = [
    // A user's name comes from their token, and may have changed between two tries.
    byUser && 'senderName',
    !input.startsAt && 'startsAt',
    (!input.endsAt || stored.terms.cancelled) && 'endsAt',
  ];
  return Object.keys(changedFields(inputOf(stored), inputOf(asked))).find((field) => !free.includes(field));
}

export type Made = { envelope: EnvelopeDrop; created: boolean };

/** Safe to repeat. Without an operator it is a user's envelope, which opens once it is paid for. */
export async function createEnvelope(
  engine: Engine,
  operator: string | undefined,
  id: string,
  input: EnvelopeInput,
): Promise<Made | Refusal> {
  const dropId = withKind('envelope', id);
  const made = await engine.ledger.change([dropId], async (book) => {
    const envelope = envelopeFrom(dropId, input, book.now);
    const stored = book.drops.get(dropId) as EnvelopeDrop | undefined;
    if (stored) {
      const field = difference(stored, envelope, input, operator === undefined);
      if (field) return refuse('conflict', field, 'differs_from_stored');
      return { envelope: stored, created: false };
    }
    if (envelope.endsAt <= Math.max(envelope.startsAt, book.now)) {
      return refuse('invalid', 'endsAt', 'ends_too_soon');
    }
    const refusal = envelope.groupId && (await enterCampaign(book, envelope, input));
    if (refusal) return refusal;

    if (operator) {
      book.addHistory({
        operator,
        action: 'create',
        subject: dropId,
        fields: changedFields(undefined, inputOf(envelope)),
      });
    } else {
      envelope.phase = 'unfunded';
      envelope.endsAt = envelope.terms.payBy = book.now + PAY_WITHIN_MS;
    }
    book.addDrop(envelope);
    return { envelope, created: true };
  });
  if (input.campaignId) engine.reads.clear();
  return made;
}

/** A user's own envelope. The same `key` gives the same envelope, under an id that nobody else can guess. */
export async function sendEnvelope(
  engine: Engine,
  settings: ServerSettings,
  { userId, name }: Buyer,
  key: string,
  input: UserEnvelopeInput,
): Promise<Made | Refusal> {
  const {
    SECKILL_USER_ENVELOPE_MAX_MINOR: maximum,
    SECKILL_USER_ENVELOPE_CURRENCY: currency = input.currency,
  } = settings;
  if (maximum === undefined) return refuse('forbidden', null, 'user_envelopes_off');
  if (input.amountMinor > maximum) return refuse('invalid', 'amountMinor', 'too_big', { maximum, currency });
  if (input.currency !== currency) return refuse('invalid', 'currency', 'not_one_of', { values: [currency] });
  const origin = JSON.stringify(['envelope', userId, key]);
  const id = createHmac('sha256', settings.SECKILL_SECRET).update(origin).digest('hex').slice(0, 32);
  return createEnvelope(engine, undefined, id, { ...input, senderId: userId, senderName: name });
}

export function payEnvelope(engine: Engine, id: string, payment: Payment): Promise<EnvelopeDrop | Refusal> {
  return changeDrop(engine, 'envelope', id, async (book, envelope) => {
    const { terms } = envelope;
    const lines = await movementsFor(book.trx, [{ dropId: envelope.id, claimId: null }]);
    const funded = lines.some(({ type }) => type === 'payment') ? 'duplicate' : 'not_payable';
    // Nobody else can have taken an envelope's place, so only the time decides on a late notice.
    const isPayable =
      terms.payBy !== null && !terms.cancelled && isSoonEnough(payment, terms.payBy, book.now);
    const closed = isPayable ? undefined : terms.payBy === null ? funded : 'late';
    const bill = { claimId: null, userId: envelope.senderId, amountMinor: terms.amountMinor, lines };
    const outcome = takePayment(book, envelope, bill, payment, closed);
    if (outcome === 'paid') {
      book.transition(envelope, envelope.phase === 'unfunded' ? 'fund' : 'reopen');
      Object.assign(envelope, { startsAt: book.now, endsAt: book.now + OPEN_MS });
      terms.payBy = null;
      terms.paidWith = {
        reference: payment.reference,
        amountMinor: payment.chargedMinor ?? payment.amountMinor,
      };
    } else if (outcome instanceof Refusal) {
      Object.assign(book.markChanged(envelope).drop.counts, refundsIn(lines));
    }
    return outcome instanceof Refusal ? outcome : envelope;
  });
}

/** Refunds the rest at once. Tickets that are still in the queue are then rejected. */
export function cancelEnvelope(
  engine: Engine,
  operator: string,
  id: string,
): Promise<EnvelopeDrop | Refusal> {
  return changeDrop(engine, 'envelope', id, async (book, envelope) => {
    await forgetLostClaims(book.trx, envelope.id);
    if (!mayTransition(envelope, 'close')) return envelope;
    envelope.endsAt = Math.min(envelope.endsAt, book.now);
    envelope.terms.cancelled = true;
    closeEnvelope(book, envelope);
    const fields = { refundedMinor: { from: 0, to: envelope.counts.refundedMinor } };
    book.addHistory({ operator, action: 'cancel', subject: envelope.id, fields });
    return envelope;
  });
}
