import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import {
  answer,
  button,
  dialog,
  download,
  field,
  figure,
  fill,
  link,
  row,
  useBackOffice,
  valueOf,
} from './back-office.ts';
import { expectAccessible, see } from './chromium.ts';

describe('orders and money in the console', function () {
  this.timeout(120_000);
  const { stack, chromium, open, keyOf, stored, buy, pay } = useBackOffice({
    env: { SECKILL_CHECKOUT_URL: 'https://shop.example/pay' },
  });

  it('finds and cancels a paid order, lists its refund, and exports both', async () => {
    const { id } = await stack.createSale({ payWithinSeconds: 600 });
    await buy('keeper', id);
    const { order } = await buy('=买家', id);
    await stack.admin.post(`/api/admin/orders/${order.id}/pay`, { reference: 'pay-77', amountMinor: 1990 });

    const page = await open('/orders');
    await fill(page, { 'Sale title or ID': id, 'Buyer ID': '=买家' });
    await button(page, 'Search').click();
    await eventually(async () => (await page.locator('tbody tr').count()) === 1);
    await button(row(page, order.id), 'Cancel').click();
    await see(page, 'CN¥19.90 becomes a refund due');
    await answer(page, 'Cancel the order');
    await see(row(page, order.id), 'Cancelled');
    expect(await download(page))
      .to.include(order.id)
      .and.include('=买家')
      .and.include(',19.90,')
      .and.include('Europe/Berlin')
      .and.not.include('keeper');

    await link(page, 'Refunds due').click();
    await see(row(page, order.id), 'Order cancelled');
    await link(page, order.id).click();
    await see(row(page, order.id), 'Cancelled');
    await link(page, 'Statement').click();
    await see(row(page, order.id), 'Payment');
    expect((await download(page)).match(/pay-77/g)).to.have.length(2);
    await fill(page, { 'Last day': '2020-01-01' });
    expect(await download(page), 'the export of dates that were only typed').not.to.include('pay-77');
    await see(page, 'No money moved');
    await fill(page, { 'First day': '2020-01-02' });
    await button(page, 'Search').click();
    await see(page, 'The last day is before the first');
  });

  it('does not cancel as unpaid an order that was paid while the dialog was open', async () => {
    chromium.allowFailedLoad(/\/cancel$/, 412);
    const { id } = await stack.createSale();
    const { order } = await buy('quick', id);
    const page = await open(`/orders?saleId=${id}&status=unpaid`);
    await button(row(page, order.id), 'Cancel').click();
    await dialog(page).waitFor();
    await pay(order);
    // The order has left this list by the time of its next refresh, and the dialog must outlast that.
    for (let refresh = 0; refresh < 2; refresh++) await page.waitForResponse(/admin\/orders\?/);
    await button(dialog(page), 'Cancel the order').click();
    await see(dialog(page), 'Status Unpaid → Paid');
    await see(dialog(page), 'CN¥19.90 becomes a refund due');
    expect(await stored(`orders/${order.id}`)).to.include({ status: 'paid' });
    await answer(page, 'Cancel the order anyway');
    expect(await stored(`orders/${order.id}`)).to.include({ status: 'cancelled' });
  });

  it('searches again for the same words', async () => {
    const { id } = await stack.createSale();
    const { order } = await buy('buyer-1', id);
    const page = await open(`/orders?saleId=${id}`);
    // A hidden tab does not refresh by itself.
    await page.evaluate("Object.defineProperty(document, 'hidden', { value: true })");
    await see(row(page, order.id), 'Unpaid');
    await pay(order);
    await button(page, 'Search').click();
    await see(row(page, order.id), /^Paid$/);
  });

  it("finds orders by a sale's title, and lets no box override another", async () => {
    const orders = {};
    for (const title of ['羽绒服 黑色', '羽绒服 白色'])
      orders[title] = (await buy('shopper', (await stack.createSale({ title })).id)).order;
    const page = await open('/orders', { key: await keyOf('shop') });
    async function search(texts) {
      await fill(page, texts);
      await button(page, 'Search').click();
    }
    await search({ 'Sale title or ID': '羽绒服' });
    await link(page, '羽绒服 白色').click();
    await see(page, orders['羽绒服 白色'].id);
    await search({ 'Sale title or ID': '黑色' });
    await see(page, orders['羽绒服 黑色'].id);
    await search({ 'Order ID': orders['羽绒服 黑色'].id, 'Buyer ID': 'another' });
    await link(page, 'Show it anyway').click();
    await see(row(page, orders['羽绒服 黑色'].id), 'shopper');
    expect(await valueOf(page, 'Buyer ID')).to.equal('');
    await search({ 'Sale title or ID': 'Kettle' });
    await see(page, 'No sale with orders has this title');
  });

  it('totals the statement by type and currency', async () => {
    const { id } = await stack.createSale({ priceMinor: 1500, currency: 'EUR' });
    for (const buyer of ['first', 'second']) await pay((await buy(buyer, id)).order);
    const page = await open('/statement');
    await figure(page, 'Payments · EUR', '€30.002 lines');
    const [{ id: orderId }] = (await stored(`orders?saleId=${id}`)).items;
    await stack.admin.post(`/api/admin/orders/${orderId}/cancel`);
    await figure(page, 'Refunds · EUR', '€15.001 line€15.00 due, €0.00 done');
    await expectAccessible(page);
  });

  it('follows what was charged from the order to a refund that is done', async () => {
    const { id } = await stack.createSale({ priceMinor: 18_000 });
    const { order } = await buy('buyer-1', id);
    const page = await open(`/orders?saleId=${id}`);
    await see(row(page, order.id), 'Unpaid');
    await pay(order, { chargedMinor: 18_995, metadata: { '<i>to</i>': '<img src=x> 上海' } });
    await see(row(page, order.id), /^Paid$/);
    await button(row(page, order.id), 'Cancel').click();
    await see(page, 'CN¥189.95 becomes a refund due');
    await answer(page, 'Cancel the order');
    await page.getByText('Details from the shop').click();
    for (const text of [
      'CN¥189.95 to refund',
      'Charged CN¥189.95',
      /^Paid .*\d/,
      '<i>to</i>',
      '<img src=x> 上海',
    ])
      await see(row(page, order.id), text);
    await expectAccessible(page);

    await link(page, 'Refunds due').click();
    await button(row(page, order.id), 'Mark as refunded').click();
    await button(dialog(page), 'Mark as refunded').click();
    await see(page, 'Fill this in');
    await answer(page, 'Mark as refunded', { 'Refund reference': 're-1' });
    await row(page, order.id).waitFor({ state: 'detached' });
    expect(await download(page)).not.to.include(order.id);
    for (const status of ['done', 'all']) {
      await field(page, 'Status').selectOption(status);
      await button(page, 'Search').click();
      await see(row(page, order.id), 're-1');
      expect((await download(page)).split('\n').filter((line) => line.includes(order.id))).to.have.length(1);
    }

    await link(page, 'Statement').click();
    await see(row(page, order.id), /^Refunded .*\d/);
    await link(page, 'History').click();
    await see(row(page, 'Marked as refunded'), 'Refund reference re-1');
    await link(page, order.id).first().click();
    await see(page, 'CN¥189.95 refunded');
  });
});
