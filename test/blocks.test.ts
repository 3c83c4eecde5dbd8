import { expect } from 'chai';
import { allOf, bodyOf, expectRefusal, linesAbout, orderOf, times, untilShown } from './support/answers.ts';
import { buyersOf, drawNow, enter, resultOf } from './support/entrants.ts';
import { eventually } from './support/eventually.ts';
import { expire } from './support/ledger.ts';
import { useStack, withEngineOf } from './support/suite.ts';

describe('a block', () => {
  const stack = useStack({ servers: 2 });
  const block = (userId, body = {}) =>
    bodyOf(stack.admin.put(`/api/admin/blocks/${encodeURIComponent(userId)}`, body));
  const statusOf = async ({ id }) => (await bodyOf(stack.admin.get(`/api/admin/orders/${id}`))).status;
  const pay = ({ id }) =>
    stack.admin.post(`/api/admin/orders/${id}/pay`, { reference: id, amountMinor: 1990 });

  it('stops a buyer everywhere, hands their units on, and can be lifted', async () => {
    const [scalper, next] = buyersOf(stack, 'everywhere', 2);
    const [held, lined, raffle, open, envelope] = await Promise.all([
      stack.createSale({ stock: 1, waitlist: true, payWithinSeconds: 600 }),
      stack.createSale({ stock: 0, waitlist: true }),
      stack.createSale({ mode: 'raffle' }),
      stack.createSale(),
      stack.createEnvelope(),
    ]);
    const order = await orderOf(scalper, held.id);
    await bodyOf(next.post(`/api/sales/${held.id}/waitlist`));
    await bodyOf(scalper.post(`/api/sales/${lined.id}/waitlist`));
    await enter(raffle, [scalper]);
    const { path } = await bodyOf(scalper.post(`/api/sales/${open.id}/path`));

    expect(await block(scalper.userId, { reason: 'Resells' })).to.include({
      reason: 'Resells',
      operator: 'admin-token',
    });
    expect(await statusOf(order)).to.equal('cancelled');
    expect(await resultOf(next, held)).to.include({ status: 'ordered' });
    for (const sale of [lined, raffle])
      expect(await resultOf(scalper, sale)).to.deep.equal({ status: 'rejected', reason: 'blocked' });
    for (const call of [
      scalper.post(path),
      scalper.buy(raffle.id),
      scalper.post(`/api/sales/${lined.id}/waitlist`),
      scalper.claim(envelope.id),
      scalper.post('/api/codes', { code: 'any' }),
    ]) {
      const answer = await call;
      expectRefusal(answer, 'blocked');
      expect(JSON.stringify(answer.body)).not.to.include('Resells');
    }
    const elsewhere = stack.buyer(scalper.userId, { server: 1 });
    await eventually(async () =>
      expectRefusal(await elsewhere.post(`/api/sales/${open.id}/path`), 'blocked'),
    );
    expect((await drawNow(stack, raffle)).entries).to.deep.equal([]);

    await block(scalper.userId, { reason: 'Resells' });
    for (let time = 0; time < 2; time++)
      await bodyOf(stack.admin.delete(`/api/admin/blocks/${scalper.userId}`));
    expectRefusal(await stack.admin.get(`/api/admin/blocks/${scalper.userId}`), 'not_found');
    await eventually(() => orderOf(elsewhere, open.id));
    const history = await allOf(stack.admin, `/api/admin/changes?subject=buyer:${scalper.userId}`);
    expect(history.map(({ action }) => action)).to.deep.equal(['unblock', 'block']);
  });

  it('turns away a ticket that is already queued', async () => {
    const sale = await stack.createSale({ stock: 1 });
    await stack.stopWorkers();
    const buyer = stack.buyer('queued');
    expect((await buyer.buy(sale.id, {}, { wait: 0 })).status).to.equal(202);
    await block('queued');
    await stack.startWorker();
    await untilShown(buyer, `/api/sales/${sale.id}/result`, { status: 'rejected', reason: 'blocked' });
    await eventually(() => orderOf(stack.buyer('honest'), sale.id));
  });

  it('leaves what is paid unless told otherwise, and lets no expired order come back', async () => {
    const userId = `${'名'.repeat(126)}/?`;
    const sales = await times(3, (index) => stack.createSale({ payWithinSeconds: index === 0 ? null : 600 }));
    const [confirmed, paid, expired] = await times(3, (index) =>
      orderOf(stack.buyer(userId), sales[index].id),
    );
    await bodyOf(pay(paid));
    await expire(stack, expired);
    await block(userId);
    expect([await statusOf(confirmed), await statusOf(paid)]).to.deep.equal(['confirmed', 'paid']);
    expectRefusal(await pay(expired), 'refund_due');

    await block(userId, { cancelOrders: true });
    expect([await statusOf(confirmed), await statusOf(paid)]).to.deep.equal(['cancelled', 'cancelled']);
    expect(await linesAbout(stack, { orderId: paid.id, type: 'refund_due' })).to.have.length(1);
  });

  it('is finished by a worker if the server that took it dies first', async () => {
    const sale = await stack.createSale({ payWithinSeconds: 600 });
    const order = await orderOf(stack.buyer('half-done'), sale.id);
    await withEngineOf(stack, ({ db }) =>
      db.transaction(async (trx) => {
        const version = Date.now() + 1000;
        const row = {
          user_id: 'half-done',
          version,
          blocked_at: Date.now(),
          operator: 'admin-token',
          cancel_orders: 0,
          sweep_at: 0,
        };
        await trx('blocks').insert(row);
        await trx('shop').update({ blocks_version: version });
      }),
    );
    await eventually(async () => (await statusOf(order)) === 'cancelled');
  });

  it('is one of many, which are listed newest first and forgotten with a ledger that went back', async () => {
    const sale = await stack.createSale();
    const { blocks_version: before } = await stack.db('shop').first();
    await times(150, (index) => block(`many-${index}`));
    await block('newest');
    const listed = await allOf(stack.admin, '/api/admin/blocks');
    expect(listed[0].userId).to.equal('newest');
    expect(listed.filter(({ userId }) => userId.startsWith('many-'))).to.have.length(150);

    await stack.db('blocks').where('version', '>', before).delete();
    await stack.db('shop').update({ blocks_version: before });
    await eventually(() => orderOf(stack.buyer('newest'), sale.id));
  });
});
