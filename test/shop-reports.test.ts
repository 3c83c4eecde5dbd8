import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { clientOf } from './support/client.ts';
import { eventually } from './support/eventually.ts';
import { useShop } from './support/shop.ts';

/** Stands between the shop and Seckill. While `fault` is set, it answers the reports of payments and refunds. */
async function startProxy(seckillUrl) {
  const proxy = { url: '', fault: undefined, reports: [], stop: () => server.close().closeAllConnections() };
  const server = createServer(async (request, response) => {
    const body = (await text(request)) || undefined;
    const forward = (sent = body) =>
      clientOf(seckillUrl).call(request.method, request.url, sent, {
        authorization: request.headers.authorization,
      });
    const isReport = /\/(pay|done)$/.test(request.url);
    const answer = await (isReport && proxy.fault ? proxy.fault(forward, JSON.parse(body)) : forward());
    if (isReport) proxy.reports.push({ body, status: answer?.status ?? 'lost' });
    if (answer) response.writeHead(answer.status).end(JSON.stringify(answer.body));
    else response.destroy();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  proxy.url = `http://127.0.0.1:${server.address().port}`;
  return proxy;
}

const refuseWith = (status, code?) => () => ({ status, body: code ? { code } : 'A page of the proxy' });
const loseReply = (forward) => forward().then(() => undefined);

describe("when the example shop's reports go wrong", () => {
  const { stack, shop, visit, restartShop, orderOf, stored, amountsOf, signed } = useShop();
  let proxy;
  let visitor;
  let order;
  let pay;
  const restart = () => restartShop({ seckillUrl: proxy.url });
  const receipt = async () => (await visitor.open(order.checkoutUrl)).body;
  const hasAnswered = (status) => eventually(() => proxy.reports.some((it) => it.status === status));

  beforeEach(async () => {
    proxy = await startProxy(stack.url);
    await restart();
    visitor = await visit(randomUUID());
    order = await orderOf(visitor);
    pay = await visitor.checkout(order.checkoutUrl);
  });
  afterEach(() => proxy.stop());

  it('charges once and repeats the same report through 503s, lost replies and a restart', async () => {
    proxy.fault = refuseWith(503, 'unavailable');
    for (const { body } of [await pay(), await pay({ address: 'Elsewhere' })])
      expect(body).to.include('Payment received').and.not.include('<button>');
    const paidBy = Date.now();
    await hasAnswered(503);
    expect((await stored(order)).status).to.equal('unpaid');

    proxy.fault = loseReply;
    await restart();
    await pay();
    await hasAnswered('lost');
    proxy.fault = undefined;
    await eventually(async () => expect(await receipt()).to.include('Paid. Thank you!'));

    expect(new Set(proxy.reports.map(({ body }) => body)).size).to.equal(1);
    expect(await amountsOf(visitor)).to.eql(['−19.90']);
    const { status, paidAt, refund } = await stored(order);
    expect([status, refund]).to.eql(['paid', undefined]);
    expect(Date.parse(paidAt)).to.be.below(paidBy);
  });

  it("keeps a payment through a wrong key, a bug and a proxy's own 404", async () => {
    const faults = [[401, 'unauthenticated'], [403, 'forbidden'], [500, 'internal'], [404]];
    proxy.fault = (forward) => (faults.length > 0 ? refuseWith(...faults.shift())() : forward());
    await pay();
    await eventually(async () => (await stored(order)).status === 'paid', { withinMs: 20_000 });
    expect(faults).to.eql([]);
    expect(await amountsOf(visitor)).to.eql(['−19.90']);
  });

  const refusals = {
    400: [(forward, body) => forward({ ...body, unknown: 1 }), 'Payment refunded', ['19.90', '−19.90']],
    404: [refuseWith(404, 'not_found'), 'Payment refunded', ['19.90', '−19.90']],
    409: [
      (forward, body) => forward({ ...body, chargedMinor: 1 }).then(() => forward()),
      'Please contact us',
      ['−19.90'],
    ],
  };
  for (const [status, [fault, words, amounts]] of Object.entries(refusals)) {
    it(`takes a ${status} as final, and refunds only what Seckill has no record of`, async () => {
      proxy.fault = fault;
      await pay();
      await eventually(async () => expect(await receipt()).to.include(words));
      await restart();
      expect((await pay()).body).to.include(words);
      expect(await amountsOf(visitor)).to.eql(amounts);
      expect(proxy.reports.map((report) => report.status)).to.eql([Number(status)]);
    });
  }

  it('credits a refund once, also if its event is replayed, and marks it done after a restart', async () => {
    await pay();
    await hasAnswered(200);
    proxy.fault = refuseWith(503, 'unavailable');
    await stack.admin.post(`/api/admin/orders/${order.id}/cancel`);
    await hasAnswered(503);
    expect((await stored(order)).refund.status).to.equal('due');

    proxy.fault = undefined;
    await restart();
    await eventually(async () => (await stored(order)).refund.status === 'done');
    const { items } = (await stack.admin.get('/api/admin/refunds')).body;
    const data = items.find(({ orderId }) => orderId === order.id);
    const event = JSON.stringify({ type: 'payment.refund_due', data });
    expect((await shop.post('/webhooks', event, signed('event-2', event))).status).to.equal(204);
    expect(await amountsOf(visitor)).to.eql(['19.90', '−19.90']);
  });
});
