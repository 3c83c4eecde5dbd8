import { expect } from 'chai';
import { allOf, bodyOf, orderOf, untilShown } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { useStack } from './support/suite.ts';

describe('events that the shop did not take', () => {
  const stack = useStack({ webhooks: true });
  const replay = (body?) => bodyOf(stack.admin.post('/api/admin/events/replay', body));
  const countsAre = (counts) => untilShown(stack.admin, '/api/admin/events/counts', counts);

  it('are counted, and replayed all at once', async () => {
    // The pause keeps them from being retried by themselves.
    stack.receiver.answer = (_event, _request, response) => (response.setHeader('retry-after', '3600'), 500);
    const { id } = await stack.createSale();
    for (const buyer of ['buyer-1', 'buyer-2', 'buyer-3']) await orderOf(stack.buyer(buyer), id);
    await countsAre({ pending: 0, retrying: 3, failed: 0 });
    const [given] = await allOf(stack.admin, '/api/admin/events');
    await stack.db('events').where('id', given.id).update({ status: 'failed', next_attempt_at: null });
    await countsAre({ retrying: 2, failed: 1 });

    expect(await replay({ status: 'failed' })).to.deep.equal({ replayed: 1 });
    await countsAre({ pending: 0, retrying: 3, failed: 0 });
    stack.receiver.answer = () => 204;
    expect(await replay()).to.deep.equal({ replayed: 3 });
    await eventually(() => stack.receiver.events.length >= 3);
    await countsAre({ pending: 0, retrying: 0, failed: 0 });

    expect(await replay()).to.deep.equal({ replayed: 0 });
    const history = await allOf(stack.admin, '/api/admin/changes?kind=event');
    expect(history.map(({ fields }) => fields.replayed.to)).to.deep.equal([3, 1]);
  });

  it('are found by their order, with those about its refund', async () => {
    const { id: saleId } = await stack.createSale();
    const { id, amountMinor } = await orderOf(stack.buyer('buyer-1'), saleId);
    await orderOf(stack.buyer('buyer-2'), saleId);
    await bodyOf(stack.admin.post(`/api/admin/orders/${id}/pay`, { reference: 'pay-1', amountMinor }));
    await bodyOf(stack.admin.post(`/api/admin/orders/${id}/cancel`));
    const events = await allOf(stack.admin, `/api/admin/events?orderId=${id}`);
    expect(events.map(({ type }) => type)).to.have.members([
      'order.created',
      'order.paid',
      'order.cancelled',
      'payment.refund_due',
    ]);
  });
});
