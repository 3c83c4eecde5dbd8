import { expect } from 'chai';
import { parse } from 'csv-parse/sync';
import { sumMovements } from '../db/movements.ts';
import { allOf, bodyOf, expectRefusal, orderOf, sumOf } from './support/answers.ts';
import { inSeconds } from './support/stack.ts';
import { useStack, withEngineOf } from './support/suite.ts';

describe('what finance reads', () => {
  const stack = useStack();
  const get = (path) => bodyOf(stack.admin.get(`/api/admin/${path}`));
  const post = (path, body?) => bodyOf(stack.admin.post(`/api/admin/${path}`, body));
  const rowsOf = async (path) => parse(await get(path), { bom: true, columns: true });
  const paidAt = '2020-07-01T16:30:00Z';

  async function paidOrder(buyer, saleId, more = {}) {
    const { id, amountMinor } = await orderOf(stack.buyer(buyer), saleId);
    return post(`orders/${id}/pay`, { reference: `pay-${id}`, amountMinor, ...more });
  }

  before(async () => {
    await stack.createSale({ id: 'tea', title: '龙井 Tea', payWithinSeconds: 600 });
    await stack.createSale({
      id: 'tea-jp',
      title: 'Sencha',
      priceMinor: 500,
      currency: 'JPY',
      payWithinSeconds: 600,
    });
    await stack.createSale({
      id: 'tea-next',
      title: 'Secret tea',
      visibleAt: inSeconds(500),
      startsAt: inSeconds(600),
    });
    await paidOrder('keeper', 'tea', { chargedMinor: 2590, paidAt });
    for (const buyer of ['first', 'second'])
      await post(`orders/${(await paidOrder(buyer, 'tea')).id}/cancel`);
    await post(`refunds/${(await get('refunds')).items[0].id}/done`, { reference: 'back-1' });
    await paidOrder('keeper', 'tea-jp');
  });

  it('totals the statement by type and currency, within a period', async () => {
    const refunds = { type: 'refund_due', currency: 'CNY', lines: 2, amountMinor: 3980, refundedMinor: 1990 };
    expect(await get('statement/totals')).to.deep.equal({
      items: [
        { type: 'payment', currency: 'CNY', lines: 3, amountMinor: 6570, refundedMinor: 0 },
        { type: 'payment', currency: 'JPY', lines: 1, amountMinor: 500, refundedMinor: 0 },
        refunds,
      ],
      next: null,
    });
    expect((await get('statement/totals?type=refund_due')).items).to.deep.equal([refunds]);
    expect(await get(`statement/totals?to=${paidAt}`)).to.deep.equal({ items: [], next: null });
  });

  it('adds up a page of lines at a time, each line once', async () => {
    const pages = [];
    await withEngineOf(stack, async ({ db }) => {
      do pages.push(await sumMovements(db, { after: pages.at(-1)?.next }, 4));
      while (pages.at(-1).next);
    });
    expect(pages.map(({ items }) => sumOf(items, 'lines'))).to.deep.equal([4, 2]);
    const totals = pages.flatMap(({ items }) => items);
    expect(sumOf(totals, 'amountMinor')).to.equal(6570 + 500 + 3980);
  });

  it('exports in major units and a zone, after the columns that are always there', async () => {
    const plain = await rowsOf('statement.csv');
    const rows = await rowsOf('statement.csv?timeZone=Asia/Shanghai');
    const added = ['amountMajor', 'atLocal', 'refundedAtLocal', 'timeZone'];
    expect(Object.keys(rows[0])).to.deep.equal([...Object.keys(plain[0]), ...added]);
    expect(rows[0]).to.include({ ...plain[0], amountMajor: '25.90', timeZone: 'Asia/Shanghai' });
    expect(rows.at(-1)).to.include({ amountMajor: '500', currency: 'JPY', refundedAtLocal: '' });
    const eightHoursOn = new Date(Date.parse(rows[0].at) + 8 * 3_600_000).toISOString();
    expect(rows[0].atLocal).to.equal(eightHoursOn.slice(0, 19).replace('T', ' '));
    expectRefusal(await stack.admin.get('/api/admin/statement.csv?timeZone=Mars'), 'invalid', /^timeZone/);
  });

  it("exports a sale's orders of one status or buyer, in summer time too", async () => {
    const [paid, ...others] = await rowsOf('sales/tea/orders.csv?status=paid&timeZone=Europe/Berlin');
    expect(others).to.deep.equal([]);
    expect(paid).to.include({
      amountMajor: '19.90',
      chargedMajor: '25.90',
      paidAtLocal: '2020-07-01 18:30:00',
    });
    const rows = await rowsOf('sales/tea/orders.csv?userId=second&timeZone=UTC');
    expect(rows.map(({ userId, refundMajor }) => [userId, refundMajor])).to.deep.equal([['second', '19.90']]);
  });

  it('finds a sale by its id, or by words if it has claims', async () => {
    const idsFor = async (words) =>
      (await allOf(stack.admin, `/api/admin/sale-names?words=${words}`)).map(({ id }) => id);
    expect(await idsFor('tea')).to.deep.equal(['tea']);
    expect(await idsFor('TEA')).to.have.members(['tea', 'tea-jp']);
    expect(await idsFor('龙井')).to.deep.equal(['tea']);
    expect(await idsFor('secret')).to.deep.equal([]);
    await stack.createSale({ id: 'hidden', visibleAt: inSeconds(600), startsAt: inSeconds(900) });
    expect(await idsFor('hidden')).to.deep.equal([]);
  });

  it('does not cancel as unpaid an order that has been paid', async () => {
    const { id } = await paidOrder('quick', 'tea');
    const cancel = (ifStatus) => stack.admin.post(`/api/admin/orders/${id}/cancel`, { ifStatus });
    expectRefusal(await cancel('unpaid'), 'changed_meanwhile', /is paid/);
    expect(await get(`orders/${id}`)).to.include({ status: 'paid' });
    for (const attempt of ['first', 'repeated'])
      expect(await bodyOf(cancel('paid')), attempt).to.include({ status: 'cancelled' });
  });
});
