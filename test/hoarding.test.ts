import { expect } from 'chai';
import { bodyOf, expectRefusal, orderOf, times, untilShown } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { expire, wipeGate } from './support/ledger.ts';
import { sideBySide, useStack } from './support/suite.ts';

describe('a buyer who orders and lets go', () => {
  const stack = useStack();
  const it = sideBySide();
  const buyer = (index = 1) => stack.buyer(`buyer-${index}`);
  const newSale = (fields?) => stack.createSale({ payWithinSeconds: 600, ...fields });
  const cancel = ({ id }) => bodyOf(buyer().post(`/api/orders/${id}/cancel`));
  const order = ({ id }, body?) => eventually(() => orderOf(buyer(), id, body));
  const untilRefused = (sale, userId = 1) =>
    eventually(async () => expectRefusal(await buyer(userId).buy(sale.id), 'too_many_attempts'));

  it('has three attempts by default, which leaves the stock to the others', async () => {
    const sale = await newSale({ stock: 3, maxPerBuyer: 3 });
    expect(sale.maxAttempts).to.equal(3);
    for (let attempt = 0; attempt < 3; attempt++) await cancel(await order(sale, { quantity: 3 }));
    await untilRefused(sale);
    await times(3, (index) => eventually(() => orderOf(buyer(index + 2), sale.id)));
  });

  it('cannot get past the limit with a path from before, or a gate that was rebuilt', async () => {
    const sale = await newSale({ maxAttempts: 1 });
    const { path } = await bodyOf(buyer().post(`/api/sales/${sale.id}/path`));
    await cancel(await order(sale));
    const { body } = await buyer().post(path, {}, { prefer: 'wait=10' });
    expect(body.code ?? body.reason).to.equal('too_many_attempts');
    await wipeGate(stack, `sale:${sale.id}`);
    await untilRefused(sale);
  });

  it('uses them up by expiry too, and across the sizes of a group', async () => {
    const sizes = await times(3, () => newSale({ groupId: 'runner', maxAttempts: 2 }));
    await expire(stack, await order(sizes[0]));
    await cancel(await order(sizes[1]));
    for (const size of sizes) await untilRefused(size);
  });

  it('cannot go round it by the waiting list', async () => {
    const sale = await newSale({ stock: 1, waitlist: true, maxAttempts: 1 });
    await cancel(await order(sale));
    await eventually(() => orderOf(buyer(2), sale.id));
    expectRefusal(await buyer().post(`/api/sales/${sale.id}/waitlist`), 'too_many_attempts');
  });

  it("loses none to an operator's cancel, or to an expiry that a payment undid", async () => {
    const sale = await newSale({ maxAttempts: 1 });
    const first = await order(sale);
    await expire(stack, first);
    await bodyOf(
      stack.admin.post(`/api/admin/orders/${first.id}/pay`, { reference: 'p', amountMinor: 1990 }),
    );
    await bodyOf(stack.admin.post(`/api/admin/orders/${first.id}/cancel`));
    expect(await order(sale)).to.include({ status: 'unpaid' });
  });

  it('may go on where there is no limit, or once an operator has raised it', async () => {
    const sale = await newSale({ maxAttempts: null });
    for (let attempt = 0; attempt < 4; attempt++) await cancel(await order(sale));
    await bodyOf(stack.admin.patch(`/api/admin/sales/${sale.id}`, { maxAttempts: 4 }));
    await untilRefused(sale);
    await bodyOf(stack.admin.patch(`/api/admin/sales/${sale.id}`, { maxAttempts: 5 }));
    await order(sale);
    await untilShown(buyer(), `/api/sales/${sale.id}`, { remaining: 9 });
  });
});
