import { expect } from 'chai';
import { allOf, bodyOf, expectRefusal, linesAbout, orderOf, tally, untilShown } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { expire, lineUpCrowd, settleCrowd } from './support/ledger.ts';
import { inSeconds } from './support/stack.ts';
import { sideBySide, useStack } from './support/suite.ts';

describe('calling a sale off', () => {
  const stack = useStack();
  const buyer = (index) => stack.buyer(`buyer-${index}`);
  const pathOf = ({ id }) => `/api/admin/sales/${id}`;
  const callOff = (sale, body?) => bodyOf(stack.admin.post(`${pathOf(sale)}/call-off`, body));
  const pay = ({ id }) =>
    stack.admin.post(`/api/admin/orders/${id}/pay`, { reference: 'pay-1', amountMinor: 1990 });
  const statuses = async (sale) =>
    tally(await allOf(stack.admin, `${pathOf(sale)}/orders`), ({ status }) => status);
  const dismissed = (index, { id }) =>
    untilShown(buyer(index), `/api/sales/${id}/result`, { status: 'rejected', reason: 'ended' });

  /** Buyer 1 has paid, buyer 2 has not, and buyer 3 waits. */
  async function busySale() {
    const sale = await stack.createSale({ stock: 2, waitlist: true, payWithinSeconds: 600 });
    await bodyOf(pay(await orderOf(buyer(1), sale.id)));
    const unpaid = await orderOf(buyer(2), sale.id);
    await bodyOf(buyer(3).post(`/api/sales/${sale.id}/waitlist`));
    return { sale, unpaid };
  }

  describe('one at a time', () => {
    const it = sideBySide();

    it('dismisses the line, cancels what is unpaid, and makes no new order', async () => {
      const { sale, unpaid } = await busySale();
      expect(await callOff(sale)).to.include({
        state: 'ended',
        calledOff: true,
        waiting: 0,
        unpaid: 0,
        paid: 1,
      });
      await dismissed(3, sale);
      await eventually(async () => expectRefusal(await buyer(4).buy(sale.id), 'ended'));
      expectRefusal(await buyer(4).post(`/api/sales/${sale.id}/waitlist`), 'ended');
      expectRefusal(await pay(unpaid), 'refund_due');
      expect(await statuses(sale)).to.deep.equal({ paid: 1, cancelled: 1 });
    });

    it('cancels paid orders only when asked, with one refund each', async () => {
      const { sale } = await busySale();
      await callOff(sale);
      for (const cancelPaid of [true, true, false]) await callOff(sale, { cancelPaid });
      expect(await statuses(sale)).to.deep.equal({ cancelled: 2 });
      expect(await linesAbout(stack, { saleId: sale.id, type: 'refund_due' })).to.have.length(1);
    });

    it('is for good: no edit reopens it, and no late payment gets in', async () => {
      const sale = await stack.createSale({ payWithinSeconds: 600 });
      const order = await orderOf(buyer(1), sale.id);
      await expire(stack, order);
      await callOff(sale);
      expectRefusal(
        await stack.admin.patch(pathOf(sale), { endsAt: inSeconds(3600) }),
        'conflict',
        /called off/,
      );
      expectRefusal(await pay(order), 'refund_due');
    });

    it('dismisses the entries of a raffle, which is never drawn', async () => {
      const sale = await stack.createSale({ mode: 'raffle' });
      await bodyOf(buyer(1).buy(sale.id));
      await callOff(sale);
      await dismissed(1, sale);
      expect(await bodyOf(buyer(1).get(`/api/sales/${sale.id}/draw`))).not.to.have.property('entries');
      expect(await statuses(sale)).to.deep.equal({});
    });

    it('works before the start', async () => {
      const sale = await stack.createSale({ startsAt: inSeconds(600) });
      expect(await callOff(sale)).to.include({ state: 'ended' });
      await eventually(async () => expectRefusal(await buyer(1).buy(sale.id), 'ended'));
    });

    it('is the way to end a line, since a waiting list in use cannot be switched off', async () => {
      const { sale } = await busySale();
      const switchOff = () => stack.admin.patch(pathOf(sale), { waitlist: false });
      expectRefusal(await switchOff(), 'conflict', /^waitlist/);
      await bodyOf(buyer(3).delete(`/api/sales/${sale.id}/waitlist`));
      await bodyOf(switchOff());
      expectRefusal(await buyer(3).post(`/api/sales/${sale.id}/waitlist`), 'conflict');
    });
  });

  it('reaches everyone of a large sale, in steps', async () => {
    const sale = await stack.createSale({ stock: 2000, waitlist: true, payWithinSeconds: 600 });
    await settleCrowd(stack, `sale:${sale.id}`, 2000);
    await lineUpCrowd(stack, `sale:${sale.id}`, 2000);
    expect((await callOff(sale)).waiting).to.be.within(1, 1999);
    await untilShown(stack.admin, pathOf(sale), { waiting: 0, unpaid: 0, sold: 0 });
  });

  it('rejects a ticket that is still in the queue', async () => {
    const sale = await stack.createSale();
    await stack.stopWorkers();
    await bodyOf(buyer(1).buy(sale.id, undefined, { wait: 0 }));
    await callOff(sale);
    await stack.startWorker();
    await dismissed(1, sale);
  });
});
