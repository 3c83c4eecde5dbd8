import { expect } from 'chai';
import {
  allOf,
  bodyOf,
  expectRefusal,
  linesAbout,
  orderOf,
  sumOf,
  tally,
  times,
  untilShown,
} from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { dropRow, gateKey, settleCrowd, skipTo, untilFinished } from './support/ledger.ts';
import { scrape } from './support/metrics.ts';
import { inSeconds } from './support/stack.ts';
import { sideBySide, useStack } from './support/suite.ts';

describe('a ledger that went back', () => {
  const stack = useStack({
    servers: 2,
    webhooks: true,
    damaging: true,
    env: { SECKILL_CHECKOUT_URL: 'https://shop.example/checkout', SECKILL_USER_ENVELOPE_MAX_MINOR: '1000' },
  });
  const buyer = (index) => stack.buyer(`buyer-${index}`, { server: index });
  const newSale = (fields?) => stack.createSale({ stock: 5, payWithinSeconds: 600, ...fields });
  const pay = ({ id }) =>
    stack.admin.post(`/api/admin/orders/${id}/pay`, { reference: `pay-${id}`, amountMinor: 1990 });
  const auditOf = async ({ id }) => (await bodyOf(stack.admin.get(`/api/admin/audit?id=${id}`))).drops[0];
  const heard = (type, id) =>
    stack.receiver.events.filter(
      (event) => event.type === type && (event.data.id === id || event.data.envelopeId === id),
    );
  const untilStored = ({ id }, fields) => untilShown(stack.admin, `/api/admin/orders/${id}`, fields);

  /** Gives the function that takes one drop's rows and events back to now, behind the back of every process. */
  async function backUp(dropId) {
    const tables = {
      drops: (db) => db('drops').where('id', dropId),
      claims: (db) => db('claims').where('drop_id', dropId),
      movements: (db) => db('movements').where('drop_id', dropId),
      events: (db) => db('events').where('body', 'like', `%${dropId.split(':')[1]}%`),
    };
    const copies = await Promise.all(Object.values(tables).map((rowsIn) => rowsIn(stack.db)));
    return () =>
      stack.db.transaction(
        async (trx) => {
          for (const [index, [name, rowsIn]] of Object.entries(tables).entries()) {
            await trx(name)
              .whereIn('id', await rowsIn(trx).pluck('id'))
              .delete();
            // MySQL works those two columns out.
            for (const { live: _live, turn: _turn, ...row } of copies[index]) await trx(name).insert(row);
          }
        },
        { isolationLevel: 'read committed' },
      );
  }

  describe('with Redis intact', () => {
    after(() => untilShown(stack.admin, '/api/admin/audit', { ok: true }));
    const it = sideBySide();

    it('gets its orders and payments back, and sells no unit twice', async () => {
      const sale = await newSale();
      const first = await orderOf(buyer(0), sale.id);
      const restore = await backUp(`sale:${sale.id}`);
      const later = await times(4, (index) => orderOf(buyer(index + 1), sale.id));
      for (const order of [first, ...later.slice(1)]) await bodyOf(pay(order));
      await eventually(() => heard('order.paid', later[3].id).length === 1);
      await restore();

      expectRefusal(await buyer(9).buy(sale.id), 'sold_out');
      expect(await bodyOf(pay(later[0])), 'an order that was lost can be paid').to.include({
        status: 'paid',
      });
      for (const order of [first, ...later])
        await untilStored(order, { status: 'paid', reference: `pay-${order.id}` });
      expect(tally(await linesAbout(stack, { saleId: sale.id }), ({ type }) => type)).to.deep.equal({
        payment: 5,
      });
      expect(await auditOf(sale)).to.include({ ok: true });
      expect(
        stack.logs.some(({ dropId, level }) => dropId === `sale:${sale.id}` && ['error', 50].includes(level)),
      ).to.equal(true);
      expect((await scrape(stack.admin)).sum('went_back_seconds')).to.be.below(60);

      for (const type of ['order.created', 'order.paid']) {
        await eventually(() => heard(type, later[3].id).length === 2);
        expect(new Set(heard(type, later[3].id).map(({ id }) => id)).size, `${type} keeps its id`).to.equal(
          1,
        );
      }
    });

    it('gets back a cancellation, and the order that the line made of it', async () => {
      const sale = await newSale({ stock: 1, waitlist: true });
      const first = await bodyOf(pay(await orderOf(buyer(0), sale.id)));
      const restore = await backUp(`sale:${sale.id}`);
      for (const index of [1, 2]) await bodyOf(buyer(index).post(`/api/sales/${sale.id}/waitlist`));
      await bodyOf(stack.admin.post(`/api/admin/orders/${first.id}/cancel`));
      const { order } = await untilShown(buyer(1), `/api/sales/${sale.id}/result`, { status: 'ordered' });
      await restore();

      await untilStored(order, { status: 'unpaid' });
      await untilStored(first, { status: 'cancelled', refund: { amountMinor: 1990, status: 'due' } });
      await untilShown(buyer(2), `/api/sales/${sale.id}/result`, { status: 'waiting', position: 1 });
    });

    it('gets back a whole sale that it never had', async () => {
      const restore = await backUp('sale:newer');
      const sale = await newSale({ id: 'newer', title: 'Kettle' });
      const order = await orderOf(buyer(0), sale.id);
      await restore();
      await untilStored(order, { status: 'unpaid' });
      await untilShown(stack.admin, '/api/admin/sales/newer', { title: 'Kettle', stock: 5, remaining: 4 });
    });

    it('gets back a sale that nobody has bought from yet', async () => {
      const restore = await backUp('sale:tomorrow');
      await newSale({ id: 'tomorrow', startsAt: inSeconds(600) });
      await eventually(() =>
        stack.redis.sismember(`${stack.namespace}:gated`, 'sale:tomorrow').then(Boolean),
      );
      await restore();
      await untilShown(stack.admin, '/api/admin/sales/tomorrow', { state: 'upcoming', stock: 5 });
    });

    it('gets back a cut of the stock, and a refund that was done', async () => {
      const sale = await newSale({ stock: 3 });
      const orders = await times(3, async (index) => bodyOf(pay(await orderOf(buyer(index), sale.id))));
      const cancel = ({ id }) => bodyOf(stack.admin.post(`/api/admin/orders/${id}/cancel`));
      await cancel(orders[0]);
      const restore = await backUp(`sale:${sale.id}`);
      const [line] = await linesAbout(stack, { orderId: orders[0].id, type: 'refund_due' });
      await bodyOf(stack.admin.post(`/api/admin/refunds/${line.id}/done`, { reference: 'back-1' }));
      await cancel(orders[1]);
      await bodyOf(stack.admin.patch(`/api/admin/sales/${sale.id}`, { stock: 1 }));
      await restore();

      await untilStored(orders[0], { refund: { amountMinor: 1990, status: 'done' } });
      await untilShown(stack.admin, `/api/admin/sales/${sale.id}`, { stock: 1, remaining: 0 });
      const due = (await allOf(stack.admin, '/api/admin/refunds?status=due')).filter(
        ({ saleId }) => saleId === sale.id,
      );
      expect(due.map(({ orderId }) => orderId)).to.deep.equal([orders[1].id]);
    });

    it('takes the repeat of a notice that it has put back as that same notice', async () => {
      const order = await orderOf(buyer(0), (await newSale()).id);
      await bodyOf(buyer(0).post(`/api/orders/${order.id}/cancel`));
      const restore = await backUp(`sale:${order.saleId}`);
      expectRefusal(await pay(order), 'refund_due');
      await restore();
      expectRefusal(await pay(order), 'refund_due');
      expect(await linesAbout(stack, { orderId: order.id })).to.have.length(1);
    });

    it("gets back the payment for a user's envelope", async () => {
      const offer = { amountMinor: 500, currency: 'CNY', shares: 2 };
      const { id } = await bodyOf(buyer(0).post('/api/envelopes', offer, { 'idempotency-key': 'key-1' }));
      const restore = await backUp(`envelope:${id}`);
      const payFor = () =>
        bodyOf(stack.admin.post(`/api/admin/envelopes/${id}/pay`, { reference: 'pay-1', amountMinor: 500 }));
      await payFor();
      await restore();
      expect(await payFor()).to.include({ state: 'open' });
      expect((await linesAbout(stack, { envelopeId: id })).map(({ type }) => type)).to.deep.equal([
        'payment',
      ]);
    });

    it("gets an envelope's shares back, and pays out no more than it holds", async () => {
      const envelope = await stack.createEnvelope({ shares: 5, amountMinor: 1000 });
      const restore = await backUp(`envelope:${envelope.id}`);
      const before = await times(3, (index) => bodyOf(buyer(index).claim(envelope.id)));
      await restore();
      const after = await times(6, (index) => eventually(() => buyer(index + 3).claim(envelope.id)));
      const shares = [...before, ...after.map(({ body }) => body)].flatMap(({ share }) => share ?? []);
      expect([shares.length, sumOf(shares, 'amountMinor')]).to.deep.equal([5, 1000]);
      await eventually(() =>
        expect(new Set(heard('envelope.share_claimed', envelope.id).map(({ id }) => id)).size).to.equal(5),
      );
    });
  });

  describe('and more besides', () => {
    it('does not draw a raffle again that had finished, and tells the operator', async () => {
      const sale = await newSale({ mode: 'raffle', stock: 1, payWithinSeconds: null });
      const dropId = `sale:${sale.id}`;
      await bodyOf(buyer(0).buy(sale.id));
      const restore = await backUp(dropId);
      await bodyOf(buyer(1).buy(sale.id));
      await skipTo(stack, dropId, 'endsAt');
      await untilFinished(stack, dropId);
      await restore();

      await untilShown(stack.admin, `/api/admin/sales/${sale.id}`, { state: 'ended', paused: true, sold: 0 });
      await eventually(async () => expectRefusal(await buyer(2).buy(sale.id), 'ended'));
      expect((await auditOf(sale)).problems.map(({ check }) => check)).to.include('lost');
      await bodyOf(stack.admin.post(`/api/admin/sales/${sale.id}/call-off`));
      expect((await auditOf(sale)).problems.map(({ check }) => check)).not.to.include('lost');
    });

    it('does not open an envelope again that had been emptied', async () => {
      const { id } = await stack.createEnvelope({ shares: 1 });
      const restore = await backUp(`envelope:${id}`);
      await bodyOf(buyer(0).claim(id));
      await untilFinished(stack, `envelope:${id}`);
      await restore();
      await eventually(async () => (await dropRow(stack, `envelope:${id}`)).phase === 'finished');
      expect((await buyer(1).claim(id)).status).to.equal(409);
      await bodyOf(stack.admin.post(`/api/admin/envelopes/${id}/cancel`));
      expect(await linesAbout(stack, { envelopeId: id }), 'nothing is paid out again').to.deep.equal([]);
    });

    it('is found out though a queued ticket would take it to the same version', async () => {
      const sale = await newSale();
      const restore = await backUp(`sale:${sale.id}`);
      const lost = await orderOf(buyer(0), sale.id);
      await stack.stopWorkers();
      await bodyOf(buyer(1).buy(sale.id, undefined, { wait: 0 }));
      await restore();
      await stack.startWorker();

      const { order } = await untilShown(buyer(1), `/api/sales/${sale.id}/result`, { status: 'ordered' });
      for (const each of [lost, order]) await untilStored(each, { status: 'unpaid' });
      await untilShown(buyer(0), `/api/sales/${sale.id}`, { remaining: 3 });
    });

    it('pauses a sale whose units were sold again out of sight of its gate, and names the orders', async () => {
      const sale = await newSale({ stock: 2 });
      const dropId = `sale:${sale.id}`;
      const restore = await backUp(dropId);
      const orders = await times(2, (index) => orderOf(buyer(index), sale.id));
      await Promise.all([stack.stopWorkers(), stack.stopServers()]);
      const keys = ['gate', 'holders', 'pending'].map((part) => gateKey(stack, dropId, part));
      for (const key of keys) await stack.redis.rename(key, `${key}:away`);
      await restore();
      await settleCrowd(stack, dropId, 1);
      for (const key of keys) await stack.redis.rename(`${key}:away`, key);
      await Promise.all([stack.startServer(), stack.startWorker()]);

      await untilShown(stack.admin, `/api/admin/sales/${sale.id}`, { paused: true, sold: 2 });
      const stored = (await allOf(stack.admin, `/api/admin/sales/${sale.id}/orders`)).map(({ id }) => id);
      const [lost, ...others] = orders.filter(({ id }) => !stored.includes(id));
      expect(others).to.deep.equal([]);
      const { problems } = await auditOf(sale);
      expect(problems.find(({ check }) => check === 'lost').detail)
        .to.include(lost.id)
        .and.include(lost.userId);
      expect((await scrape(stack.admin)).sum('lost_claims')).to.equal(1);

      await bodyOf(stack.admin.post(`/api/admin/sales/${sale.id}/resume`));
      await eventually(async () => (await auditOf(sale)).ok);
    });
  });
});
