import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import { inSeconds } from '../support/stack.ts';
import { expectAccessible, PHONE, see } from './chromium.ts';
import { button, link, signInAtShop, useStorefront } from './storefront.ts';

describe('the edges of a purchase in a browser', () => {
  const front = useStorefront();

  async function admin(method, path, body?) {
    const answer = await front.stack.admin.call(method, `/api/admin/${path}`, body);
    expect(answer.status, JSON.stringify(answer.body)).to.equal(200);
    return answer.body;
  }
  async function reprice(sale, priceMinor) {
    await admin('PATCH', `sales/${sale.id}`, { priceMinor });
    await eventually(
      async () => (await front.stack.client().get(`/api/sales/${sale.id}`)).body.priceMinor === priceMinor,
    );
  }
  const orderOf = async (sale, userId, wish?) =>
    (await front.stack.buyer(userId).buy(sale.id, wish)).body.order;
  const open = (sale, userId = 'buyer-1') => front.visit(`/sales/${sale.id}`, userId);
  const absent = async (page, text) => expect(await page.getByText(text).count(), String(text)).to.equal(0);

  /** The bodies of the page's calls to an address from now on. */
  function recordBodies(page, ending) {
    const bodies = [];
    page.on('request', (request) => {
      if (request.method() === 'POST' && request.url().endsWith(ending)) bodies.push(request.postDataJSON());
    });
    return bodies;
  }

  describe('the price', () => {
    it('is refused once it has changed, shown anew though a cache is behind, and needs a fresh tap', async () => {
      const sale = await front.stack.createSale({ priceMinor: 990 });
      const page = await front.newPage(PHONE);
      await page.context().route('**/api/stream', () => {});
      await front.go(page, `/sales/${sale.id}`, 'buyer-1');
      await button(page, 'Buy now').waitFor();
      const cached = (await front.stack.client().get(`/api/sales/${sale.id}`)).body;
      await page.route(`**/api/sales/${sale.id}`, (route) => route.fulfill({ json: cached }));
      await reprice(sale, 9900);
      front.allowFailedLoad(/\/path$/, 409);

      await button(page, 'Buy now').click();
      await see(page, 'The price has changed from CN¥9.90 to CN¥99.00. Nothing was ordered.');
      await page.unrouteAll();
      await see(page.locator('.price'), 'CN¥99.00');
      await expectAccessible(page);
      expect(await front.ordersOf(sale)).to.eql([]);
      await button(page, 'Buy now').click();
      await see(page, '1 item · CN¥99.00');
    });

    it('stays the one that was tapped through retries, while the page already shows another', async () => {
      const sale = await front.stack.createSale({ priceMinor: 990 });
      const page = await open(sale);
      const bodies = recordBodies(page, '/path');
      front.allowFailedLoad(/\/path$/, 503);
      front.allowFailedLoad(/\/path$/, 409);
      await page.route('**/path', (route) => route.fulfill({ status: 503 }));
      await button(page, 'Buy now').click();
      await see(page, 'We keep trying');
      await reprice(sale, 9900);
      await see(page.locator('.price'), 'CN¥99.00');
      await page.unrouteAll();

      await see(page, 'Nothing was ordered.');
      expect(bodies.length).to.be.above(1);
      for (const body of bodies) expect(body).to.eql({ priceMinor: 990, currency: 'CNY' });
      expect(await front.ordersOf(sale)).to.eql([]);
    });

    it('takes no taps that began as it changed, however long they go on', async () => {
      const sale = await front.stack.createSale({ priceMinor: 990 });
      const page = await open(sale);
      const bodies = recordBodies(page, '/path');
      await button(page, 'Buy now').waitFor();
      // In an object, so that the watch is known to be set before the price changes.
      const watch = await button(page, 'Buy now').evaluateHandle((element) => {
        const changed = new Promise((resolve) => {
          const price = document.querySelector('.price');
          new MutationObserver(resolve).observe(price, { subtree: true, characterData: true });
        });
        return {
          tapped: changed.then(async () => {
            for (let taps = 0; taps < 30; taps++) {
              element.click();
              await new Promise((resolve) => setTimeout(resolve, 100));
            }
          }),
        };
      });
      await reprice(sale, 9900);
      await watch.evaluate(({ tapped }) => tapped);
      await see(page, 'The price has changed from CN¥9.90 to CN¥99.00.');
      expect(bodies).to.eql([]);
      await button(page, 'Buy now').click();
      await see(page, '1 item · CN¥99.00');
    });

    it('goes with joining the waiting list, and is loaded if the refusal does not tell it', async () => {
      const sale = await front.stack.createSale({ priceMinor: 990, stock: 0, waitlist: true });
      const page = await open(sale);
      front.allowFailedLoad(/\/waitlist$/, 409);
      const changeFirst = async (route) => {
        await reprice(sale, 9900);
        const response = await route.fetch();
        await route.fulfill({ response, json: { ...(await response.json()), errors: undefined } });
      };
      await page.route('**/waitlist', changeFirst, { times: 1 });
      await button(page, 'Join the waiting list').click();
      await see(page, 'to CN¥99.00. Nothing was ordered.');
      await button(page, 'Join the waiting list').click();
      await see(page, 'You are number 1');
    });
  });

  it('tells the limit on attempts beforehand, and when it is reached', async () => {
    const page = await open(await front.stack.createSale({ maxAttempts: 2 }));

    await see(page, 'Once 2 of your orders have been cancelled or not paid in time');
    for (let attempt = 0; attempt < 2; attempt++) {
      await button(page, 'Buy now').click();
      await button(page, 'Cancel order').click();
      await see(page, 'After 2 cancelled or expired orders you cannot order this again.');
      await button(page, 'Yes, cancel').click();
    }
    await see(page, 'Too many of your orders for this were cancelled');
    expect(await button(page, 'Buy now').count()).to.equal(0);
  });

  describe('a call-off', () => {
    it('is told to those who paid, held an order, waited or only looked', async () => {
      const sale = await front.stack.createSale({ stock: 2, waitlist: true });
      const paid = await orderOf(sale, 'paid');
      await admin('POST', `orders/${paid.id}/pay`, { reference: 'r-1', amountMinor: 1990 });
      await orderOf(sale, 'unpaid');
      const [payer, holder, waiter] = [
        await open(sale, 'paid'),
        await front.visit('/orders', 'unpaid'),
        await open(sale, 'waiter'),
      ];
      await button(waiter, 'Join the waiting list').click();
      await see(waiter, 'You are number 1');

      await admin('POST', `sales/${sale.id}/call-off`);
      await see(payer, 'called off this sale, but your order stands.');
      await see(waiter, 'called off this sale and closed the waiting list.');
      await see(holder, 'Cancelled');
      await see(holder, 'The shop has called off this sale.');
      await expectAccessible(waiter);
      await see(await front.visit(`/sales/${sale.id}`), 'The shop has called off this sale.');
      await see(await open(sale, 'unpaid'), 'and your order is cancelled.');
    });

    it('leaves a raffle without losers or a draw', async () => {
      const sale = await front.stack.createSale({ mode: 'raffle' });
      const page = await open(sale);
      await button(page, 'Enter the raffle').click();
      await see(page, 'You are in the draw.');
      await page.evaluate(
        "said = ''; new MutationObserver(() => (said += document.body.textContent))" +
          '.observe(document.body, { subtree: true, childList: true, characterData: true })',
      );
      await admin('POST', `sales/${sale.id}/call-off`);
      await see(page, 'The shop has called off this raffle.');
      await absent(page, 'A draw you can check');
      expect(await page.evaluate('said')).to.not.match(/did not win|being drawn|Check the draw/);
    });

    it('leaves a draw that took place open to checks', async () => {
      const sale = await front.stack.createSale({ mode: 'raffle' });
      await front.stack.buyer('buyer-1').buy(sale.id);
      await front.reschedule(sale, { endsAt: inSeconds(1) });
      await eventually(
        async () => 'seed' in (await front.stack.client().get(`/api/sales/${sale.id}/draw`)).body,
      );
      await admin('POST', `sales/${sale.id}/call-off`);
      const page = await open(sale);
      await see(page, 'called off');
      await button(page, 'Check the draw').click();
      await see(page, 'Your rank is 1 of 1.');
    });
  });

  describe('waiting for several', () => {
    async function soldOut() {
      const sale = await front.stack.createSale({ stock: 3, maxPerBuyer: 3, waitlist: true });
      const orders = { one: await orderOf(sale, 'one'), two: await orderOf(sale, 'two', { quantity: 2 }) };
      return { sale, free: (lot) => admin('POST', `orders/${orders[lot].id}/cancel`) };
    }

    it('takes fewer by default', async () => {
      const { sale, free } = await soldOut();
      const page = await open(sale);
      await page.getByLabel('Quantity').selectOption('3');
      await button(page, 'Join the waiting list').click();
      await see(page, 'You are number 1');
      await free('two');
      await see(page, '2 items · CN¥39.80');
    });

    it('holds out for all, and tells how to take what is on open sale instead', async () => {
      const { sale, free } = await soldOut();
      const page = await open(sale);
      await page.getByLabel('Quantity').selectOption('3');
      await page.getByLabel('Fewer will do').uncheck();
      await expectAccessible(page);
      await button(page, 'Join the waiting list').click();
      await see(page, 'You are number 1');
      await free('two');
      await see(page, '2 are on sale now, fewer than you are waiting for.');
      await button(page, 'Leave the waiting list').click();
      await button(page, 'Buy now').click();
      await see(page, '2 items · CN¥39.80');
    });

    it('can begin while too few are left', async () => {
      const { sale, free } = await soldOut();
      await free('one');
      const page = await open(sale);
      await page.getByLabel('Quantity').selectOption('3');
      await button(page, 'Wait for all 3').click();
      await see(page, '1 is on sale now');
      await free('two');
      await see(page, '3 items · CN¥59.70');
    });
  });

  describe('the money', () => {
    /** Keeps the example shop from hearing of a refund, so that it stays due until the test marks it. */
    async function withoutEvents(test) {
      await front.restartShop({ webhookSecret: `whsec_${btoa('another secret')}` });
      await test().finally(() => front.restartShop());
    }
    async function markRefunded(id) {
      const { items } = await admin('GET', 'refunds?status=due');
      const line = items.find(({ orderId, envelopeId }) => (orderId ?? envelopeId) === id);
      await admin('POST', `refunds/${line.id}/done`, { reference: `refund:${line.id}` });
    }

    it('shows what was charged, and follows its refund on both pages', () =>
      withoutEvents(async () => {
        const sale = await front.stack.createSale();
        const page = await open(sale, 'buyer-2');
        await button(page, 'Buy now').click();
        await link(page, 'Pay CN¥19.90').click();
        await signInAtShop(page, 'buyer-2');
        await page.getByLabel('to this address').fill('1 Teapot Lane');
        await button(page, 'Pay 24.90 CNY with delivery').click();
        await link(page, 'Back to your orders').click();
        await see(page, 'You paid CN¥24.90 at the checkout.');

        const [order] = await front.ordersOf(sale);
        await admin('POST', `orders/${order.id}/cancel`);
        const pages = [page, await open(sale, 'buyer-2')];
        for (const each of pages) await see(each, 'The shop owes you a refund of CN¥24.90.');
        await expectAccessible(page);
        await markRefunded(order.id);
        for (const each of pages) await see(each, 'The shop has refunded CN¥24.90.');
      }));

    it('follows an expired order that a late notice brings back', async () => {
      const sale = await front.stack.createSale({ payWithinSeconds: 1 });
      const order = await orderOf(sale, 'buyer-3');
      const pages = [await open(sale, 'buyer-3'), await front.visit('/orders', 'buyer-3')];
      for (const page of pages) await see(page, 'either this order comes back, or your money does.');
      await admin('POST', `orders/${order.id}/pay`, { reference: 'r-1', amountMinor: 1990 });
      await see(pages[0], 'Paid. It’s yours!');
      await see(pages[1], /^Paid$/);
    });

    it('lets an order be paid that is still held past its deadline', async () => {
      const sale = await front.stack.createSale({ payWithinSeconds: 3 });
      const order = await orderOf(sale, 'buyer-4');
      await front.stack.stopWorkers();
      try {
        const page = await open(sale, 'buyer-4');
        await see(page, 'The time to pay is up');
        await link(page, 'Pay CN¥19.90').waitFor();
        await admin('POST', `orders/${order.id}/pay`, { reference: 'r-1', amountMinor: 1990 });
        await see(page, 'Paid. It’s yours!');
      } finally {
        await front.stack.startWorker();
      }
    });

    it("follows the refund of a sender's envelope", () =>
      withoutEvents(async () => {
        const offer = { amountMinor: 900, currency: 'CNY', shares: 3 };
        const sender = front.stack.buyer('sender-1');
        const { id } = (await sender.post('/api/envelopes', offer, { 'idempotency-key': 'key-1' })).body;
        await admin('POST', `envelopes/${id}/cancel`);
        await front.stack.admin.post(`/api/admin/envelopes/${id}/pay`, {
          reference: 'r-1',
          amountMinor: 900,
        });
        const [page, list] = [
          await front.visit(`/envelopes/${id}`, 'sender-1'),
          await front.visit('/envelopes', 'sender-1'),
        ];
        await see(page, 'The shop owes you a refund of CN¥9.00.');
        await see(list, 'Refund due: CN¥9.00');
        await markRefunded(id);
        await see(page, 'The shop has refunded CN¥9.00.');
        await see(list, 'Refunded: CN¥9.00');
      }));
  });

  it('tells an outsider that only members see who got what', async () => {
    const campaign = await front.stack.createCampaign({
      enrolment: 'operator',
      noticeSeconds: 0,
      openSeconds: 60,
    });
    const envelope = await front.stack.createEnvelope({ campaignId: campaign.id });
    front.allowFailedLoad(/\/shares$/, 403);
    const page = await front.visit(`/envelopes/${envelope.id}`, 'outsider');
    await see(page, 'Only members of the campaign can see who got what.');
    await expectAccessible(page);
  });
});
