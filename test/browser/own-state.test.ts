import { createServer, request } from 'node:http';
import { once } from 'node:events';
import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import { inSeconds } from '../support/stack.ts';
import { expectAccessible, PHONE, see } from './chromium.ts';
import { arrive, button, link, recordCalls, seeSoon, useStorefront } from './storefront.ts';

describe('pages that stay true', () => {
  const front = useStorefront();
  const settled = async (address, userId, read?) =>
    front.settle(await front.newPage(PHONE), address, userId, read);
  const gone = (page, text) => page.getByText(text).waitFor({ state: 'detached', timeout: 12_000 });

  it('follows an order from another device, its payment and its cancellation', async () => {
    const sale = await front.stack.createSale({ stock: 1 });
    const page = await settled(`/sales/${sale.id}`, 'buyer-1');
    const { order } = (await front.stack.buyer('buyer-1').buy(sale.id)).body;
    await seeSoon(page, 'You got it!');
    await front.operate('POST', `orders/${order.id}/pay`, { reference: 'r-1', amountMinor: 1990 });
    await seeSoon(page, 'Paid. It’s yours!');
    await front.operate('POST', `orders/${order.id}/cancel`);
    await seeSoon(page, 'Your order was cancelled.');
  });

  it("shows one tab's order in another that hears nothing from the shop", async () => {
    const sale = await front.stack.createSale({ stock: 1 });
    const deaf = await front.newPage(PHONE);
    front.allowFailedLoad(/\/api\/stream$/, 503);
    await deaf.route('**/api/stream', (route) =>
      route.fulfill({ status: 503, headers: { 'retry-after': '30' } }),
    );
    await front.go(deaf, `/sales/${sale.id}`, 'buyer-2');
    await button(deaf, 'Buy now').waitFor();
    const tab = await front.go(await deaf.context().newPage(), `/sales/${sale.id}`);
    await button(tab, 'Buy now').click();
    await seeSoon(deaf, 'You got it!');
  });

  it('shows an edited title, a new size and a sale that is made public', async () => {
    const sale = await front.stack.createSale({ title: 'Mug', groupId: 'mug' });
    const page = await settled(`/sales/${sale.id}`, 'buyer-1');
    await front.operate('PATCH', `sales/${sale.id}`, { title: 'Tall mug' });
    await seeSoon(page, 'Tall mug');
    await front.stack.createSale({ title: 'Wide mug', groupId: 'mug' });
    await seeSoon(page, 'Wide mug');

    const hidden = await front.stack.createSale({
      title: 'Secret',
      visibleAt: inSeconds(600),
      startsAt: inSeconds(700),
    });
    front.allowFailedLoad(new RegExp(hidden.id), 404);
    await front.go(page, `/sales/${hidden.id}`);
    await see(page, 'Nothing here');
    await front.operate('PATCH', `sales/${hidden.id}`, { visibleAt: null });
    await see(page, 'Secret');
  });

  it('lists a ticket, an entry and a place in My orders, and then the promotion', async () => {
    const { stack } = front;
    const [line, raffle, slow] = [
      await stack.createSale({ title: 'Lined', stock: 0, waitlist: true }),
      await stack.createSale({ title: 'Drawn', mode: 'raffle' }),
      await stack.createSale({ title: 'Slow', stock: 1, payWithinSeconds: null }),
    ];
    await stack.buyer('buyer-3').post(`/api/sales/${line.id}/waitlist`);
    await stack.buyer('buyer-3').buy(raffle.id);
    const page = await front.visit(`/sales/${slow.id}`, 'buyer-3');
    await stack.stopWorkers();
    try {
      await button(page, 'Buy now').click();
      await see(page, 'You are in the queue.');
      await page.reload();
      await see(page, '0 of 1 left');
      await see(page, 'You are in the queue.');
      expect(await page.getByText('unlikely to come back').count()).to.equal(0);
      await link(page, 'Orders').click();
      for (const [title, news] of [
        ['Slow', 'in the queue'],
        ['Drawn', 'in the draw'],
        ['Lined', 'number 1'],
      ])
        await see(page.getByRole('listitem').filter({ hasText: title }), news);
      await expectAccessible(page);
    } finally {
      await stack.startWorker();
    }
    await see(page, 'Confirmed');
    await front.operate('PATCH', `sales/${line.id}`, { stock: 1 });
    await seeSoon(page, 'To pay');
  });

  describe('a tap that does not get through', () => {
    async function stuck(answer = { status: 503 }) {
      const sale = await front.stack.createSale();
      const page = await front.visit(`/sales/${sale.id}`, 'buyer-4');
      front.allowFailedLoad(/\/buy\//, answer.status);
      await page.route('**/buy/*', (route) => route.fulfill(answer));
      await button(page, 'Buy now').click();
      return { sale, page };
    }

    it('is still tried on another page, which tells the outcome', async () => {
      const { page } = await stuck();
      await see(page, 'We keep trying');
      await link(page, 'Envelopes').click();
      await button(page, 'Stop trying').waitFor();
      await expectAccessible(page);
      await page.unrouteAll();
      await see(page, 'Your request went through.');
      await link(page, 'View').click();
      await see(page, 'You got it!');
      await gone(page, 'Your request went through.');
    });

    it('orders nothing on coming Back from another site', async () => {
      const { sale, page } = await stuck();
      await see(page, 'We keep trying');
      await page.goto(front.shop.url);
      await page.unrouteAll();
      await page.goBack();
      await button(page, 'Buy now').waitFor();
      expect(await front.ordersOf(sale)).to.eql([]);
    });

    it('is not blamed on the network when a limit is the cause', async () => {
      const { page } = await stuck({ status: 429, json: { code: 'rate_limited' } });
      await see(page, 'too many calls at once');
      expect(await page.getByText('out of reach').count()).to.equal(0);
    });
  });

  it('drops a refusal when its cause has gone', async () => {
    const sale = await front.stack.createSale({ stock: 1, maxPerBuyer: 2 });
    const page = await front.visit(`/sales/${sale.id}`, 'buyer-1');
    front.allowFailedLoad(/\/buy\//, 409);
    await page.getByLabel('Quantity').selectOption('2');
    await button(page, 'Buy now').click();
    await see(page, 'Choose a smaller quantity.');
    await front.operate('PATCH', `sales/${sale.id}`, { stock: 5 });
    await gone(page, 'Choose a smaller quantity.');
  });

  for (const passed of [0, 1]) {
    it(`shows a restock behind a proxy that holds the stream back after ${passed} chunks`, async () => {
      const proxy = createServer((asked, answer) => {
        const onward = request(front.stack.url + asked.url, { method: asked.method, headers: asked.headers });
        answer.on('close', () => onward.destroy());
        asked.pipe(onward.on('error', () => {})).on('response', (upstream) => {
          answer.writeHead(upstream.statusCode, upstream.headers).flushHeaders();
          upstream.on('error', () => {});
          if (asked.url !== '/api/stream') upstream.pipe(answer);
          else if (passed) upstream.once('data', (chunk) => answer.write(chunk));
        });
      }).listen(0, '127.0.0.1');
      await once(proxy, 'listening');
      const sale = await front.stack.createSale({ stock: 0 });
      const page = await front.newPage(PHONE);
      try {
        const calls = recordCalls(page);
        await page.goto(`http://127.0.0.1:${proxy.address().port}/sales/${sale.id}`);
        await eventually(() => calls(new RegExp(`api/sales/${sale.id} `)).length >= 2, { withinMs: 12_000 });
        await front.operate('PATCH', `sales/${sale.id}`, { stock: 3 });
        await seeSoon(page, '3 of 3 left');
      } finally {
        await page.close();
        proxy.close().closeAllConnections();
      }
    });
  }

  it('warns of a sign-in that will lapse before the start, and renews it', async () => {
    const sale = await front.stack.createSale({ startsAt: inSeconds(900) });
    const page = await front.newPage(PHONE);
    const token = front.stack.token('buyer-5', { exp: Math.ceil(Date.now() / 1000) + 600 });
    await arrive(page, `${front.stack.url}/sales/${sale.id}`, token);
    await see(page, 'Your sign-in runs out at');
    await link(page, 'Sign in again').waitFor();
    await front.go(page, `/sales/${sale.id}`, 'buyer-5');
    await button(page, 'Not started yet').waitFor();
    await gone(page, 'Your sign-in runs out at');
  });
});
