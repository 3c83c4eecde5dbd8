// Holds what each client was told against the ledger, by id.
import { groupBy } from '../../../core/collections.ts';
import { isLive, isOrder } from '../ledger.ts';

const ANSWER_WITHIN_MS = 2000;
const REFUSALS = {
  path: ['sold_out', 'ended', 'limit_reached', 'challenge_required'],
  buy: ['sold_out', 'not_enough_left', 'ended', 'limit_reached'],
  pay: ['refund_due'],
  cancel: ['conflict'],
  join: ['conflict'],
  leave: ['conflict'],
  redeem: ['not_found', 'conflict'],
};
/** `admission.ts` checks that these went to the right buyers. */
const ABOUT_THE_BUYER = ['not_eligible', 'blocked'];

const holderOf = ({ dropId, userId }) => `${dropId} ${userId}`;
const nameOf = ({ kind, userId, server }) => `${userId}'s ${kind} call to server ${server}`;

/** A server that was itself killed or frozen owes no answer for that time. */
export const wasOwed = ({ server, startedAt, endedAt }, { strikes }) =>
  strikes.every(
    ({ stoppedServers, struckAt, healedAt }) =>
      !stoppedServers.includes(server) || endedAt < struckAt || startedAt > healedAt,
  );

export const delayOf = ({ startedAt, endedAt, waitMs }) => endedAt - startedAt - waitMs;

export function* promptness({ calls, fault }) {
  for (const call of calls.filter((each) => wasOwed(each, fault))) {
    if (call.error) yield `slow: ${nameOf(call)} got no answer: ${call.error}`;
    else if (delayOf(call) > ANSWER_WITHIN_MS) yield `slow: ${nameOf(call)} took ${delayOf(call)} ms`;
  }
}

export function* refusals({ calls, drops }) {
  for (const call of calls.filter(({ status }) => status >= 400)) {
    const { code } = call.answer;
    const drop = drops.find(({ id }) => id === call.dropId);
    const isFair = ['unavailable', 'rate_limited'].includes(code)
      ? call.retryAfter !== undefined
      : [...(REFUSALS[call.kind] ?? []), ...ABOUT_THE_BUYER].includes(code) &&
        drop.name !== 'plenty' &&
        (code !== 'ended' || call.endedAt >= Date.parse(drop.terms.endsAt));
    if (!isFair) yield `wrong: ${nameOf(call)} got ${call.status} ${JSON.stringify(call.answer)}`;
  }
}

/** Only an unpaid order may change after a buyer has seen it, or an expired one by being paid. */
const isSameOrder = (order, row) =>
  isOrder(row) &&
  row.quantity === order.quantity &&
  row.amountMinor === order.amountMinor &&
  (order.status === 'unpaid' ||
    order.status === row.status ||
    (order.status === 'expired' && row.status === 'paid'));

/** A raffle's runners-up keep their places after they have been told that nothing is left. */
const isRunnerUp = ({ dropId, status }) => dropId.startsWith('sale:raffle-') && status === 'waiting';

function stands(answer, rows, mayLoseTickets) {
  const withId = (wanted) => rows.filter(({ id }) => id === wanted);
  // Paying and cancelling answer with the order itself.
  const order = answer.saleId ? answer : answer.order;
  if (order) return withId(order.id).some((row) => isSameOrder(order, row));
  switch (answer.status) {
    case 'claimed':
      return withId(answer.share.id).some(
        ({ status, amountMinor }) => status === 'claimed' && amountMinor === answer.share.amountMinor,
      );
    case 'queued':
      return mayLoseTickets || withId(answer.ticketId).length === 1;
    case 'rejected':
      return rows.some((row) => (isRunnerUp(row) ? 'sold_out' : row.reason) === answer.reason);
    case 'entered':
      return rows.some(({ position, status }) => position > 0 || status === 'left');
    case 'waiting':
      return rows.some(({ position }) => position > 0);
    default:
      return true;
  }
}

/** `none` after an answer that gave the buyer something takes that answer back. */
function isTakenBack(call, theirCalls, mayLoseTickets) {
  if (call.answer.status !== 'none' || theirCalls.some(({ kind }) => kind === 'leave')) return false;
  const given = ['ordered', 'claimed', 'entered', 'waiting', ...(mayLoseTickets ? [] : ['queued'])];
  return theirCalls.some(({ endedAt, answer }) => endedAt < call.startedAt && given.includes(answer?.status));
}

/** Once all has settled, a result shows the buyer's live row, and never shows one that is not there. */
function isTheLastWord({ status, order, share }, rows) {
  const live = rows.find(isLive);
  if (order) return (live ? [live] : rows).some((row) => row.id === order.id && row.status === order.status);
  if (share) return share.id === live?.id;
  if (status === 'none') return !live && (rows.length === 0 || rows.some((row) => row.status === 'left'));
  return status === (live && !isRunnerUp(live) ? live.status : 'rejected');
}

export function* outcomes({ calls, ledger, fault: { mayLoseTickets } }) {
  const rowsOf = groupBy(ledger.claims, holderOf);
  for (const [holder, theirCalls] of groupBy(calls, holderOf)) {
    const rows = rowsOf.get(holder) ?? [];
    for (const call of theirCalls.filter(({ status }) => status < 300)) {
      const told = `${nameOf(call)} got ${JSON.stringify(call.answer)}`;
      if (!stands(call.answer, rows, mayLoseTickets))
        yield `lost: ${told}, but the rows are ${JSON.stringify(rows)}`;
      if (isTakenBack(call, theirCalls, mayLoseTickets)) yield `taken back: ${told} after a better answer`;
      if (call.kind === 'final' && !isTheLastWord(call.answer, rows))
        yield `stranded: ${told}, but the rows are ${JSON.stringify(rows)}`;
    }
  }
}

export function* origins({ calls, ledger }) {
  const callsOf = groupBy(calls, holderOf);
  for (const row of ledger.claims) {
    const asked = callsOf
      .get(holderOf(row))
      ?.some(({ kind, ticketId }) => kind === 'join' || ticketId === row.id);
    if (!asked) yield `invented: nobody asked for ${JSON.stringify(row)}`;
  }
}
