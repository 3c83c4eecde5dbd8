import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import { inSeconds } from '../support/stack.ts';
import { DESKTOP, expectAccessible, PHONE, see } from './chromium.ts';
import { arrive, button, link, signInAtShop, useStorefront } from './storefront.ts';

describe('buying in a browser', () => {
  const front = useStorefront();

  it('signs in at the shop, buys with one tap, and pays', async () => {
    const sale = await front.stack.createSale({ title: 'Celadon teapot', listPriceMinor: 3980 });
    const page = await front.visit('/');
    await link(page, 'Celadon teapot').click();
    await see(page, '50% off');
    await link(page, 'Sign in to buy').click();
    await signInAtShop(page, 'buyer-1');

    await button(page, 'Buy now').click();
    expect(page.url(), 'the same page, and no token in it').to.equal(`${front.stack.url}/sales/${sale.id}`);
    await see(page, 'You got it! Pay to keep it.');
    await see(page, '9 of 10 left');
    await see(page, /Pay within\s+00:1[45]:\d\d/);

    await link(page, 'Pay CN¥19.90').click();
    await button(page, 'Pay 19.90 CNY').click();
    await link(page, 'Back to your orders').click();
    await page.getByRole('listitem').filter({ hasText: 'Celadon teapot' }).getByText('Paid').waitFor();
    expect((await front.ordersOf(sale)).map(({ status }) => status)).to.deep.equal(['paid']);
  });

  it('tells a buyer who lost the race so, and offers the unit when it comes back', async () => {
    const sale = await front.stack.createSale({ stock: 1 });
    const page = await front.visit(`/sales/${sale.id}`, 'slow');
    front.allowFailedLoad(/\/buy\//, 409);
    let won;
    const rivalWins = async (route) => {
      won = (await front.stack.buyer('fast').buy(sale.id)).body;
      await route.continue();
    };
    await page.route('**/buy/*', rivalWins, { times: 1 });

    await button(page, 'Buy now').click();
    await see(page, 'Others were faster');
    await see(page, '1 unit is not paid for yet and may still come back.');
    expect(await button(page, 'Sold out').isDisabled()).to.equal(true);
    await expectAccessible(page);

    await front.stack.buyer('fast').post(`/api/orders/${won.order.id}/cancel`);
    await button(page, 'Buy now').waitFor();
    expect(await page.getByText('Others were faster').count()).to.equal(0);
    await button(page, 'Buy now').click();
    await see(page, 'You got it!');
  });

  it('says what to do when fewer are left than were asked for', async () => {
    const sale = await front.stack.createSale({ stock: 2, maxPerBuyer: 3, payWithinSeconds: null });
    const page = await front.visit(`/sales/${sale.id}`, 'buyer-2');
    front.allowFailedLoad(/\/buy\//, 409);
    await page.getByLabel('Quantity').selectOption('3');
    await button(page, 'Buy now').click();
    await see(page, 'Choose a smaller quantity.');

    await page.getByLabel('Quantity').selectOption('2');
    await button(page, 'Buy now').click();
    await see(page, 'Your order is confirmed. 2 items · CN¥39.80');
  });

  it('cancels an order after asking once more', async () => {
    const sale = await front.stack.createSale();
    await front.stack.buyer('buyer-3').buy(sale.id);
    const page = await front.visit('/orders', 'buyer-3');
    await button(page, 'Cancel order').click();
    await button(page, 'Keep it').click();
    expect((await front.ordersOf(sale))[0].status).to.equal('unpaid');

    await button(page, 'Cancel order').click();
    await button(page, 'Yes, cancel').click();
    await see(page, /^Cancelled$/);
    expect((await front.ordersOf(sale))[0].status).to.equal('cancelled');
  });

  it('shows an order expire, and lets the buyer try again', async () => {
    const sale = await front.stack.createSale({ payWithinSeconds: 2 });
    const page = await front.visit(`/sales/${sale.id}`, 'buyer-4');
    await button(page, 'Buy now').click();
    await see(page, 'Your order was not paid in time');
    await button(page, 'Buy now').click();
    await eventually(async () => (await front.ordersOf(sale)).length === 2);
  });

  it('can be done with the keyboard alone, which keeps its place', async () => {
    const sale = await front.stack.createSale();
    const page = await front.go(await front.newPage(DESKTOP), `/sales/${sale.id}`, 'buyer-5');
    await button(page, 'Buy now').waitFor();
    const focused = page.locator(':focus');
    await eventually(async () => {
      await page.keyboard.press('Tab');
      return (await focused.textContent()) === 'Buy now';
    });
    await page.keyboard.press('Enter');
    await focused.and(page.getByRole('status')).getByText('You got it!').waitFor();
    await page.keyboard.press('Tab');
    expect(await focused.textContent()).to.equal('Cancel order');
  });

  it('asks for a new sign-in when the server refuses the token', async () => {
    const sale = await front.stack.createSale();
    const page = await front.newPage(PHONE);
    front.allowFailedLoad(/\/(standing|stream)$/, 401);
    await arrive(page, `${front.stack.url}/sales/${sale.id}`, front.stack.token('buyer-6').slice(0, -4));
    await see(page, 'Your sign-in has expired.');
    await link(page, 'Sign in to buy').waitFor();
  });

  it('asks for it during the countdown when the token runs out', async () => {
    const sale = await front.stack.createSale({ startsAt: inSeconds(600) });
    const page = await front.newPage(PHONE);
    front.allowFailedLoad(/\/(standing|stream)$/, 401);
    const token = front.stack.token('buyer-7', { exp: Math.ceil(Date.now() / 1000) + 3 });
    await arrive(page, `${front.stack.url}/sales/${sale.id}`, token);
    await see(page, 'Your sign-in has expired.');
  });

  it('leaves nothing of a buyer behind after signing out', async () => {
    await front.stack.buyer('buyer-8').buy((await front.stack.createSale()).id);
    const page = await front.visit('/orders', 'buyer-8');
    await see(page, 'To pay');
    await button(page, 'Sign out').click();
    await link(page, 'Sign in to see your orders').waitFor();
    await page.reload();
    await link(page, 'Sign in to see your orders').waitFor();
  });
});
