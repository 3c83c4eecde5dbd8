import { expect } from 'chai';
import { useStack } from './support/suite.ts';

describe('text on its way through MySQL', () => {
  const stack = useStack({ webhooks: true });

  it('keeps user ids that differ in any character apart', async () => {
    const userIds = [
      'a',
      'A',
      'a ',
      'a\u0000',
      'a\\',
      "a'?",
      'a"',
      'á',
      'null',
      '😀'.repeat(64),
      '茶'.repeat(128),
    ];
    const sale = await stack.createSale({ stock: userIds.length });
    for (const userId of userIds) await stack.buyer(userId).buy(sale.id);
    const { items } = (await stack.admin.get(`/api/admin/sales/${sale.id}/orders`)).body;
    expect(items.map((order) => order.userId)).to.have.members(userIds);
  });

  it('keeps the longest description whole, in the sale and in its history', async () => {
    const [first, second] = ['\u0001', '\u0002'].map((escaped) => escaped.repeat(4000));
    const { id, title, priceMinor, currency, stock, startsAt, endsAt } = await stack.createSale({
      description: first,
    });
    const edit = { title, priceMinor, currency, stock, startsAt, endsAt, description: second };
    expect((await stack.admin.put(`/api/admin/sales/${id}`, edit)).body.description).to.equal(second);
    const { items } = (await stack.admin.get(`/api/admin/changes?subject=sale:${id}`)).body;
    expect(items[0].fields).to.deep.equal({ description: { from: first, to: second } });
  });
});
