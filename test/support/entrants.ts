import { expect } from 'chai';
import { bodyOf, tally } from './answers.ts';
import { eventually } from './eventually.ts';
import { skipTo } from './ledger.ts';

export const resultOf = (client, { id }) => bodyOf(client.get(`/api/sales/${id}/result`));

/** A whole one: on a busy machine MySQL may be too slow for the first. */
export const standingOf = (client, { id }) =>
  eventually(async () => {
    const standing = await bodyOf(client.get(`/api/sales/${id}/standing`));
    return !standing.partial && standing;
  });

export const drawOf = (stack, { id }) => bodyOf(stack.client().get(`/api/sales/${id}/draw`));

export const untilDrawn = (stack, sale) =>
  eventually(async () => (await drawOf(stack, sale)).seed !== undefined && drawOf(stack, sale), {
    withinMs: 25_000,
  });

/** Brings the draw of a raffle or a queue forward to now, and gives it. */
export async function drawNow(stack, sale) {
  await skipTo(stack, `sale:${sale.id}`, sale.mode === 'queue' ? 'startsAt' : 'endsAt');
  return untilDrawn(stack, sale);
}

/** Enters the buyers, and gives their ticket ids. */
export async function enter(sale, buyers, body?) {
  const answers = await Promise.all(buyers.map((buyer) => buyer.buy(sale.id, body)));
  expect(tally(answers)).to.deep.equal({ entered: buyers.length });
  return Promise.all(
    buyers.map(async (buyer) => (await bodyOf(buyer.get(`/api/sales/${sale.id}/entry`))).ticketId),
  );
}

/** Enters the buyers, draws, and gives them in their drawn order. */
export async function byRank(stack, sale, buyers, body?) {
  const tickets = await enter(sale, buyers, body);
  return (await drawNow(stack, sale)).entries.map((id) => buyers[tickets.indexOf(id)]);
}

/** Clients that know their own `userId`. */
export const buyersOf = (stack, prefix, count, claims = {}) =>
  Array.from({ length: count }, (_, index) => ({
    ...stack.buyer(`${prefix}-${index}`, { server: index, ...claims }),
    userId: `${prefix}-${index}`,
  }));
