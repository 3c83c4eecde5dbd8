import { expect } from 'chai';
import {
  bodyOf,
  eventsAbout,
  expectRefusal,
  orderOf,
  outcomeOf,
  tally,
  times,
  untilShown,
} from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { dropRow, fallDue, skipTo } from './support/ledger.ts';
import { saleInput } from './support/stack.ts';
import { sideBySide, useStack } from './support/suite.ts';

describe('the waiting list and sizes', () => {
  const stack = useStack({ servers: 2, workers: 2, webhooks: true });
  const buyer = (index) => stack.buyer(`buyer-${index}`, { server: index });
  const terms = { stock: 1, waitlist: true, payWithinSeconds: 600, maxPerBuyer: 3 };
  const join = (index, sale, body?) => buyer(index).post(`/api/sales/${sale.id}/waitlist`, body);
  const result = (index, sale, fields) => untilShown(buyer(index), `/api/sales/${sale.id}/result`, fields);
  const cancel = (order) => bodyOf(stack.admin.post(`/api/admin/orders/${order.id}/cancel`));
  const restock = ({ id, startsAt, endsAt }, stock) =>
    bodyOf(stack.admin.put(`/api/admin/sales/${id}`, saleInput({ ...terms, startsAt, endsAt, stock })));

  /** Buyer 0 holds the only unit, and buyers 1 to `waiting` wait in that order. */
  async function soldOut(waiting, fields?) {
    const sale = await stack.createSale({ ...terms, ...fields });
    const order = await orderOf(buyer(0), sale.id);
    for (let position = 1; position <= waiting; position++) {
      expect(await bodyOf(join(position, sale))).to.deep.equal({ status: 'waiting', position });
    }
    return { sale, order };
  }

  it('serves a buyer who holds out for more when a queued ticket gives its unit up', async () => {
    const groupId = 'holding-out';
    const [sale, other] = await times(2, () => stack.createSale({ ...terms, stock: 2, groupId }));
    await bodyOf(join(1, sale, { quantity: 3, acceptFewer: false }));
    await stack.stopWorkers();
    for (const { id } of [other, sale]) await bodyOf(buyer(2).buy(id, undefined, { wait: 0 }));
    await bodyOf(stack.admin.patch(`/api/admin/sales/${sale.id}`, { stock: 3 }));
    await result(1, sale, { status: 'waiting' });
    await stack.startWorker();
    await result(2, sale, { status: 'rejected' });
    await stack.startWorker();
    await result(1, sale, { status: 'ordered' });
  });

  describe('a waiting list', () => {
    const it = sideBySide();

    it('keeps a place on a second join, closes up when one leaves, and takes them back at the end', async () => {
      const { sale } = await soldOut(3);
      expect(await bodyOf(join(2, sale))).to.deep.equal({ status: 'waiting', position: 2 });
      expect(await bodyOf(buyer(1).delete(`/api/sales/${sale.id}/waitlist`))).to.deep.equal({
        status: 'none',
      });
      await result(3, sale, { position: 2 });
      expect(await bodyOf(join(1, sale))).to.deep.equal({ status: 'waiting', position: 3 });
      await untilShown(buyer(9), `/api/sales/${sale.id}`, { state: 'sold_out', waiting: 3, unpaid: 1 });
    });

    it('keeps the place of a buyer who wants all or nothing, and leaves no unit idle for them', async () => {
      const { sale } = await soldOut(0);
      await bodyOf(join(1, sale, { quantity: 3, acceptFewer: false }));
      await bodyOf(join(2, sale));
      await restock(sale, 3);
      await result(2, sale, { status: 'ordered' });
      await result(1, sale, { status: 'waiting', position: 1 });
      await eventually(() => orderOf(buyer(3), sale.id));

      await restock(sale, 6);
      expect((await result(1, sale, { status: 'ordered' })).order).to.include({ quantity: 3 });
    });

    it('lets such a buyer join while fewer are on sale than they want', async () => {
      const sale = await stack.createSale({ ...terms, stock: 2 });
      expectRefusal(await join(1, sale, { quantity: 3 }), 'conflict', /not sold out/);
      expect(await bodyOf(join(1, sale, { quantity: 3, acceptFewer: false }))).to.include({
        status: 'waiting',
      });
      await restock(sale, 3);
      expect((await result(1, sale, { status: 'ordered' })).order).to.include({ quantity: 3 });
    });

    it('gives a crowd that joins at once one place each', async () => {
      const { sale } = await soldOut(0);
      const places = await times(30, (index) => bodyOf(join(index + 1, sale)));
      expect(places.map(({ position }) => position)).to.have.members(await times(30, (index) => index + 1));
    });

    it('is only for a sold-out sale that has one, and leaves a holder their order', async () => {
      expectRefusal(await join(1, await stack.createSale(terms)), 'conflict', /not sold out/);
      expectRefusal(await join(1, await stack.createSale({ stock: 0 })), 'conflict', /no waiting list/);
      const { sale, order } = await soldOut(0);
      expect(await bodyOf(join(0, sale))).to.deep.equal({ status: 'ordered', order });
      expect(await bodyOf(buyer(0).delete(`/api/sales/${sale.id}/waitlist`))).to.deep.equal({
        status: 'ordered',
        order,
      });
    });

    const ways = {
      cancel: ({ order }) => cancel(order),
      expiry: ({ order }) => fallDue(stack, [order]),
      restock: ({ sale }) => restock(sale, 2),
    };
    for (const [way, free] of Object.entries(ways)) {
      it(`turns a unit freed by ${way} into an order for its head, ahead of any passer-by`, async () => {
        const sale = await stack.createSale(terms);
        const { path } = await bodyOf(buyer(9).post(`/api/sales/${sale.id}/path`));
        const order = await orderOf(buyer(0), sale.id);
        for (const index of [1, 2]) await bodyOf(join(index, sale));
        const freedAt = Date.now();
        const [passing] = await Promise.all([times(10, () => buyer(9).post(path)), free({ sale, order })]);
        const promoted = (await result(1, sale, { status: 'ordered' })).order;
        expect(tally([...passing, await buyer(9).post(path)])).to.deep.equal({ sold_out: 11 });
        expect(Date.parse(promoted.payBy)).to.be.at.least(freedAt + 600_000);
        await result(2, sale, { status: 'waiting', position: 1 });
        const [event] = await eventsAbout(stack, { id: promoted.id });
        expect(event).to.deep.include({ type: 'order.created', data: promoted });
      });
    }

    it('leaves nobody waiting beside free stock', async () => {
      const { sale } = await soldOut(0);
      for (const index of [1, 2]) await bodyOf(join(index, sale, { quantity: 3 }));
      expect(await restock(sale, 5)).to.include({ remaining: 0, waiting: 0 });
      expect((await result(1, sale, { status: 'ordered' })).order).to.include({ quantity: 3 });
      expect((await result(2, sale, { status: 'ordered' })).order).to.include({
        quantity: 1,
        amountMinor: 1990,
      });
    });

    it('goes on after the end while an order is unpaid, and is then dismissed', async () => {
      const { sale, order } = await soldOut(2);
      await skipTo(stack, `sale:${sale.id}`, 'endsAt');
      await eventually(async () => (await dropRow(stack, `sale:${sale.id}`)).phase === 'closed');
      expectRefusal(await join(3, sale), 'ended');
      await cancel(order);
      const { id } = (await result(1, sale, { status: 'ordered' })).order;
      await result(2, sale, { status: 'waiting', position: 1 });
      await bodyOf(
        stack.admin.post(`/api/admin/orders/${id}/pay`, { reference: 'pay-1', amountMinor: 1990 }),
      );
      await result(2, sale, { status: 'rejected', reason: 'sold_out' });
    });
  });

  describe('sizes', () => {
    const it = sideBySide();

    it('give each buyer who races for two exactly one, and strand nothing', async () => {
      const sizes = await times(2, () => stack.createSale({ stock: 20, groupId: 'raced' }));
      const race = (index) =>
        times(2, (server) => stack.buyer(`buyer-${index}`, { server }).buy(sizes[server].id));
      for (const answers of await times(20, race)) {
        expect(answers.map((answer) => outcomeOf(answer).replace('rejected: ', ''))).to.have.members([
          'ordered',
          'limit_reached',
        ]);
      }
      await eventually(async () => {
        const [one, other] = await times(2, (size) =>
          bodyOf(stack.admin.get(`/api/admin/sales/${sizes[size].id}`)),
        );
        expect([one.sold + other.sold, one.remaining + other.remaining]).to.deep.equal([20, 20]);
      });
    });

    it('let a buyer change size by cancelling', async () => {
      const [small, large] = await times(2, () => stack.createSale({ groupId: 'changed' }));
      const order = await orderOf(buyer(0), small.id);
      expectRefusal(await buyer(0).buy(large.id), 'limit_reached');
      expect(await orderOf(buyer(0), small.id)).to.deep.equal(order);
      await cancel(order);
      await orderOf(buyer(0), large.id);
    });

    it('pass over a head of the line who has bought another size meanwhile', async () => {
      const { sale, order } = await soldOut(2, { groupId: 'awaited' });
      await orderOf(buyer(1), (await stack.createSale({ groupId: 'awaited' })).id);
      await cancel(order);
      await result(1, sale, { status: 'rejected', reason: 'limit_reached' });
      await result(2, sale, { status: 'ordered' });
    });
  });
});
