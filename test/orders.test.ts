import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { byId } from '../core/collections.ts';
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
import { dropRow, fallDue, lineUpCrowd, settleCrowd, skipTo } from './support/ledger.ts';
import { sideBySide, useStack } from './support/suite.ts';

describe("an order's life", () => {
  const env = { SECKILL_CHECKOUT_URL: 'https://shop.example/checkout?from=seckill' };
  const stack = useStack({ workers: 2, webhooks: true, env });
  const act = (order, action, body?) => stack.admin.post(`/api/admin/orders/${order.id}/${action}`, body);
  const pay = (order, reference = 'pay-1', amountMinor = 1990) =>
    act(order, 'pay', { reference, amountMinor });
  const shown = (order, fields) => untilShown(stack.admin, `/api/admin/orders/${order.id}`, fields);
  const typesOf = (items) => items.map(({ type, reason }) => (reason ? `${type}: ${reason}` : type));
  const lines = async (order) => typesOf(await linesAbout(stack, { orderId: order.id }));
  const events = async (fields) => typesOf(await eventsAbout(stack, fields));
  const buyer = () => stack.buyer('buyer-1');
  const newOrder = async (fields?) => orderOf(buyer(), (await stack.createSale(fields)).id);

  describe('one at a time', () => {
    const it = sideBySide();

    it('is unpaid for 15 minutes by default, with a way to the checkout', async () => {
      const order = await newOrder();
      expect(order).to.include({
        status: 'unpaid',
        checkoutUrl: `${env.SECKILL_CHECKOUT_URL}&order=${order.id}`,
      });
      expect(Date.parse(order.payBy) - Date.parse(order.createdAt)).to.equal(900_000);
      expect(await bodyOf(buyer().get(`/api/orders/${order.id}`))).to.deep.equal(order);
    });

    it('is confirmed at once in a free sale, and where there is no window', async () => {
      for (const fields of [{ priceMinor: 0 }, { payWithinSeconds: null }]) {
        const order = await newOrder(fields);
        expect(order).to.include({ status: 'confirmed' }).and.not.have.any.keys('payBy', 'checkoutUrl');
        expectRefusal(await buyer().post(`/api/orders/${order.id}/cancel`), 'conflict', /confirmed/);
        expect(await bodyOf(act(order, 'cancel'))).to.include({ status: 'cancelled' });
      }
    });

    it('takes one payment notice five times as one payment', async () => {
      const order = await newOrder();
      const answers = [...(await times(4, () => bodyOf(pay(order)))), await bodyOf(pay(order))];
      for (const answer of answers) expect(answer).to.deep.equal(answers[0]);
      expect(answers[0])
        .to.include({ status: 'paid', reference: 'pay-1' })
        .and.not.have.any.keys('checkoutUrl');
      expect(answers[0].version).to.be.above(order.version);
      expect(await lines(order)).to.deep.equal(['payment']);
      expect(await events({ id: order.id })).to.have.members(['order.created', 'order.paid']);
    });

    it('records a wrong amount and a second payment once each, as refunds due', async () => {
      const order = await newOrder();
      for (const answer of await times(2, () => pay(order, 'pay-1', 1989)))
        expectRefusal(answer, 'refund_due');
      await shown(order, { status: 'unpaid' });
      await bodyOf(pay(order, 'pay-2'));
      for (const answer of await times(2, () => pay(order, 'PAY-2'))) expectRefusal(answer, 'refund_due');
      await shown(order, { status: 'paid', reference: 'pay-2' });
      expect(await lines(order)).to.have.members([
        'refund_due: wrong_amount',
        'payment',
        'refund_due: duplicate',
      ]);
      expect(await events({ orderId: order.id })).to.deep.equal(['payment.refund_due', 'payment.refund_due']);
    });

    it('leaves the unit with its next buyer when a payment comes after expiry', async () => {
      const late = await newOrder({ stock: 1 });
      await fallDue(stack, [late]);
      const next = await eventually(() => orderOf(stack.buyer('buyer-2'), late.saleId));
      for (const answer of await times(3, () => pay(late))) expectRefusal(answer, 'refund_due', /too late/);
      expect(await lines(late)).to.deep.equal(['refund_due: late']);
      await shown(next, { status: 'unpaid' });
      const result = await bodyOf(buyer().get(`/api/sales/${late.saleId}/result`));
      expect(result).to.nested.include({ status: 'ordered', 'order.status': 'expired' });
    });

    it('expires by itself at its deadline, after which its buyer may try again', async () => {
      const order = await newOrder({ stock: 1, payWithinSeconds: 1 });
      await shown(order, { status: 'expired' });
      const expired = (await eventsAbout(stack, { id: order.id })).find(
        ({ type }) => type === 'order.expired',
      );
      expect(Date.parse(expired.timestamp)).to.be.at.least(Date.parse(order.payBy));
      const again = await eventually(() => orderOf(buyer(), order.saleId));
      expect(again.id).not.to.equal(order.id);
    });

    it('keeps its deadline when its buyer buys again', async () => {
      const order = await newOrder();
      expect(await orderOf(buyer(), order.saleId)).to.deep.equal(order);
    });

    it('is extended once, and only while unpaid', async () => {
      const order = await newOrder({ payWithinSeconds: 600 });
      for (const { payBy } of await times(3, () => bodyOf(act(order, 'extend')))) {
        expect(Date.parse(payBy) - Date.parse(order.payBy)).to.equal(600_000);
      }
      await stack.db('drops').where('id', `sale:${order.saleId}`).update({ pay_due_at: Date.now() });
      await eventually(async () => (await dropRow(stack, `sale:${order.saleId}`)).pay_due_at > Date.now());
      await bodyOf(pay(order));
      expectRefusal(await act(order, 'extend'), 'conflict', /paid/);
    });

    it('is cancelled after payment by an operator alone, with one refund due', async () => {
      const order = await newOrder({ stock: 1 });
      await bodyOf(pay(order));
      expectRefusal(await buyer().post(`/api/orders/${order.id}/cancel`), 'conflict', /paid/);
      await times(2, () => bodyOf(act(order, 'cancel')));
      expect(await bodyOf(pay(order)), 'a repeated notice').to.include({ status: 'cancelled' });
      expect(await lines(order)).to.have.members(['payment', 'refund_due: cancelled']);
      expect(await events({ orderId: order.id })).to.deep.equal(['payment.refund_due']);
      await untilShown(stack.admin, `/api/admin/sales/${order.saleId}`, { remaining: 1, paid: 0 });
    });

    it('can still be paid after its sale has ended', async () => {
      const order = await newOrder();
      await skipTo(stack, `sale:${order.saleId}`, 'endsAt');
      await eventually(async () => (await dropRow(stack, `sale:${order.saleId}`)).phase === 'closed');
      expect(await bodyOf(pay(order))).to.include({ status: 'paid' });
    });

    it('answers not_found for an order that does not exist', async () => {
      for (const id of ['0'.repeat(21), 'nonsense']) expectRefusal(await pay({ id }), 'not_found');
    });
  });

  it('leaves each of 100 orders paid, or expired with a refund due, when notices meet their deadlines', async () => {
    const sale = await stack.createSale({ stock: 100, waitlist: true });
    await settleCrowd(stack, `sale:${sale.id}`, 100);
    await lineUpCrowd(stack, `sale:${sale.id}`, 100);
    const orders = await allOf(stack.admin, `/api/admin/sales/${sale.id}/orders`);
    await times(5, (round) => fallDue(stack, orders.slice(20 * round, 20 * round + 20), Date.now() + 300));
    const answers = await times(100, async (index) => {
      await sleep(index * 20);
      return times(2, () => pay(orders[index]));
    });
    const statement = await linesAbout(stack, { saleId: sale.id });
    const now = byId(await allOf(stack.admin, `/api/admin/sales/${sale.id}/orders`));
    const after = orders.map(({ id }) => now.get(id));
    for (const [index, { id, status }] of after.entries()) {
      const [code, line] = { paid: [200, 'payment'], expired: [409, 'refund_due: late'] }[status];
      expect(tally(answers[index], (answer) => answer.status)).to.deep.equal({ [code]: 2 });
      expect(typesOf(statement.filter(({ orderId }) => orderId === id))).to.deep.equal([line]);
    }
    expect(tally(after, ({ status }) => status).expired, 'the deadline really passed').to.be.above(0);
  });

  it('expires more orders than one turn takes, and spares the one that is not due', async () => {
    const sale = await stack.createSale({ stock: 2001, rehearsal: true });
    const [, ...due] = await settleCrowd(stack, `sale:${sale.id}`, 2001);
    await fallDue(
      stack,
      due.map(({ id }) => ({ id, saleId: sale.id })),
    );
    await untilShown(buyer(), `/api/sales/${sale.id}`, { remaining: 2000, unpaid: 1 });
  });
});
