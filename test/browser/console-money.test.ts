import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import { answer, button, dialog, download, field, fill, link, row, useBackOffice } from './back-office.ts';
import { expectAccessible, see } from './chromium.ts';

describe('orders and money in the console', function () {
  this.timeout(120_000);
  const { stack, open, buy, pay } = useBackOffice({
    env: { SECKILL_CHECKOUT_URL: 'https://shop.example/pay' },
  });

  it('finds and cancels a paid order, lists its refund, and exports both', async () => {
    const { id } = await stack.createSale({ payWithinSeconds: 600 });
    await buy('keeper', id);
    const { order } = await buy('=买家', id);
    await stack.admin.post(`/api/admin/orders/${order.id}/pay`, { reference: 'pay-77', amountMinor: 1990 });

    const page = await open('/orders');
    await fill(page, { 'Sale ID': id, 'Buyer ID': '=买家' });
    await button(page, 'Search').click();
    await eventually(async () => (await page.locator('tbody tr').count()) === 1);
    await button(row(page, order.id), 'Cancel').click();
    await see(page, 'CN¥19.90 becomes a refund due');
    await answer(page, 'Cancel the order');
    await see(row(page, order.id), 'Cancelled');
    expect(await download(page))
      .to.include(order.id)
      .and.include('keeper')
      .and.include('=买家');

    await link(page, 'Refunds due').click();
    await see(row(page, order.id), 'Order cancelled');
    await link(page, order.id).click();
    await see(row(page, order.id), 'Cancelled');
    await link(page, 'Statement').click();
    await see(row(page, order.id), 'Payment');
    expect((await download(page)).match(/pay-77/g)).to.have.length(2);
    await fill(page, { 'Last day': '2020-01-01' });
    await button(page, 'Search').click();
    await see(page, 'No money moved');
    expect(await download(page)).not.to.include('pay-77');
  });

  it('follows what was charged from the order to a refund that is done', async () => {
    const { id } = await stack.createSale({ priceMinor: 18_000 });
    const { order } = await buy('buyer-1', id);
    const page = await open(`/orders?saleId=${id}`);
    await see(row(page, order.id), 'Unpaid');
    await pay(order, { chargedMinor: 18_995, metadata: { '<i>to</i>': '<img src=x> 上海' } });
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
