// Stock, money and the line, worked out again from the rows.
import { groupBy } from '../../../core/collections.ts';
import { holdsUnits, isLive, isOrder } from '../ledger.ts';

const sum = (rows, field) => rows.reduce((total, row) => total + row[field], 0);
const within = (rows, drop) => rows.filter(({ dropId }) => dropId === drop.id);

export function* stock({ drops, ledger }) {
  for (const drop of drops) {
    const offered = drop.terms.stock ?? drop.terms.shares;
    const held = sum(within(ledger.claims, drop).filter(holdsUnits), 'quantity');
    const { remaining } = ledger.drops.find(({ id }) => id === drop.id);
    const figures = `${drop.name} has ${held} held and ${remaining} left of ${offered}`;
    if (held > offered || held + remaining > offered) yield `oversold: ${figures}`;
    else if (held + remaining < offered) yield `undersold: ${figures}`;
  }
}

/** No buyer of this crowd is in two drops, except in the sizes of one product, which count as one. */
export function* onePerBuyer({ ledger }) {
  for (const [userId, rows] of groupBy(ledger.claims.filter(isLive), (row) => row.userId))
    if (rows.length > 1) yield `doubled: ${userId} holds ${JSON.stringify(rows)}`;
}

export function* payments({ calls, ledger }) {
  const lines = ledger.movements.filter(({ type }) => type === 'payment' || type === 'refund_due');
  const notices = calls.filter(({ kind, status }) => kind === 'pay' && [200, 409].includes(status));
  for (const { reference, orderId, status } of notices) {
    const found = lines.filter((line) => line.reference === reference && line.claimId === orderId);
    const wanted = status === 200 ? 'payment' : 'refund_due';
    if (found.length !== 1 || found[0].type !== wanted)
      yield `money: ${reference} should be one ${wanted}, but is ${JSON.stringify(found)}`;
  }
  for (const order of ledger.claims.filter(isOrder)) {
    const paid = lines.filter(({ type, claimId }) => type === 'payment' && claimId === order.id);
    if (sum(paid, 'amountMinor') !== (order.status === 'paid' ? order.amountMinor : 0))
      yield `money: order ${order.id} is ${order.status} with payments ${JSON.stringify(paid)}`;
  }
}

export function* envelopes({ drops, ledger }) {
  for (const drop of drops.filter(({ kind }) => kind === 'envelope')) {
    const shares = within(ledger.claims, drop).filter(holdsUnits);
    const lines = within(ledger.movements, drop);
    const refunds = lines.filter(({ type }) => type === 'envelope_refund');
    const paidOut = sum(shares, 'amountMinor') + sum(refunds, 'amountMinor');
    if (paidOut !== drop.terms.amountMinor || refunds.length > 1)
      yield `money: of ${drop.terms.amountMinor} sent, shares and ${refunds.length} refunds make ${paidOut}`;
    for (const { id, amountMinor } of shares) {
      const credits = lines.filter(({ claimId }) => claimId === id);
      if (amountMinor < 1 || sum(credits, 'amountMinor') !== amountMinor)
        yield `money: share ${id} of ${amountMinor} is credited as ${JSON.stringify(credits)}`;
    }
  }
}

export function* lines({ drops, ledger }) {
  for (const drop of drops.filter(({ terms }) => terms.waitlist || terms.mode === 'queue')) {
    const rows = within(ledger.claims, drop);
    const head = Math.min(...rows.filter(({ status }) => status === 'waiting').map((row) => row.position));
    if (head < Infinity && ledger.drops.find(({ id }) => id === drop.id).remaining > 0)
      yield `line: buyers wait beside free stock in ${drop.name}`;
    for (const { userId } of rows.filter((row) => isOrder(row) && row.position > head))
      yield `line: ${userId} was served ahead of place ${head}`;
  }
}
