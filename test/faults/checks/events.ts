// The events that the rows call for, against those that the shop received. The events table plays no part.
import { groupBy, unique } from '../../../core/collections.ts';
import { isOrder } from '../ledger.ts';

const MONEY_EVENTS = { refund_due: 'payment.refund_due', envelope_refund: 'envelope.refunded' };

function* owed({ drops, ledger }) {
  for (const row of ledger.claims) {
    if (isOrder(row)) yield `order.created ${row.id}`;
    if (['paid', 'expired', 'cancelled'].includes(row.status)) yield `order.${row.status} ${row.id}`;
    if (row.status === 'claimed') yield `envelope.share_claimed ${row.id}`;
  }
  for (const { id, type } of ledger.movements) if (MONEY_EVENTS[type]) yield `${MONEY_EVENTS[type]} ${id}`;
  for (const { id, publicId } of drops.filter(({ kind }) => kind === 'envelope')) {
    if (ledger.drops.some((row) => row.id === id && row.phase !== 'running'))
      yield `envelope.finished ${publicId}`;
  }
}

function received({ drops, events }): Map<string, { id: string }[]> {
  const ours = new Set(drops.map(({ publicId }) => publicId));
  return groupBy(
    events.filter(({ data }) => ours.has(data.saleId ?? data.envelopeId ?? data.id)),
    ({ type, data }) => `${type} ${data.id}`,
  );
}

export function* undelivered(evidence) {
  const arrived = received(evidence);
  for (const fact of owed(evidence)) if (!arrived.has(fact)) yield `undelivered: ${fact}`;
}

/** An event may come twice, but only under the same id. */
export function* unfounded(evidence) {
  const paidLate = evidence.ledger.claims.filter(({ paidAt, payBy }) => paidAt !== null && paidAt >= payBy);
  const facts = new Set([...owed(evidence), ...paidLate.map(({ id }) => `order.expired ${id}`)]);
  for (const [fact, events] of received(evidence)) {
    if (!facts.has(fact)) yield `invented: the shop heard of ${fact}`;
    if (unique(events.map(({ id }) => id)).length > 1) yield `doubled: ${fact} came under several ids`;
  }
}
