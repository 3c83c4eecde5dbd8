import { expect } from 'chai';
import {
  allOf,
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
import { dropRow, fallDue, gateKey } from './support/ledger.ts';
import { saleInput } from './support/stack.ts';
import { useStack } from './support/suite.ts';

describe('stock', () => {
  const stack = useStack({ servers: 2, workers: 2, webhooks: true });
  const buyer = (index) => stack.buyer(`buyer-${index}`, { server: index });
  const ordersOf = (sale) => allOf(stack.admin, `/api/admin/sales/${sale.id}/orders`);
  const counts = (sale, fields) => untilShown(stack.admin, `/api/admin/sales/${sale.id}`, fields);
  const edit = ({ id, startsAt, endsAt }, fields) =>
    stack.admin.put(`/api/admin/sales/${id}`, saleInput({ startsAt, endsAt, ...fields }));

  async function whileWorkersAreStopped(work) {
    await stack.stopWorkers();
    try {
      return await work();
    } finally {
      await times(2, () => stack.startWorker());
    }
  }

  /** 120 buyers go for 4 units at once. `attempt` tells whether one of them won. */
  async function expectFourWinners(attempt) {
    const winners = (await times(120, attempt)).filter(Boolean);
    expect(winners, 'winners').to.have.length(4);
  }

  it('sells 4 units to exactly 4 of 120 buyers', async () => {
    const sale = await stack.createSale({ stock: 4 });
    await expectFourWinners(async (index) => {
      const outcome = outcomeOf(await buyer(index).buy(sale.id));
      expect(outcome).to.be.oneOf(['ordered', 'sold_out']);
      return outcome === 'ordered';
    });
    expect(await ordersOf(sale)).to.have.length(4);
    expect(await dropRow(stack, `sale:${sale.id}`)).to.include({ remaining: 0 });
    expect(await stack.redis.hget(gateKey(stack, `sale:${sale.id}`), 'remaining')).to.equal('0');
  });

  it('control: the same race oversells a shop that reads its stock and then writes it', async () => {
    await stack.db.raw('CREATE TABLE naive_stock AS SELECT 4 AS remaining');
    const failure = await expectFourWinners(async () => {
      const { remaining } = await stack.db('naive_stock').first();
      return remaining > 0 && stack.db('naive_stock').update({ remaining: remaining - 1 });
    }).catch((error) => error);
    expect(failure.actual).to.be.above(4);
  });

  it('lets MySQL refuse what a wrong gate admits, and corrects the gate', async () => {
    const sale = await stack.createSale({ stock: 1 });
    const gate = gateKey(stack, `sale:${sale.id}`);
    await whileWorkersAreStopped(async () => {
      await stack.redis.hset(gate, 'remaining', 5);
      const answers = await times(5, (index) => buyer(index).buy(sale.id, undefined, { wait: 0 }));
      expect(tally(answers)).to.deep.equal({ queued: 5 });
    });
    const results = await times(5, (index) =>
      buyer(index).get(`/api/sales/${sale.id}/result`, { prefer: 'wait=10' }),
    );
    expect(tally(results)).to.deep.equal({ ordered: 1, 'rejected: sold_out': 4 });
    expect(await stack.redis.hget(gate, 'remaining')).to.equal('0');
    expect(await ordersOf(sale), 'orders, without rejections').to.have.length(1);
  });

  it('has a schema that refuses negative stock and a second live order by itself', async () => {
    const sale = await stack.createSale({ stock: 1 });
    const order = await orderOf(buyer(0), sale.id);
    const { live: _live, turn: _turn, ...row } = await stack.db('claims').where('id', order.id).first();
    const oversell = stack.db('drops').where('id', `sale:${sale.id}`).decrement('remaining');
    expect(await oversell.catch(String)).to.match(/never_oversold/);
    const double = stack.db('claims').insert({ ...row, id: 'z'.repeat(21) });
    expect(await double.catch(String)).to.match(/one_per_buyer/);
  });

  it('holds one unit for 50 clicks of one buyer', async () => {
    const sale = await stack.createSale({ stock: 10 });
    await whileWorkersAreStopped(async () => {
      const clicks = await times(50, () => buyer(0).buy(sale.id, undefined, { wait: 0 }));
      expect(tally(clicks, ({ status }) => status)).to.deep.equal({ 202: 50 });
      expect(new Set(clicks.map(({ body }) => body.ticketId)).size).to.equal(1);
      await counts(sale, { sold: 0, queued: 1, remaining: 9 });
      await times(9, (index) => bodyOf(buyer(index + 1).buy(sale.id, undefined, { wait: 0 })));
    });
    await counts(sale, { sold: 10, queued: 0, remaining: 0 });
    expect(await ordersOf(sale)).to.have.length(10);
  });

  it('never lets a request for too many units cost another buyer theirs', async () => {
    await times(10, async () => {
      const sale = await stack.createSale({ stock: 2, maxPerBuyer: 3 });
      const [three, two] = await Promise.all([
        buyer(0).buy(sale.id, { quantity: 3 }),
        buyer(1).buy(sale.id, { quantity: 2 }),
      ]);
      expect(outcomeOf(three)).to.be.oneOf(['not_enough_left', 'sold_out']);
      expect(two.body.order).to.include({ quantity: 2, amountMinor: 3980 });
    });
  });

  it('sells 50 units to exactly 50 buyers through four workers', async () => {
    await times(2, () => stack.startWorker());
    const sale = await stack.createSale({ stock: 50 });
    expect(tally(await times(50, (index) => buyer(index).buy(sale.id)))).to.deep.equal({ ordered: 50 });
  });

  const waysBack = {
    cancel: (_sale, order) => bodyOf(buyer(0).post(`/api/orders/${order.id}/cancel`)),
    expiry: (_sale, order) => fallDue(stack, [order]),
    restock: (sale) => bodyOf(edit(sale, { stock: 2, payWithinSeconds: 600 })),
  };
  for (const [way, giveBack] of Object.entries(waysBack)) {
    it(`offers a unit that returns by ${way} on both servers, and one buyer gets it`, async () => {
      const sale = await stack.createSale({ stock: 1, payWithinSeconds: 600 });
      const onBothServers = (fields) =>
        times(2, (server) => untilShown(buyer(server), `/api/sales/${sale.id}`, fields));
      const order = await orderOf(buyer(0), sale.id);
      await onBothServers({ state: 'sold_out' });
      await giveBack(sale, order);
      await onBothServers({ state: 'open', remaining: 1 });
      const answers = await times(6, (index) => buyer(index + 1).buy(sale.id));
      expect(tally(answers)).to.deep.equal({ ordered: 1, sold_out: 5 });
    });
  }

  it('gives one unit back, with one event, when two cancels and expiry meet', async () => {
    const sale = await stack.createSale({ stock: 10, payWithinSeconds: 600 });
    const orders = await times(10, (index) => orderOf(buyer(index), sale.id));
    await times(10, (index) =>
      Promise.all([
        buyer(index).post(`/api/orders/${orders[index].id}/cancel`),
        stack.admin.post(`/api/admin/orders/${orders[index].id}/cancel`),
        fallDue(stack, [orders[index]]),
      ]),
    );
    await counts(sale, { sold: 0, remaining: 10, unpaid: 0 });
    const events = await eventsAbout(stack, { saleId: sale.id });
    for (const { id, status } of await ordersOf(sale)) {
      const types = events.filter(({ data }) => data.id === id).map(({ type }) => type);
      expect(types).to.have.members(['order.created', `order.${status}`]);
    }
  });

  it('keeps what is sold when an old form is saved', async () => {
    const sale = await stack.createSale({ stock: 10 });
    await times(3, (index) => orderOf(buyer(index), sale.id));
    const saved = await edit(sale, { stock: 10, title: 'Kettle' });
    expect(saved.status).to.equal(200);
    expect(saved.body).to.include({ title: 'Kettle', stock: 10, sold: 3, remaining: 7 });
  });

  it('refuses a stock below what is sold and queued, and names the minimum', async () => {
    const sale = await stack.createSale({ stock: 64 });
    await times(40, (index) => orderOf(buyer(index), sale.id));
    await whileWorkersAreStopped(async () => {
      await times(4, (index) => bodyOf(buyer(40 + index).buy(sale.id, undefined, { wait: 0 })));
      for (const stock of [16, 42])
        expectRefusal(await edit(sale, { stock }), 'conflict', /^stock: .*\b44\b/);
      expect(await bodyOf(edit(sale, { stock: 44 }))).to.include({ state: 'sold_out', queued: 4 });
    });
    await counts(sale, { sold: 44, queued: 0, remaining: 0 });
  });

  it('offers nothing at a stock of 0', async () => {
    const sale = await stack.createSale({ stock: 0 });
    expect(sale).to.include({ state: 'sold_out', remaining: 0 });
    expectRefusal(await buyer(0).buy(sale.id), 'sold_out');
  });

  it('gives one buyer on two devices one order, also after paying', async () => {
    const sale = await stack.createSale({ payWithinSeconds: 600 });
    const orders = await times(20, (server) => orderOf(stack.buyer('buyer-1', { server }), sale.id));
    const [{ id, amountMinor }] = orders;
    expect(tally(orders, (order) => order.id)).to.deep.equal({ [id]: 20 });
    await bodyOf(stack.admin.post(`/api/admin/orders/${id}/pay`, { reference: 'pay-1', amountMinor }));
    expect(await orderOf(buyer(1), sale.id)).to.include({ id, status: 'paid' });
    await counts(sale, { sold: 1, queued: 0 });
  });

  it('compares user ids exactly', async () => {
    const sale = await stack.createSale({ stock: 20 });
    const userIds = ['ab', 'AB', 'ab ', ' ab', 'áb', 'a\0b', "a'b?", 'a\\b', '😀', '😁', '😀'.repeat(128)];
    const orders = await Promise.all(userIds.map((userId) => orderOf(stack.buyer(userId), sale.id)));
    for (const [index, userId] of userIds.entries()) {
      expect(orders[index].userId).to.equal(userId);
      expect(await allOf(stack.buyer(userId), '/api/orders')).to.deep.equal([orders[index]]);
    }
  });

  it("refuses a bad quantity, a price in the body and another buyer's order", async () => {
    const sale = await stack.createSale({ maxPerBuyer: 2, payWithinSeconds: 600 });
    const order = await orderOf(buyer(0), sale.id);
    for (const quantity of [-1, 0, 1.5, 3, '1', null]) {
      expectRefusal(await buyer(1).buy(sale.id, { quantity }), 'invalid', /quantity/);
    }
    expectRefusal(await buyer(1).buy(sale.id, { priceMinor: 1 }), 'invalid', /priceMinor/);
    expectRefusal(await buyer(1).get(`/api/orders/${order.id}`), 'not_found');
    expectRefusal(await buyer(1).post(`/api/orders/${order.id}/cancel`), 'not_found');
    expect(await ordersOf(sale)).to.deep.equal([order]);
    await counts(sale, { sold: 1, queued: 0 });
  });

  it('resets nothing when every process restarts', async () => {
    const sale = await stack.createSale({ stock: 3 });
    const order = await orderOf(buyer(0), sale.id);
    await stack.stopWorkers();
    const { ticketId } = await bodyOf(buyer(1).buy(sale.id, undefined, { wait: 0 }));
    await stack.stopServers();
    await Promise.all([stack.startServer(), stack.startWorker()]);
    await eventually(async () => (await ordersOf(sale)).some(({ id }) => id === ticketId));
    expect(await orderOf(buyer(0), sale.id)).to.deep.equal(order);
    await counts(sale, { sold: 2, remaining: 1 });
  });
});
