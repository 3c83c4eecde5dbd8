import { expect } from 'chai';
import {
  allOf,
  bodyOf,
  eventsAbout,
  expectRefusal,
  linesAbout,
  orderOf,
  tally,
  times,
  untilShown,
} from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { expire, skipTo } from './support/ledger.ts';
import { inSeconds } from './support/stack.ts';
import { sideBySide, useStack } from './support/suite.ts';

const HOUR_MS = 3_600_000;

describe('payments from a real checkout', () => {
  const stack = useStack({ webhooks: true, env: { SECKILL_CHECKOUT_URL: 'https://shop.example/checkout' } });
  const buyer = (index = 1) => stack.buyer(`buyer-${index}`);
  const act = (order, action, body?) => stack.admin.post(`/api/admin/orders/${order.id}/${action}`, body);
  const pay = (order, fields?) =>
    act(order, 'pay', { reference: 'pay-1', amountMinor: order.amountMinor, ...fields });
  const newOrder = async (fields?) => orderOf(buyer(), (await stack.createSale(fields)).id);
  const linesOf = ({ id }) => linesAbout(stack, { orderId: id });
  const seenByBuyer = ({ id }) => bodyOf(buyer().get(`/api/orders/${id}`));
  async function expired(fields?, agoMs?) {
    const order = await newOrder(fields);
    await expire(stack, order, agoMs);
    return order;
  }

  describe('a notice for an order that has expired', () => {
    const it = sideBySide();

    it('brings it back as paid while its units are free, once for any number of notices', async () => {
      const order = await expired({ stock: 1 }, 2000);
      for (const answer of await times(3, () => bodyOf(pay(order))))
        expect(answer).to.include({ status: 'paid' });
      expect((await linesOf(order)).map(({ type }) => type)).to.deep.equal(['payment']);
      expect((await eventsAbout(stack, { id: order.id })).map(({ type }) => type)).to.have.members([
        'order.created',
        'order.expired',
        'order.paid',
      ]);
      await untilShown(buyer(), `/api/sales/${order.saleId}`, { state: 'sold_out' });
      expect(await bodyOf(buyer().get(`/api/sales/${order.saleId}/result`))).to.nested.include({
        'order.status': 'paid',
      });
      expectRefusal(await buyer(2).buy(order.saleId), 'sold_out');
    });

    it('counts after more than an hour only if the buyer paid in time', async () => {
      const [inTime, late] = await times(2, () => expired({}, HOUR_MS + 60_000));
      const paidAt = new Date(Date.now() - HOUR_MS - 120_000).toISOString();
      expect(await bodyOf(pay(inTime, { paidAt }))).to.include({ status: 'paid', paidAt });
      expectRefusal(await pay(late, { paidAt: inSeconds(-3600) }), 'refund_due', /too late/);
    });

    it('counts after its sale has ended', async () => {
      const order = await expired();
      await skipTo(stack, `sale:${order.saleId}`, 'endsAt');
      await untilShown(buyer(), `/api/sales/${order.saleId}`, { state: 'ended' });
      expect(await bodyOf(pay(order))).to.include({ status: 'paid' });
    });

    it('is a refund due if the unit went to someone who waited', async () => {
      const order = await newOrder({ stock: 1, waitlist: true });
      await bodyOf(buyer(2).post(`/api/sales/${order.saleId}/waitlist`));
      await expire(stack, order);
      expectRefusal(await pay(order), 'refund_due');
      await untilShown(buyer(2), `/api/sales/${order.saleId}/result`, { status: 'ordered' });
    });

    it('is a refund due if the buyer holds another order, in the sale or in its group', async () => {
      const alone = await expired();
      await eventually(async () => (await orderOf(buyer(), alone.saleId)).id !== alone.id);
      const small = await expired({ groupId: 'boot' });
      await newOrder({ groupId: 'boot' });
      for (const order of [alone, small]) expectRefusal(await pay(order), 'refund_due');
    });

    it('is a refund due for a wrong amount, and for an order that was cancelled', async () => {
      expectRefusal(await pay(await expired(), { amountMinor: 1 }), 'refund_due');
      const cancelled = await newOrder();
      await bodyOf(buyer().post(`/api/orders/${cancelled.id}/cancel`));
      expectRefusal(await pay(cancelled), 'refund_due');
    });
  });

  it('never gives one free unit to both a late payer and a new buyer', async () => {
    const orders = await times(12, () => expired({ stock: 1 }));
    for (const { saleId } of orders) await untilShown(buyer(), `/api/sales/${saleId}`, { state: 'open' });
    for (const order of orders) {
      const { path } = await bodyOf(buyer(2).post(`/api/sales/${order.saleId}/path`));
      const answers = await Promise.all([pay(order), buyer(2).post(path, {}, { prefer: 'wait=10' })]);
      expect(tally(answers)).to.be.deep.oneOf([
        { paid: 1, sold_out: 1 },
        { refund_due: 1, ordered: 1 },
      ]);
    }
  });

  it('leaves a unit to a ticket that is still in the queue', async () => {
    const order = await expired({ stock: 1 });
    await untilShown(buyer(), `/api/sales/${order.saleId}`, { state: 'open' });
    await stack.stopWorkers();
    await bodyOf(buyer(2).buy(order.saleId, undefined, { wait: 0 }));
    const answer = await pay(order);
    await stack.startWorker();
    expectRefusal(answer, 'refund_due');
    await untilShown(buyer(2), `/api/sales/${order.saleId}/result`, { status: 'ordered' });
  });

  describe('what was charged', () => {
    const it = sideBySide();

    it('is on the statement and in the refund, whether it is more or less than the order', async () => {
      for (const chargedMinor of [18_995, 17_000]) {
        const order = await newOrder({ priceMinor: 18_000 });
        const paid = await bodyOf(pay(order, { chargedMinor }));
        expect(paid).to.include({ status: 'paid', amountMinor: 18_000, chargedMinor });
        expect(await bodyOf(pay(order, { chargedMinor }))).to.deep.equal(paid);
        expectRefusal(await pay(order, { chargedMinor: 18_000 }), 'conflict', /^chargedMinor/);
        await bodyOf(act(order, 'cancel'));
        expect((await linesOf(order)).map(({ amountMinor }) => amountMinor)).to.deep.equal([
          chargedMinor,
          chargedMinor,
        ]);
      }
    });

    it('comes with metadata, which operators see and export and buyers do not', async () => {
      const order = await newOrder();
      const metadata = { 地址: '苏州市 1 号, "后门"', note: '=1+1' };
      expect(await bodyOf(pay(order, { metadata }))).to.deep.include({ metadata });
      expect(await bodyOf(stack.admin.get(`/api/admin/orders/${order.id}`))).to.deep.include({ metadata });
      expect(await bodyOf(stack.admin.get(`/api/admin/sales/${order.saleId}/orders.csv`))).to.include(
        '苏州市 1 号',
      );
      for (const path of [`/api/orders/${order.id}`, '/api/orders', `/api/sales/${order.saleId}/result`])
        expect(JSON.stringify(await bodyOf(buyer().get(path)))).not.to.include('苏州');
    });

    it('is refused with too much metadata, and nothing is stored', async () => {
      const order = await newOrder();
      const many = Object.fromEntries(Array.from({ length: 21 }, (_, index) => [`key${index}`, '']));
      for (const metadata of [many, { note: 'x'.repeat(256) }, { note: 1 }])
        expectRefusal(await pay(order, { metadata }), 'invalid', /^metadata/);
      expect(await linesOf(order)).to.deep.equal([]);
    });

    it("takes a paidAt from a shop's clock that is ahead as now", async () => {
      const { paidAt } = await bodyOf(pay(await newOrder(), { paidAt: inSeconds(600) }));
      expect(Date.parse(paidAt)).to.be.at.most(Date.now());
    });

    it('can wait for a checkout until a time of its choosing, once and within the hour', async () => {
      const order = await newOrder();
      expectRefusal(await act(order, 'extend', { until: inSeconds(7200) }), 'invalid', /^until/);
      expect(await bodyOf(act(order, 'extend', { until: inSeconds(60) }))).to.include({ payBy: order.payBy });
      const until = inSeconds(1800);
      for (const { payBy } of await times(2, () => bodyOf(act(order, 'extend', { until }))))
        expect(payBy).to.equal(until);
      expectRefusal(await act(order, 'extend', { until: inSeconds(2400) }), 'conflict');
    });
  });

  describe('a refund', () => {
    const it = sideBySide();
    const done = ({ id }, reference = 'back-1') =>
      stack.admin.post(`/api/admin/refunds/${id}/done`, { reference });
    const listed = async (order, status) =>
      (await allOf(stack.admin, `/api/admin/refunds?status=${status}`)).filter(
        ({ orderId }) => orderId === order.id,
      );

    it('is due until the shop says that it is done, and its buyer sees both', async () => {
      const order = await newOrder();
      await bodyOf(pay(order, { chargedMinor: 2490 }));
      await bodyOf(act(order, 'cancel'));
      expect((await seenByBuyer(order)).refund).to.deep.equal({ amountMinor: 2490, status: 'due' });

      const [line] = await listed(order, 'due');
      const answers = await times(3, () => bodyOf(done(line)));
      expect(answers[0]).to.include({ refundReference: 'back-1' }).and.have.property('refundedAt');
      expect([await listed(order, 'due'), await listed(order, 'done')]).to.deep.equal([[], [answers[2]]]);
      const refund = { amountMinor: 2490, status: 'done' };
      expect(await seenByBuyer(order)).to.deep.include({ refund });
      expect((await bodyOf(buyer().get(`/api/sales/${order.saleId}/result`))).order).to.deep.include({
        refund,
      });
      expect((await eventsAbout(stack, { id: line.id })).map(({ type }) => type)).to.have.members([
        'payment.refund_due',
        'payment.refunded',
      ]);
      expectRefusal(await done(line, 'back-2'), 'conflict', /back-1/);
    });

    it('stays due while one of several is', async () => {
      const order = await newOrder();
      for (const amountMinor of [100, 200])
        await pay(order, { reference: `pay-${amountMinor}`, amountMinor });
      const lines = await listed(order, 'due');
      await bodyOf(done(lines.find(({ amountMinor }) => amountMinor === 100)));
      expect((await seenByBuyer(order)).refund).to.deep.equal({ amountMinor: 200, status: 'due' });
    });

    it('is not found for a line that is a payment', async () => {
      const order = await newOrder();
      await bodyOf(pay(order));
      expectRefusal(await done((await linesOf(order))[0]), 'not_found');
    });
  });
});
