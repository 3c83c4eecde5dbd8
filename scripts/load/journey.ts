import type { Path, Result } from '../../core/api/claims.ts';
import type { Call, Visit } from './visit.ts';

export type Buyer = {
  /** Such as `/api/sales/shoes` or `/api/envelopes/new-year`. */
  drop: string;
  token: string;
  /** Ask the server to hold the answer until it is final, poll for it, or leave with the ticket. */
  follow: 'wait' | 'poll' | 'leave';
  quantity?: number;
  /** A repeat clicker asks for a path and posts it this many times before looking at the answer. */
  clicks?: number;
};

const FIRST_POLL_MS = 250;
const SLOWEST_POLL_MS = 1000;

/** Path, buy, final answer. Gives the last result's status, or the code that refused the buyer. */
export async function claim(visit: Visit, buyer: Buyer): Promise<string> {
  const { drop, token, follow, clicks = 1 } = buyer;
  const wait = follow === 'wait';
  let outcome = '';
  for (let left = clicks; left > 0; left--) outcome = await click(visit, buyer, wait && left === 1);
  if (visit.claimId === undefined || follow === 'leave') return outcome;

  // A later click may be refused although an earlier one holds a ticket: the result is the authority.
  const poll = { method: 'GET', path: `${drop}/result`, token, wait };
  if (clicks > 1 && outcome !== 'ordered') outcome = await askForResult(visit, poll);
  for (let ms = FIRST_POLL_MS; outcome === 'queued'; ms = Math.min(2 * ms, SLOWEST_POLL_MS)) {
    if (!(await visit.pause(ms))) break;
    outcome = await askForResult(visit, poll);
  }
  return outcome;
}

/** One look at the result, by a buyer who has claimed before. */
export const lookAtResult = (visit: Visit, { drop, token }: Pick<Buyer, 'drop' | 'token'>): Promise<string> =>
  askForResult(visit, { method: 'GET', path: `${drop}/result`, token });

/** Any call whose only outcome of interest is whether it was refused. */
export async function request(visit: Visit, call: Call): Promise<string> {
  return (await visit.call(call)).refusal ?? 'ok';
}

async function click(visit: Visit, { drop, token, quantity = 1 }: Buyer, wait: boolean): Promise<string> {
  const reply = await visit.call({ method: 'POST', path: `${drop}/path`, token });
  if (reply.refusal !== undefined) return reply.refusal;
  const { path } = JSON.parse(reply.body) as Path;
  const json = quantity > 1 ? { quantity } : undefined;
  return askForResult(visit, { method: 'POST', path, token, json, wait });
}

async function askForResult(visit: Visit, call: Call): Promise<string> {
  const reply = await visit.call(call);
  if (reply.refusal !== undefined) return reply.refusal;
  const result = JSON.parse(reply.body) as Result;
  if (result.status === 'queued') visit.admit(result.ticketId);
  else if (result.status === 'ordered') visit.admit(result.order.id);
  else if (result.status === 'claimed') visit.admit(result.share.id);
  else if (result.status !== 'none') visit.admit(visit.claimId ?? '');
  return result.status;
}
