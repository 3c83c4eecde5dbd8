import { expect } from 'chai';
import { newId } from '../core/ids.ts';
import { allOf, bodyOf, eventsAbout, expectRefusal, orderOf, times } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { settleCrowd } from './support/ledger.ts';
import { sideBySide, useStack } from './support/suite.ts';

const DAY_MS = 86_400_000;
const never = () => new Promise(() => {});
const soon = (check) => eventually(check, { withinMs: 40_000 });

describe('webhooks', () => {
  const stack = useStack({ webhooks: true });
  /** How the shop answers about each sale. */
  const answers = new Map();
  before(() => {
    stack.receiver.answer = (event) => answers.get(event.data.saleId)?.(event) ?? 204;
  });
  const about = (list, saleId) => stack.receiver[list].filter(({ data }) => data.saleId === saleId);
  const stored = async (saleId, fields) =>
    soon(async () => {
      const [event] = await eventsAbout(stack, { saleId });
      expect(event).to.include(fields);
      return event;
    });
  async function orderAnswered(answer?, fields?) {
    const sale = await stack.createSale(fields);
    answers.set(sale.id, answer);
    return orderOf(stack.buyer('买家 😀'), sale.id);
  }

  describe('one at a time', () => {
    const it = sideBySide();

    it('are signed, and carry the order as of each change', async () => {
      const created = await orderAnswered(undefined, { payWithinSeconds: 600, sku: '茶壶 🫖' });
      const path = `/api/admin/orders/${created.id}`;
      const paid = await bodyOf(stack.admin.post(`${path}/pay`, { reference: 'pay-1', amountMinor: 1990 }));
      const cancelled = await bodyOf(stack.admin.post(`${path}/cancel`));
      const dataOf = () =>
        Object.fromEntries(about('events', created.saleId).map(({ type, data }) => [type, data]));
      await soon(() => Object.keys(dataOf()).length === 4);
      expect(dataOf()).to.deep.include({
        'order.created': created,
        'order.paid': paid,
        'order.cancelled': cancelled,
      });
      expect(dataOf()['payment.refund_due']).to.include({
        orderId: created.id,
        amountMinor: 1990,
        reference: 'pay-1',
      });
    });

    it('arrive under one id after a hang and a 500, and hold up no other', async () => {
      const script = [never, () => 500, () => 200];
      const { saleId } = await orderAnswered(() => script.shift()());
      await soon(() => script.length < 3);
      const other = await orderAnswered();
      await stored(other.saleId, { status: 'delivered' });
      const [{ id }] = about('attempts', saleId);
      await stored(saleId, { id, status: 'delivered', attempts: 3, lastError: null });
      expect(about('attempts', saleId).map((attempt) => attempt.id)).to.deep.equal([id, id, id]);
      const arrivals = stack.receiver.events.map(({ data }) => data.saleId);
      expect(arrivals.indexOf(other.saleId)).to.be.below(arrivals.indexOf(saleId));
    });

    it('back off to an hour, fail for good after days, and can then be replayed', async () => {
      const { saleId } = await orderAnswered(() => 302);
      const { id } = await stored(saleId, { status: 'retrying', lastError: 'HTTP 302' });
      const attemptedAfter = (attempts) =>
        soon(async () => {
          await stack
            .db('events')
            .where({ id })
            .where('attempts', '<', attempts)
            .update({ attempts, next_attempt_at: 0 });
          const [event] = await eventsAbout(stack, { saleId });
          return event.attempts > attempts && event;
        });
      const { nextAttemptAt } = await attemptedAfter(70);
      expect(Date.parse(nextAttemptAt) - Date.now()).to.be.within(3_500_000, 4_500_000);
      const failed = await attemptedAfter(83);
      expect(await allOf(stack.admin, '/api/admin/events?status=failed')).to.deep.include(failed);
      answers.delete(saleId);
      await bodyOf(stack.admin.post(`/api/admin/events/${id}/replay`));
      await stored(saleId, { id, status: 'delivered' });
      expect(await allOf(stack.admin, `/api/admin/changes?subject=event:${id}`)).to.have.length(1);
      expectRefusal(await stack.admin.post(`/api/admin/events/${'0'.repeat(21)}/replay`), 'not_found');
    });

    it('are pruned once they are delivered and old', async () => {
      const body = JSON.stringify({ type: 'order.created', timestamp: new Date(), data: {} });
      const row = (days, status) => ({ id: newId(Date.now() - days * DAY_MS), body, status, attempts: 1 });
      const [old, ...kept] = [row(8, 'delivered'), row(6, 'delivered'), row(8, 'failed')];
      await stack.db('events').insert([old, ...kept]);
      await soon(async () => !(await stack.db('events').where('id', old.id).first()));
      for (const { id } of kept) expect(await stack.db('events').where({ id })).to.have.length(1);
    });
  });

  describe('in bulk', () => {
    it('go out a bounded number at a time, and a stalled shop loses none', async () => {
      const sale = await stack.createSale({ stock: 200 });
      let resume;
      const resumed = new Promise((resolve) => (resume = resolve));
      answers.set(sale.id, () => resumed);
      await settleCrowd(stack, `sale:${sale.id}`, 150);
      await soon(() => about('attempts', sale.id).length >= 64);
      await orderOf(stack.buyer('buyer-1'), sale.id);
      expect(about('attempts', sale.id).length).to.be.below(150);
      await times(2, () => stack.startWorker());
      resume(204);
      await soon(() => new Set(about('events', sale.id).map(({ data }) => data.id)).size === 151);
      expect(await eventsAbout(stack, { saleId: sale.id })).to.have.length(151);
    });

    it('wait in the ledger while no worker runs', async () => {
      const order = await orderAnswered();
      await stack.stopWorkers();
      await bodyOf(stack.admin.post(`/api/admin/orders/${order.id}/cancel`));
      await stored(order.saleId, { type: 'order.cancelled', status: 'pending' });
      await stack.startWorker();
      await soon(() => about('events', order.saleId).some(({ type }) => type === 'order.cancelled'));
    });
  });
});
