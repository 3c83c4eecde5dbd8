// The operator's and the shop's calls, in the form that every release takes.
import { bodyOf, untilShown } from '../support/answers.ts';
import { eventually } from '../support/eventually.ts';
import { inSeconds, saleInput } from '../support/stack.ts';

/** Creates a sale, and gives a function that changes some of its fields. */
export async function createSale({ admin }, id, fields = {}) {
  const input = saleInput({ payWithinSeconds: 3600, ...fields });
  const save = (changes = {}) => bodyOf(admin.put(`/api/admin/sales/${id}`, { ...input, ...changes }));
  await save();
  return save;
}

export const createEnvelope = ({ admin }, id, fields = {}) =>
  bodyOf(
    admin.put(`/api/admin/envelopes/${id}`, {
      senderId: 'sender',
      senderName: '老板',
      greeting: '恭喜发财 🧧',
      amountMinor: 8888,
      currency: 'CNY',
      shares: 4,
      ...fields,
    }),
  );

export const pay = (client, { id, amountMinor }, reference = `payment-${id}`) =>
  client.post(`/api/admin/orders/${id}/pay`, { reference, amountMinor });

export const sendEnvelope = (buyer, key) =>
  bodyOf(
    buyer.post(
      '/api/envelopes',
      { amountMinor: 500, currency: 'CNY', shares: 2 },
      { 'idempotency-key': key },
    ),
  );

export const resultOf = (deployment, userId, drop) =>
  bodyOf(deployment.buyer(userId).get(`/api/${drop}/result`));

/** Ends a raffle now, by the function that `createSale` gave, and gives the draw. */
export async function drawNow(deployment, id, change) {
  await change({ endsAt: inSeconds(0) });
  await untilShown(deployment.admin, `/api/admin/sales/${id}`, { state: 'ended', remaining: 0 });
  return eventually(async () => {
    const draw = await bodyOf(deployment.client().get(`/api/sales/${id}/draw`));
    return 'seed' in draw && draw;
  });
}
