import { expect } from 'chai';
import { parse } from 'csv-parse/sync';
import { Movement, Order } from '../core/api/orders.ts';
import { ROWS_PER_PAGE } from '../server/http/csv.ts';
import { allOf, bodyOf, expectRefusal, orderOf, sumOf } from './support/answers.ts';
import { settleCrowd } from './support/ledger.ts';
import { inSeconds } from './support/stack.ts';
import { useStack } from './support/suite.ts';

describe('the statement and the exports', () => {
  const stack = useStack();
  const rowsOf = async (path) => parse(await bodyOf(stack.admin.get(path)), { bom: true, columns: true });
  const pay = (order, reference) =>
    stack.admin.post(`/api/admin/orders/${order.id}/pay`, { reference, amountMinor: 1990 });

  it('list every movement of money, by period and type', async () => {
    const sale = await stack.createSale({ payWithinSeconds: 600 });
    const order = await orderOf(stack.buyer('buyer-1'), sale.id);
    await pay(order, '4200001234202701021234567890');
    await pay(order, '=1+1');
    const envelope = await stack.createEnvelope({ split: 'equal' });
    const { share } = await bodyOf(stack.buyer('buyer-2').claim(envelope.id));
    await bodyOf(stack.admin.post(`/api/admin/envelopes/${envelope.id}/cancel`));

    const lines = await allOf(stack.admin, '/api/admin/statement');
    const expected = [
      { type: 'payment', userId: 'buyer-1', amountMinor: 1990, saleId: sale.id, orderId: order.id },
      { type: 'refund_due', userId: 'buyer-1', amountMinor: 1990, reason: 'duplicate', reference: '=1+1' },
      { type: 'share', userId: 'buyer-2', amountMinor: 200, envelopeId: envelope.id, shareId: share.id },
      { type: 'envelope_refund', userId: 'sender-1', amountMinor: 800, envelopeId: envelope.id },
    ];
    expect(lines).to.have.length(4);
    lines.forEach((line, index) => expect(line).to.include({ ...expected[index], currency: 'CNY' }));
    const within = (query) => allOf(stack.admin, `/api/admin/statement?${new URLSearchParams(query)}`);
    expect(await within({ from: lines[1].at, to: lines[3].at })).to.deep.equal(lines.slice(1, 3));
    expect(await within({ from: '1900-01-01T00:00:00+08:00', to: '9999-01-01T00:00:00Z' })).to.deep.equal(
      lines,
    );
    expect(await within({ type: 'share' })).to.deep.equal([lines[2]]);
    expectRefusal(await stack.admin.get('/api/admin/statement?from=yesterday'), 'invalid', /^from/);

    const rows = await rowsOf('/api/admin/statement.csv');
    expect(Object.keys(rows[0])).to.deep.equal(Object.keys(Movement.shape));
    expect(rows.map(({ reference }) => reference)).to.deep.equal([
      '4200001234202701021234567890\t',
      "'=1+1",
      '',
      '',
    ]);
  });

  it('keep what users wrote as text, in a file that Excel reads as UTF-8', async () => {
    const cells = {
      '=SUM(A1:A9)': "'=SUM(A1:A9)",
      '+1': "'+1",
      '-1': "'-1",
      '@here': "'@here",
      '\t=1': "'\t=1",
      'a;=1': "a;'=1",
      '<b>bold</b>': '<b>bold</b>',
      'a,"b"\n=c': 'a,"b"\n=c',
      '买家 😀': '买家 😀',
      '123456789012345678': '123456789012345678\t',
      '007': '007\t',
      '1e5': '1e5\t',
    };
    const sale = await stack.createSale({ stock: 20, sku: '茶壶' });
    for (const userId of Object.keys(cells)) await orderOf(stack.buyer(userId), sale.id);
    const path = `/api/admin/sales/${sale.id}/orders.csv`;
    const { headers, body } = await stack.admin.get(path);
    expect(headers).to.include({ 'content-type': 'text/csv; charset=utf-8', 'cache-control': 'no-store' });
    expect((await stack.admin.call('HEAD', path)).headers['content-type']).to.equal(headers['content-type']);
    const columns = Object.keys(Order.shape).join().replace('refund', 'refundMinor,refundStatus');
    expect(body.split('\r\n')[0]).to.equal(`\uFEFF${columns}`);
    expect(columns, 'as released').to.match(
      /^id,saleId,userId,quantity,amountMinor,currency,status,version,createdAt,sku,payBy,checkoutUrl,paidAt,reference,/,
    );
    const rows = await rowsOf(path);
    expect(rows.map(({ userId }) => userId)).to.have.members(Object.values(cells));
    expect(rows[0]).to.include({ sku: '茶壶', amountMinor: '1990', status: 'confirmed' });
  });

  it('stream more rows than a page holds, each once', async () => {
    const count = ROWS_PER_PAGE + 1;
    const from = inSeconds(0);
    const envelope = await stack.createEnvelope({ shares: count, amountMinor: 1_000_000 });
    const sale = await stack.createSale({ stock: count });
    await settleCrowd(stack, `envelope:${envelope.id}`, count);
    const tickets = await settleCrowd(stack, `sale:${sale.id}`, count);
    const orders = await rowsOf(`/api/admin/sales/${sale.id}/orders.csv`);
    expect(orders.map(({ id }) => id)).to.deep.equal(tickets.map(({ id }) => id).sort());
    const shares = await rowsOf(`/api/admin/statement.csv?from=${from}`);
    expect(
      sumOf(
        shares.map((row) => ({ minor: Number(row.amountMinor) })),
        'minor',
      ),
    ).to.equal(1_000_000);
  });

  it('give the same instants whatever zones Node and MySQL are in', async () => {
    const { TZ } = process.env;
    const startsAt = '2020-03-01T02:00:00.000Z';
    try {
      process.env.TZ = 'Asia/Shanghai';
      const sale = await stack.createSale({ startsAt: '2020-03-01T10:00:00+08:00' });
      const order = await orderOf(stack.buyer('buyer-1'), sale.id);
      process.env.TZ = 'UTC';
      expect(await bodyOf(stack.admin.get(`/api/admin/sales/${sale.id}`))).to.include({ startsAt });
      expect((await rowsOf(`/api/admin/sales/${sale.id}/orders.csv`))[0].createdAt).to.equal(order.createdAt);
      expect(Date.now() - Date.parse(order.createdAt)).to.be.within(0, 60_000);
    } finally {
      if (TZ === undefined) delete process.env.TZ;
      else process.env.TZ = TZ;
    }
    // MySQL's zone can only touch columns of a time type.
    const timeColumns = await stack
      .db('information_schema.columns')
      .where('table_schema', stack.namespace)
      .whereIn('data_type', ['timestamp', 'datetime', 'date', 'time'])
      .whereNot('table_name', 'knex_migrations');
    expect(timeColumns).to.deep.equal([]);
  });
});
