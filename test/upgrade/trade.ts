// What a release is made to do before it is replaced, so that it leaves one of everything behind.
import { expect } from 'chai';
import { allOf, bodyOf, orderOf, untilShown } from '../support/answers.ts';
import { eventually } from '../support/eventually.ts';
import { inSeconds } from '../support/stack.ts';
import { createEnvelope, createSale, drawNow, pay, resultOf, sendEnvelope } from './calls.ts';

/** Everyone whose answers must stay as they are. */
export const USERS = ['ann', 'bo', 'cy', 'di', 'ed', 'flo', 'Ann ', '李雷'];

async function makeKeys(deployment, build) {
  const create = async (name, role) =>
    (await deployment.seckill(build, 'key', 'create', name, '--role', role)).stdout;
  const [shop, revoked] = await Promise.all([create('checkout', 'shop'), create('leaver', 'admin')]);
  await deployment.seckill(build, 'key', 'revoke', 'leaver');
  return { shop, revoked };
}

async function makeOrders(deployment, keys) {
  const { admin, buyer } = deployment;
  const shop = deployment.client(keys.shop);
  const terms = { title: '茶壶 🫖', description: 'Clay', sku: 'TEA-1', listPriceMinor: 2990, maxPerBuyer: 3 };
  const change = await createSale(deployment, 'teapot', terms);
  await change({ stock: 20 });

  const paid = await orderOf(buyer('ann'), 'teapot', { quantity: 3 });
  await bodyOf(pay(shop, paid));
  expect((await pay(shop, paid, 'paid-twice')).body).to.include({ code: 'refund_due' });
  const unpaid = await orderOf(buyer('bo'), 'teapot', { quantity: 2 });
  await bodyOf(shop.post(`/api/admin/orders/${unpaid.id}/extend`));
  await bodyOf(buyer('cy').post(`/api/orders/${(await orderOf(buyer('cy'), 'teapot')).id}/cancel`));
  const refunded = await orderOf(buyer('di'), 'teapot');
  await bodyOf(pay(shop, refunded));
  await bodyOf(admin.post(`/api/admin/orders/${refunded.id}/cancel`));
  for (const userId of ['cy', 'Ann ', '李雷']) await orderOf(buyer(userId), 'teapot');

  await createSale(deployment, 'gift', { payWithinSeconds: null, sku: '礼 "1"' });
  await orderOf(buyer('ann'), 'gift');
  await bodyOf(admin.post('/api/admin/sales/gift/pause'));

  await createSale(deployment, 'brief', { payWithinSeconds: 1 });
  const expired = await orderOf(buyer('ed'), 'brief');
  await untilShown(admin, `/api/admin/orders/${expired.id}`, { status: 'expired' });
  expect((await pay(shop, expired)).body).to.include({ code: 'refund_due' });

  const later = {
    visibleAt: inSeconds(1800),
    startsAt: inSeconds(2400),
    challenge: true,
    admitPerSecond: 50,
  };
  await createSale(deployment, 'hidden', later);
  return { paid, unpaid };
}

/** The last unit goes to `holder`, and the others line up behind it. */
async function makeLine(deployment, id, holder, waiting) {
  const change = await createSale(deployment, id, { stock: 1, waitlist: true });
  const order = await orderOf(deployment.buyer(holder), id);
  for (const userId of waiting)
    await eventually(() => bodyOf(deployment.buyer(userId).post(`/api/sales/${id}/waitlist`)));
  return { order, change };
}

async function makeSizes(deployment) {
  for (const id of ['shoe-41', 'shoe-42']) await createSale(deployment, id, { groupId: 'shoe' });
  await orderOf(deployment.buyer('ann'), 'shoe-41');
}

async function makeRaffle(deployment, id, fields) {
  const change = await createSale(deployment, id, { mode: 'raffle', stock: 2, ...fields });
  const entries = new Map();
  for (const userId of USERS) {
    const buyer = deployment.buyer(userId);
    expect(await bodyOf(buyer.buy(id))).to.eql({ status: 'entered' });
    entries.set((await bodyOf(buyer.get(`/api/sales/${id}/entry`))).ticketId, userId);
  }
  const { commitment } = await bodyOf(deployment.client().get(`/api/sales/${id}/draw`));
  return { change, entries, commitment };
}

async function claimShares({ buyer }, id, userIds) {
  for (const userId of userIds) expect((await bodyOf(buyer(userId).claim(id))).status).to.equal('claimed');
}

async function makeEnvelopes(deployment) {
  const { admin, buyer } = deployment;
  await createEnvelope(deployment, 'untouched', { split: 'equal' });
  for (const id of ['partly', 'emptied', 'withdrawn']) {
    await createEnvelope(deployment, id);
    await claimShares(deployment, id, USERS.slice(0, id === 'emptied' ? 4 : 2));
  }
  await bodyOf(admin.post('/api/admin/envelopes/withdrawn/cancel'));
  const funded = await sendEnvelope(buyer('flo'), 'funded');
  await bodyOf(admin.post(`/api/admin/envelopes/${funded.id}/pay`, { reference: 'flo', amountMinor: 500 }));
  return sendEnvelope(buyer('flo'), 'unfunded');
}

async function makeCampaign(deployment) {
  const { admin, buyer } = deployment;
  const terms = { timeZone: 'Asia/Shanghai', budgetMinor: 20_000, noticeSeconds: 0, openSeconds: 3600 };
  await bodyOf(admin.put('/api/admin/campaigns/gala', { title: 'Gala', ...terms }));
  await bodyOf(buyer('ann').post('/api/campaigns/gala/enrolment'));
  for (const userId of ['bo', 'cy']) await bodyOf(admin.put(`/api/admin/campaigns/gala/members/${userId}`));
  await bodyOf(admin.delete('/api/admin/campaigns/gala/members/cy'));
  await createEnvelope(deployment, 'gala-2', { campaignId: 'gala', startsAt: inSeconds(7200) });
  // A start must lie ahead, and a busy machine can take more than the second.
  await eventually(() =>
    createEnvelope(deployment, 'gala-1', { campaignId: 'gala', startsAt: inSeconds(1) }),
  );
  await untilShown(buyer('ann'), '/api/envelopes/gala-1', { state: 'open' });
  await claimShares(deployment, 'gala-1', ['ann']);
}

/** The shop takes every event so far, and then refuses two. Gives the id of one of those. */
async function refuseEvents(deployment) {
  const { admin, receiver } = deployment;
  const events = (status) => allOf(admin, `/api/admin/events?status=${status}`);
  const isDelivered = ({ status }) => status === 'delivered';
  await eventually(async () => (await allOf(admin, '/api/admin/events')).every(isDelivered));
  receiver.answer = async () => 500;
  for (const userId of ['bo', 'cy']) await orderOf(deployment.buyer(userId), 'shoe-42');
  await eventually(async () => (await events('retrying')).length === 2);
  return (await events('retrying'))[0].id;
}

/** With no worker, each claim stays a ticket in the queue. Their buyers' ids start with `moving-`. */
async function queueTickets(deployment) {
  const tickets = [];
  const drops = ['sales/teapot', 'sales/shoe-41', 'sales/undrawn', 'envelopes/partly'];
  for (const [index, drop] of [...drops, ...drops.slice(0, 3)].entries()) {
    const userId = `moving-${index}`;
    const buyer = deployment.buyer(userId);
    const quantity = drop === 'sales/teapot' ? 2 : 1;
    const { path } = await bodyOf(buyer.post(`/api/${drop}/path`));
    const { status, ticketId } = await bodyOf(buyer.post(path, quantity > 1 ? { quantity } : undefined));
    expect(status).to.equal('queued');
    tickets.push({ id: ticketId, userId, drop, quantity });
  }
  await eventually(async () => (await deployment.messagesIn('tickets')) === tickets.length);
  return tickets;
}

/** With no worker, an order that comes from the line has a second to be paid and nobody to expire it. */
async function makeOverdue(deployment, { order, change }) {
  await change({ payWithinSeconds: 1 });
  await bodyOf(deployment.admin.post(`/api/admin/orders/${order.id}/cancel`));
  return (await resultOf(deployment, 'moving-late', 'sales/lapsing')).order;
}

/** Leaves the build's server running and its worker stopped. Gives what the tests need to carry on. */
export async function trade(deployment, build, running) {
  const keys = await makeKeys(deployment, build);
  const [orders, line, lapsing, undrawn, unfunded] = await Promise.all([
    makeOrders(deployment, keys),
    makeLine(deployment, 'lamp', 'ann', ['ed', 'bo', 'flo', 'cy', 'di']),
    makeLine(deployment, 'lapsing', 'moving-early', ['moving-late']),
    makeRaffle(deployment, 'undrawn', {}),
    makeEnvelopes(deployment),
    makeSizes(deployment),
    makeCampaign(deployment),
    makeRaffle(deployment, 'drawn', { waitlist: true }).then(({ change }) =>
      drawNow(deployment, 'drawn', change),
    ),
  ]);
  await bodyOf(deployment.buyer('flo').delete('/api/sales/lamp/waitlist'));

  const failedEventId = await refuseEvents(deployment);
  await running.stopWorker();
  // The three days that it takes to fail are the one thing that the API cannot do here.
  await deployment.sql("UPDATE events SET status = 'failed', next_attempt_at = NULL WHERE id = ?", [
    failedEventId,
  ]);
  const tickets = await queueTickets(deployment);
  const overdue = await makeOverdue(deployment, lapsing);
  return { keys, orders, line, undrawn, unfunded, failedEventId, tickets, overdue };
}
