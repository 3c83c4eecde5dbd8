import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import { inSeconds } from '../support/stack.ts';
import { expectAccessible, PHONE, see } from './chromium.ts';
import { button, link, recordCalls, useStorefront } from './storefront.ts';

describe('fair drops in a browser', () => {
  const front = useStorefront();

  it('joins the waiting list, leaves, joins again, moves up and gets the freed unit', async () => {
    const { stack } = front;
    const sale = await stack.createSale({ stock: 1, waitlist: true });
    const { order } = (await stack.buyer('winner').buy(sale.id)).body;
    await eventually(
      async () => (await stack.buyer('ahead').post(`/api/sales/${sale.id}/waitlist`)).status < 300,
    );

    const page = await front.visit(`/sales/${sale.id}`, 'buyer-1');
    await see(page, '1 unit is not paid for yet and may still come back. 1 person is waiting.');
    await button(page, 'Join the waiting list').click();
    await see(page, 'You are number 2 on the waiting list.');
    await expectAccessible(page);
    await button(page, 'Leave the waiting list').click();
    await button(page, 'Join the waiting list').click();
    await see(page, 'You are number 2');

    await stack.buyer('ahead').delete(`/api/sales/${sale.id}/waitlist`);
    await see(page, 'You are number 1');
    await stack.buyer('winner').post(`/api/orders/${order.id}/cancel`);
    await see(page, 'You got it! Pay to keep it.');
  });

  it('holds out no hope when everything is paid for', async () => {
    const sale = await front.stack.createSale({ stock: 1, waitlist: true });
    const { order } = (await front.stack.buyer('winner').buy(sale.id)).body;
    await front.stack.admin.post(`/api/admin/orders/${order.id}/pay`, {
      reference: 'r-1',
      amountMinor: 1990,
    });
    await see(await front.visit(`/sales/${sale.id}`), 'No unpaid units are left');
  });

  it('enters a raffle, hears the result, recomputes the rank, and notices a forged draw', async () => {
    const page = await front.newPage(PHONE);
    const sale = await front.stack.createSale({ mode: 'raffle', stock: 3 });
    const drop = `/api/sales/${sale.id}`;
    await Promise.all([1, 2, 3, 4, 5].map((n) => front.stack.buyer(`rival-${n}`).buy(sale.id)));
    await front.go(page, `/sales/${sale.id}`, 'buyer-1');
    await button(page, 'Enter the raffle').click();
    await see(page, 'You are in the draw.');
    await see(page, (await front.stack.client().get(`${drop}/draw`)).body.commitment);

    await front.reschedule(sale, { endsAt: inSeconds(1) });
    await see(page, /You got it!|You did not win/);
    const draw = await eventually(async () => {
      const { body } = await front.stack.client().get(`${drop}/draw`);
      return Boolean(body.seed) && body;
    });
    const { ticketId } = (await front.stack.buyer('buyer-1').get(`${drop}/entry`)).body;
    const rank = draw.entries.indexOf(ticketId) + 1;
    await see(page, rank <= 3 ? 'You got it!' : 'You did not win');
    await button(page, 'Check the draw').click();
    await see(page, `Your rank is ${rank} of 6.`);
    await expectAccessible(page);

    const forgeries = [
      [{ seed: 'f'.repeat(64) }, 'The seed does not fit the fingerprint.'],
      [{ entries: draw.entries.slice(1) }, 'The published entries are not those'],
      [{ entries: draw.entries.toReversed() }, 'The published order does not follow'],
    ];
    for (const [forged, finding] of forgeries) {
      await page.route('**/draw', (route) => route.fulfill({ json: { ...draw, ...forged } }));
      await button(page, 'Check the draw').click();
      await see(page, finding);
    }
  });

  it('shows sizes as one product, and sells a buyer only one of them', async () => {
    const sizes = {};
    for (const [size, stock] of [
      [43, 5],
      [41, 0],
      [42, 5],
    ]) {
      sizes[size] = await front.stack.createSale({ title: `Runner · EU ${size}`, groupId: 'runner', stock });
    }
    await eventually(
      async () => (await front.stack.client().get('/api/sales?groupId=runner')).body.items.length === 3,
    );
    const page = await front.visit('/', 'buyer-1');
    await see(page, '3 options');
    await link(page, 'Runner').click();
    await page.getByRole('radio', { name: 'EU 41 Sold out' }).waitFor();
    await page.getByRole('radio', { name: 'EU 43' }).check();
    await expectAccessible(page);
    await button(page, 'Buy now').click();
    await see(page, 'You got it!');
    await page.reload();
    await see(page, 'You got it!');

    await page.getByRole('radio', { name: 'EU 42' }).check();
    await see(page, 'You already have an order for EU 43');
    expect(await button(page, 'Buy now').count()).to.equal(0);
    await button(page, 'See that order').click();
    await see(page, 'You got it!');
    expect(await front.ordersOf(sizes[43])).to.have.lengthOf(1);
    expect(await front.ordersOf(sizes[42])).to.have.lengthOf(0);
  });

  it('solves the challenge during the countdown, with a script that other sales do not load', async () => {
    const [plain, guarded] = await Promise.all([
      front.stack.createSale(),
      front.stack.createSale({ challenge: true, startsAt: inSeconds(120) }),
    ]);
    const page = await front.newPage(PHONE);
    const calls = recordCalls(page);
    await front.go(page, `/sales/${plain.id}`, 'buyer-1');
    await button(page, 'Buy now').waitFor();
    expect(calls(/solve-|challenge/)).to.deep.equal([]);

    await front.go(page, `/sales/${guarded.id}`);
    await see(page, 'Browser checked.');
    await button(page, 'Not started yet').waitFor();
    await front.reschedule(guarded, { startsAt: inSeconds(0) });
    await button(page, 'Buy now').click();
    await see(page, 'You got it!');
    expect(calls(/solve-/)).to.have.lengthOf(1);
    expect(calls(/challenge/)).to.have.lengthOf(1);
  });

  it('solves the challenge to join a waiting list', async () => {
    const sale = await front.stack.createSale({ challenge: true, waitlist: true, stock: 0 });
    const page = await front.visit(`/sales/${sale.id}`, 'buyer-1');
    await button(page, 'Join the waiting list').click();
    await see(page, 'You are number 1');
  });

  it('solves a new challenge when the reply that used up the first is lost', async () => {
    const sale = await front.stack.createSale({ challenge: true });
    const page = await front.visit(`/sales/${sale.id}`, 'buyer-1');
    const calls = recordCalls(page);
    front.allowFailedLoad(/\/path$/, 'net::ERR_CONNECTION_RESET');
    await page.route('**/path', (route) => route.fetch().then(() => route.abort('connectionreset')), {
      times: 1,
    });
    await button(page, 'Buy now').click();
    await see(page, 'You got it!');
    expect(calls(/challenge/)).to.have.lengthOf(2);
  });
});
