import { expect } from 'chai';
import { untilShown } from '../support/answers.ts';
import { eventually } from '../support/eventually.ts';
import { answer, button, field, fill, link, row, useBackOffice } from './back-office.ts';
import { expectAccessible, see } from './chromium.ts';

describe('webhooks and history in the console', function () {
  this.timeout(120_000);
  const { stack, open, keyOf, buy, colleagueSets } = useBackOffice({ webhooks: true });
  const countsAre = (counts) => untilShown(stack.admin, '/api/admin/events/counts', counts);
  const rowsAre = (page, count) => eventually(async () => (await page.locator('tbody tr').count()) === count);

  /** Orders whose events the shop has refused, and asked not to be sent for an hour. */
  async function unheardOrders(...buyers) {
    stack.receiver.answer = (_event, _request, response) => (response.setHeader('retry-after', '3600'), 500);
    const { id } = await stack.createSale();
    const orders = [];
    for (const buyer of buyers) orders.push((await buy(buyer, id)).order);
    await countsAre({ pending: 0, retrying: buyers.length });
    stack.receiver.answer = () => 204;
    return orders;
  }

  it("shows why an order's webhook failed, and replays it", async () => {
    const [order] = await unheardOrders('buyer-1', 'buyer-2');
    const page = await open(`/orders?orderId=${order.id}`);
    await link(page, 'Its webhooks').click();
    await see(page, 'Your shop answered with status 500');
    await rowsAre(page, 1);
    await button(page, 'Replay').dblclick();
    await see(row(page, 'order.created'), 'Delivered');
    expect(stack.receiver.events.map(({ data }) => data.id)).to.include(order.id);
    await stack.admin.post('/api/admin/events/replay');
    await countsAre({ pending: 0, retrying: 0 });
  });

  it('tells of events that are being retried where none has failed, and replays them all', async () => {
    await unheardOrders('buyer-1', 'buyer-2', 'buyer-3');
    const page = await open('/webhooks?status=failed');
    await link(page, 'Failing, and still being retried: 3').click();
    await rowsAre(page, 3);
    await expectAccessible(page);
    await button(page, 'Replay all').click();
    await answer(page, 'Replay all');
    await see(page, 'Nothing matches');
    await countsAre({ pending: 0, retrying: 0 });
    await link(page, 'History').click();
    await see(row(page, 'All failing events'), 'Events replayed 3');
  });

  it('searches the history by kind and operator, and shows amounts of a sale that is gone', async () => {
    const editor = stack.client(await keyOf('editor'));
    const { id } = await stack.createSale();
    await colleagueSets(`sales/${id}`, { stock: 11 });
    await editor.call('PATCH', `/api/admin/sales/${id}`, { priceMinor: 2590 });
    await stack.admin.call('DELETE', `/api/admin/sales/${id}`);
    const page = await open('/history', { locale: 'zh-CN' });
    await fill(page, { 操作人: 'editor-1' });
    await button(page, '查询').click();
    await rowsAre(page, 1);
    await see(page, '价格 ¥19.90 → ¥25.90');
    await fill(page, { 操作人: '' });
    await field(page, '对象类型').selectOption('key');
    await button(page, '查询').click();
    await see(row(page, '密钥'), '角色 编辑');
    await rowsAre(page, 1);
  });
});
