import type { EnvelopeInput } from '../core/api/envelopes.ts';
import type { Payment } from '../core/api/orders.ts';
import { changedFields } from '../core/changes.ts';
import { blankDrop, type EnvelopeDrop, takesTickets, withKind, withoutKind } from '../core/drop.ts';
import { Refusal } from '../core/refusal.ts';
import { iso } from '../core/views.ts';
import { movementsFor } from '../db/movements.ts';
import { enterCampaign } from './campaigns.ts';
import { changeDrop } from './drops.ts';
import type { Engine } from './engine.ts';
import { closeEnvelope } from './kinds/envelope.ts';
import { takePayment } from './payments.ts';

const OPEN_MS = 24 * 3600 * 1000;
const PAY_WITHIN_MS = 15 * 60 * 1000;

function inputOf({ terms, ...envelope }: EnvelopeDrop): EnvelopeInput {
  return {
    senderId: envelope.senderId as string,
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
    ...blankDrop(id, now),
    kind: 'envelope',
    stock: input.shares,
    remaining: input.shares,
    startsAt,
    endsAt: input.endsAt ? Date.parse(input.endsAt) : startsAt + OPEN_MS,
    groupId: input.campaignId ? withKind('envelope', input.campaignId) : null,
    senderId: input.senderId,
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
      admitPerSecond: null,
      mode: 'first_come',
      challenge: false,
      rehearsal: false,
    },
  };
}

/** The first term in which a repeated request differs. Times that it leaves to the defaults cannot. */
function difference(stored: EnvelopeDrop, asked: EnvelopeDrop, input: EnvelopeInput): string | undefined {
  const free = [
    'senderName',
    !input.startsAt && 'startsAt',
    (!input.endsAt || stored.terms.cancelled) && 'endsAt',
  ];
  return Object.keys(changedFields(inputOf(stored), inputOf(asked))).find((field) => !free.includes(field));
}

/** Safe to repeat. Without an operator it is a user's envelope, which opens once it is paid for. */
export function createEnvelope(
  engine: Engine,
  operator: string | undefined,
  id: string,
  input: EnvelopeInput,
): Promise<{ envelope: EnvelopeDrop; created: boolean } | Refusal> {
  const dropId = withKind('envelope', id);
  return engine.ledger.change([dropId], async (book) => {
    const envelope = envelopeFrom(dropId, input, book.now);
    const stored = book.drops.get(dropId) as EnvelopeDrop | undefined;
    if (stored) {
      const field = difference(stored, envelope, input);
      if (field)
        return new Refusal('conflict', `${field}: differs from the envelope that is stored under this id`);
      return { envelope: stored, created: false };
    }
    if (envelope.endsAt <= Math.max(envelope.startsAt, book.now)) {
      return new Refusal('invalid', 'endsAt: must be after the start, and in the future');
    }
    const refusal = envelope.groupId && (await enterCampaign(book, envelope, input));
    if (refusal) return refusal;

    if (operator) {
      book.record({
        operator,
        action: 'create',
        subject: dropId,
        fields: changedFields(undefined, inputOf(envelope)),
      });
    } else {
      envelope.phase = 'unfunded';
      envelope.endsAt = envelope.terms.payBy = book.now + PAY_WITHIN_MS;
    }
    book.edit(envelope);
    return { envelope, created: true };
  });
}

export function payEnvelope(engine: Engine, id: string, payment: Payment): Promise<EnvelopeDrop | Refusal> {
  return changeDrop(engine, 'envelope', id, async (book, envelope) => {
    const { terms } = envelope;
    const movements = await movementsFor(book.trx, [{ dropId: envelope.id, claimId: '' }]);
    const funded = movements.some(({ type }) => type === 'payment') ? 'duplicate' : 'not_payable';
    const payable = envelope.phase === 'unfunded' && book.now < envelope.endsAt;
    const closed = payable ? undefined : terms.payBy === null ? funded : 'late';
    const bill = {
      claimId: '',
      userId: envelope.senderId as string,
      amountMinor: terms.amountMinor,
      closed,
      movements,
    } as const;
    const outcome = takePayment(book, envelope, bill, payment);
    if (outcome === 'paid') {
      Object.assign(book.edit(envelope).drop, {
        phase: 'running',
        startsAt: book.now,
        endsAt: book.now + OPEN_MS,
      });
      terms.payBy = null;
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
  return changeDrop(engine, 'envelope', id, (book, envelope) => {
    if (!takesTickets(envelope) && envelope.phase !== 'unfunded') return envelope;
    book.edit(envelope).drop.endsAt = Math.min(envelope.endsAt, book.now);
    envelope.terms.cancelled = true;
    closeEnvelope(book, envelope);
    const fields = { refundedMinor: { from: 0, to: envelope.counts.refundedMinor } };
    book.record({ operator, action: 'cancel', subject: envelope.id, fields });
    return envelope;
  });
}
