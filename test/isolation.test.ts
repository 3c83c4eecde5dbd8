import { expect } from 'chai';
import { lastEndedClaimsOf, liveClaimsOf } from '../db/claims.ts';
import { allOf, bodyOf, expectRefusal, orderOf, times, untilShown } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { dropRow, expire, fallDue, gateKey, lineUpCrowd, skipTo, ticketFor } from './support/ledger.ts';
import { scrape } from './support/metrics.ts';
import { useStack, withEngineOf } from './support/suite.ts';

describe("one drop's trouble", () => {
  const stack = useStack();
  const buyer = (index) => stack.buyer(`buyer-${index}`);
  const impatient = (token) => stack.client(token, { patient: false });
  const newSale = (fields?) => stack.createSale({ payWithinSeconds: 600, ...fields });
  const pay = ({ id }, admin = stack.admin) =>
    admin.post(`/api/admin/orders/${id}/pay`, { reference: 'pay-1', amountMinor: 1990 });

  /** Something for every batch and loop that spans drops. */
  async function expectOthersToWork() {
    const sale = await newSale({ stock: 2, waitlist: true });
    const [paid, unpaid] = await times(2, (index) => orderOf(buyer(index), sale.id));
    await bodyOf(pay(paid));
    await bodyOf(buyer(2).post(`/api/sales/${sale.id}/waitlist`));
    await expire(stack, unpaid);
    await untilShown(buyer(2), `/api/sales/${sale.id}/result`, { status: 'ordered' });
    const raffle = await newSale({ mode: 'raffle' });
    await bodyOf(buyer(0).buy(raffle.id));
    await skipTo(stack, `sale:${raffle.id}`, 'endsAt');
    await untilShown(buyer(0), `/api/sales/${raffle.id}/result`, { status: 'ordered' });
    for (const list of ['/api/sales', '/api/admin/sales'])
      expect((await allOf(stack.admin, list)).map(({ id }) => id)).to.include(sale.id);
  }

  /** Each gives the function that ends it. */
  const locking = (table) => async (id) => {
    const trx = await stack.db.transaction();
    await trx(table).where({ id }).forUpdate();
    return () => trx.rollback();
  };
  const troubles = {
    'a lock on its row': locking('drops'),
    'a lock on its group': locking('drop_groups'),
    async 'a damaged row'(id) {
      const { counts } = await dropRow(stack, id);
      await stack.db('drops').where({ id }).update({ counts: '{"cla' });
      return () => stack.db('drops').where({ id }).update({ counts });
    },
  };
  for (const [index, [name, begin]] of Object.entries(troubles).entries()) {
    it(`stays its own, is named, and wrongs none of its buyers: ${name}`, async () => {
      const sale = await newSale({ id: `stuck-${index}`, groupId: `stuck-${index}` });
      const dropId = `sale:${sale.id}`;
      const [due, cancelled] = await times(2, (each) => orderOf(buyer(each), sale.id));
      await fallDue(stack, [due], Date.now() + 1000);
      const end = await begin(dropId);
      try {
        await bodyOf(buyer(2).buy(sale.id, undefined, { wait: 0 }));
        const cancelling = impatient(stack.token('buyer-1')).post(`/api/orders/${cancelled.id}/cancel`);
        await expectOthersToWork();
        expect((await cancelling).status).to.be.oneOf([500, 503]);
        await eventually(async () => (await scrape(stack.admin)).sum('stuck_seconds', { drop: dropId }) > 3);
        const { drops } = await bodyOf(stack.admin.get('/api/admin/audit'));
        expect(
          drops.filter(({ ok }) => !ok).map(({ id, problems }) => [id, problems.at(-1).check]),
        ).to.deep.equal([[sale.id, 'stuck']]);
      } finally {
        await end();
      }

      await untilShown(buyer(2), `/api/sales/${sale.id}/result`, { status: 'ordered' });
      await eventually(async () => (await dropRow(stack, dropId)).pay_due_at > Date.now());
      expect(await bodyOf(buyer(0).get(`/api/orders/${due.id}`)), 'it waits for the shop').to.include({
        status: 'unpaid',
      });
      await bodyOf(pay(due));
      await eventually(async () => (await bodyOf(stack.admin.get('/api/admin/audit'))).ok);
    }).timeout(60_000);
  }

  it("waits for the shop's retry of a payment that it refused, though it was over before the deadline", async () => {
    const sale = await newSale({ stock: 1, waitlist: true });
    const dropId = `sale:${sale.id}`;
    const order = await orderOf(buyer(0), sale.id);
    await bodyOf(buyer(1).post(`/api/sales/${sale.id}/waitlist`));
    const end = await locking('drops')(dropId);
    const refused = await pay(order, impatient(stack.env.SECKILL_ADMIN_TOKEN));
    await eventually(() => stack.redis.exists(gateKey(stack, dropId, 'refused')).then(Boolean)).finally(end);
    expectRefusal(refused, 'unavailable');
    await fallDue(stack, [order]);
    await eventually(async () => (await dropRow(stack, dropId)).pay_due_at > Date.now());
    expect(await bodyOf(pay(order))).to.include({ status: 'paid' });
  });

  it('is not made by a restock of a long line, which is served in steps and in order', async () => {
    const sale = await newSale({ stock: 0, waitlist: true });
    const dropId = `sale:${sale.id}`;
    await lineUpCrowd(stack, dropId, 4000);
    await stack.stopWorkers();
    const restocked = await bodyOf(stack.admin.patch(`/api/admin/sales/${sale.id}`, { stock: 3900 }));
    expect(restocked.sold).to.be.within(1, 2000);
    expectRefusal(await buyer(0).buy(sale.id), 'sold_out');
    await stack.startWorker();
    await untilShown(stack.admin, `/api/admin/sales/${sale.id}`, { sold: 3900, waiting: 100 });
    const { head } = await stack
      .db('claims')
      .where({ drop_id: dropId, status: 'waiting' })
      .min('position as head')
      .first();
    expect(head).to.equal(3901);
  });

  describe("a buyer's history", () => {
    it('does not grow by joining and leaving', async () => {
      const { id } = await newSale({ stock: 0, waitlist: true });
      for (let round = 0; round < 10; round++)
        for (const method of ['POST', 'DELETE'])
          await bodyOf(buyer(0).call(method, `/api/sales/${id}/waitlist`));
      expect(await stack.db('claims').where('drop_id', `sale:${id}`)).to.have.length(1);
    });

    it('is not read under the lock, however long it is', async function () {
      // MariaDB cannot read a unique index in the order of the primary key behind it. The manual names this limit.
      const [[{ version }]] = await stack.db.raw('SELECT VERSION() AS version');
      if (version.includes('MariaDB')) this.skip();
      const dropId = `sale:${(await newSale({ stock: 0, waitlist: true })).id}`;
      await withEngineOf(stack, async ({ ledger }) => {
        await ledger.change([dropId], (book) => {
          for (let position = 1; position <= 3000; position++)
            book.saveClaim(
              book.drops.get(dropId),
              ticketFor(dropId, 'buyer-0', { status: 'left', position, minQuantity: 1, createdAt: book.now }),
            );
        });
        await ledger.change([dropId], async ({ trx }) => {
          const rowsRead = async () => {
            const [counters] = await trx.raw("SHOW SESSION STATUS LIKE 'Handler_read%'");
            return counters.reduce((sum, { Value }) => sum + Number(Value), 0);
          };
          const before = await rowsRead();
          const holders = ['buyer-0', 'newcomer-1', 'newcomer-2'].map((userId) => ({ dropId, userId }));
          expect(await liveClaimsOf(trx, holders)).to.have.length(0);
          expect(await lastEndedClaimsOf(trx, holders)).to.have.length(1);
          expect((await rowsRead()) - before).to.be.below(100);
        });
      });
    });
  });
});
