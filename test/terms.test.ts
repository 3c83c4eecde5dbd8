import { expect } from 'chai';
import { bodyOf, expectRefusal, orderOf } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { inSeconds, saleInput } from './support/stack.ts';
import { sideBySide, useStack } from './support/suite.ts';

describe('the terms that a buyer saw', () => {
  const stack = useStack({ servers: 2, env: { SECKILL_CHECKOUT_URL: 'https://shop.example/checkout' } });
  const buyer = (server = 0) => stack.buyer('buyer-1', { server });
  const patch = ({ id }, fields) => bodyOf(stack.admin.patch(`/api/admin/sales/${id}`, fields));
  const pathFor = ({ id }, shown?) => buyer().post(`/api/sales/${id}/path`, shown);
  const post = ({ path }, server?) => buyer(server).post(path, {}, { prefer: 'wait=10' });

  describe('a price', () => {
    const it = sideBySide();

    it('that has changed is refused, with the new one', async () => {
      const sale = await stack.createSale({ priceMinor: 990 });
      await patch(sale, { priceMinor: 9900 });
      const answer = await eventually(async () => {
        const refused = await pathFor(sale, { priceMinor: 990, currency: 'CNY' });
        return refused.status !== 200 && refused;
      });
      expectRefusal(answer, 'price_changed');
      expect(answer.body.errors[0].params).to.deep.equal({ priceMinor: 9900, currency: 'CNY' });
      expectRefusal(await pathFor(sale, { priceMinor: 9900, currency: 'USD' }), 'price_changed');
      const { order } = await bodyOf(
        post(await bodyOf(pathFor(sale, { priceMinor: 9900, currency: 'CNY' }))),
      );
      expect(order.amountMinor).to.equal(9900);
    });

    for (const change of [{ priceMinor: 9900 }, { priceMinor: 1 }, { currency: 'USD' }]) {
      it(`voids an earlier path at once on every server: ${JSON.stringify(change)}`, async () => {
        const sale = await stack.createSale({ priceMinor: 990 });
        const path = await bodyOf(pathFor(sale));
        await bodyOf(buyer(1).get(`/api/sales/${sale.id}`));
        await patch(sale, change);
        for (const server of [1, 0]) expectRefusal(await post(path, server), 'price_changed');
        expect(await bodyOf(buyer().get(`/api/sales/${sale.id}/result`))).to.deep.equal({ status: 'none' });
      });
    }

    it('voids the path of a sale that was deleted and made again', async () => {
      const sale = await stack.createSale({ priceMinor: 990 });
      const path = await bodyOf(pathFor(sale));
      await bodyOf(stack.admin.delete(`/api/admin/sales/${sale.id}`));
      await stack.createSale({ id: sale.id, priceMinor: 9900 });
      await eventually(async () => expectRefusal(await post(path), 'price_changed'));
    });

    it('that stays leaves a path good through other changes', async () => {
      const sale = await stack.createSale();
      const path = await bodyOf(pathFor(sale));
      await patch(sale, { title: 'Kettle', stock: 50 });
      expect(await bodyOf(post(path))).to.include({ status: 'ordered' });
    });

    it('holds for joining a line', async () => {
      const sale = await stack.createSale({ stock: 0, waitlist: true, priceMinor: 990 });
      await patch(sale, { priceMinor: 9900 });
      const join = (priceMinor) =>
        buyer().post(`/api/sales/${sale.id}/waitlist`, { priceMinor, currency: 'CNY' });
      expectRefusal(await join(990), 'price_changed');
      expect(await eventually(() => bodyOf(join(9900)))).to.include({ status: 'waiting' });
    });
  });

  describe('a payment window that nobody chose', () => {
    const it = sideBySide();
    const put = ({ id }, body) => bodyOf(stack.admin.put(`/api/admin/sales/${id}`, body));
    const corrections = {
      PATCH: (sale) => patch(sale, { priceMinor: 19_900 }),
      PUT: (sale) => put(sale, saleInput({ priceMinor: 19_900 })),
      'PUT of what GET gave': (sale) => put(sale, { ...sale, priceMinor: 19_900 }),
      preload: (sale) =>
        bodyOf(stack.admin.post('/api/admin/preload?name=a.csv', Buffer.from(`id,price\n${sale.id},199.00`))),
    };
    for (const [name, correct] of Object.entries(corrections)) {
      it(`follows a price that ${name} corrects`, async () => {
        const sale = await stack.createSale({ priceMinor: 0 });
        expect(sale).to.include({ payWithinSeconds: null });
        await correct(sale);
        const order = await eventually(() => orderOf(buyer(), sale.id));
        expect(order).to.include({ status: 'unpaid', amountMinor: 19_900 });
      });
    }

    it('goes when the sale becomes free', async () => {
      expect(await patch(await stack.createSale(), { priceMinor: 0 })).to.include({ payWithinSeconds: null });
    });

    it('is unlike a chosen one, which stays', async () => {
      for (const payWithinSeconds of [null, 60]) {
        const sale = await stack.createSale({ priceMinor: 0, payWithinSeconds });
        expect(await patch(sale, { priceMinor: 19_900 })).to.include({
          payWithinSeconds,
          payWithinByDefault: false,
        });
      }
    });
  });

  describe("a campaign's currency", () => {
    const it = sideBySide();
    const pathOf = ({ id }) => `/api/admin/campaigns/${id}`;
    const add = ({ id }, currency, seconds = 3600) =>
      stack.admin.post('/api/admin/envelopes', {
        senderId: 'host',
        amountMinor: 1000,
        shares: 5,
        currency,
        campaignId: id,
        startsAt: inSeconds(seconds),
      });

    it('is stored with its budget, and binds its envelopes', async () => {
      const campaign = await stack.createCampaign({ budgetMinor: 5000, currency: 'JPY' });
      expect(await bodyOf(stack.admin.get(pathOf(campaign)))).to.include({
        budgetMinor: 5000,
        currency: 'JPY',
      });
      expectRefusal(await add(campaign, 'USD'), 'conflict', /^currency.*JPY/);
      await bodyOf(add(campaign, 'JPY'));
    });

    it('can be corrected while nothing is committed or paid out', async () => {
      const campaign = await stack.createCampaign({ budgetMinor: 10_000 });
      const mistake = await bodyOf(add(campaign, 'USD'));
      const correct = () => stack.admin.patch(pathOf(campaign), { currency: 'CNY' });
      expectRefusal(await correct(), 'conflict', /^currency/);
      await bodyOf(stack.admin.post(`/api/admin/envelopes/${mistake.id}/cancel`));
      expect(await bodyOf(correct())).to.include({ currency: 'CNY', committedMinor: 0 });
      await bodyOf(add(campaign, 'CNY', 7200));
    });
  });
});
