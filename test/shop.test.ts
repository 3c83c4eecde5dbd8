import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { Webhook } from 'standardwebhooks';
import { clientOf } from './support/client.ts';
import { eventually } from './support/eventually.ts';
import { startStackWithShop } from './support/shop.ts';

const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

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

describe('the example shop', () => {
  let stack;
  let shop;
  let restartShop;
  let stop;
  before(async () => {
    const started = await startStackWithShop();
    ({ stack, restartShop, stop } = started);
    // A patient client keeps no connection that a restart would break.
    shop = clientOf(started.shop.url, undefined, { patient: true });
  });
  after(() => stop());

  const submitName = (name, returnTo, headers = {}) =>
    shop.post(`/login?return_to=${encodeURIComponent(returnTo)}`, String(new URLSearchParams({ name })), {
      ...FORM,
      ...headers,
    });

  /** Signs in as a browser does, and gives the visitor's calls to the shop and to Seckill. */
  async function visit(name) {
    const { headers } = await submitName(name, '/');
    const cookie = headers['set-cookie'].split(';')[0];
    const open = (url) => shop.get(url, { cookie });
    return {
      seckill: stack.buyer(name),
      open,
      account: async () => (await open('/')).body,
      /** Opens a checkout, and gives a function that presses its button. */
      async checkout(url) {
        expect((await open(url)).body).to.include('<button>Pay');
        return async (fields = {}) => {
          const answer = await shop.post(url, String(new URLSearchParams(fields)), { ...FORM, cookie });
          return answer.status === 303 ? open(answer.headers.location) : answer;
        };
      },
    };
  }

  const orderOf = async ({ seckill }, fields?) =>
    (await seckill.buy((await stack.createSale(fields)).id)).body.order;
  const stored = async ({ id }) => (await stack.admin.get(`/api/admin/orders/${id}`)).body;
  /** The amounts on a visitor's account, newest first. */
  const amountsOf = async (visitor) => (await visitor.account()).match(/−?[\d.]+(?= CNY<\/td>)/g) ?? [];

  const signed = (id, event, now = new Date()) => ({
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(stack.env.SECKILL_WEBHOOK_SECRET).sign(id, now, event),
  });

  it('sends a visitor back to the page they came from, with a token that Seckill takes', async () => {
    const { status, headers } = await submitName('买家 1', `${stack.url}/sales/teapot?lang=zh`);
    const [page, token] = headers.location.split('#token=');
    expect([status, page]).to.eql([303, `${stack.url}/sales/teapot?lang=zh`]);
    expect(await orderOf({ seckill: stack.client(token) })).to.include({ userId: '买家 1' });
  });

  it('hands a token to no other site', async () => {
    const { host } = new URL(stack.url);
    const elsewhere = [
      'https://other.example/',
      '//other.example',
      '/\\other.example',
      `http://${host}@other.example/`,
      'http://127.0.0.1:1/',
      `blob:${stack.url}/x`,
      'javascript:0',
    ];
    for (const returnTo of elsewhere)
      expect((await submitName('buyer-1', returnTo)).status, returnTo).to.equal(400);
    expect((await submitName('buyer-1', '/', { origin: 'https://other.example' })).status).to.equal(403);
    expect((await submitName('buyer-1', '/checkout?order=1')).headers.location).to.match(
      /\/checkout\?order=1$/,
    );
  });

  it('asks again for a blank name, and shows any other as text', async () => {
    expect(await submitName('  ', '/')).to.include({ status: 400 });
    const page = await (await visit('<b>"buyer"</b>')).account();
    expect(page).to.include('&#60;b&#62;&#34;buyer&#34;').and.not.include('<b>');
  });

  it('takes one payment for an order, however often the form is sent', async () => {
    const visitor = await visit('buyer-2');
    const order = await orderOf(visitor);
    const pay = await visitor.checkout(order.checkoutUrl);
    await Promise.all([pay(), pay()]);
    expect((await pay()).body)
      .to.include('Paid. Thank you!')
      .and.include('1 × Teapot');

    expect((await visitor.seckill.get(`/api/orders/${order.id}`)).body.status).to.equal('paid');
    expect((await visitor.account()).match(/−19\.90 CNY/g)).to.have.length(1);
    expect((await visitor.open(order.checkoutUrl)).body).to.not.include('<button>');
  });

  it('charges nothing for an order that was paid in another way meanwhile', async () => {
    const visitor = await visit('buyer-7');
    const order = await orderOf(visitor);
    const pay = await visitor.checkout(order.checkoutUrl);
    await stack.admin.post(`/api/admin/orders/${order.id}/pay`, { reference: 'till-1', amountMinor: 1990 });
    expect((await pay()).body).to.include('nothing to pay');
    expect(await amountsOf(visitor)).to.eql([]);
  });

  it('holds an order while its buyer pays, and reports shipping and the address', async () => {
    const visitor = await visit('buyer-8');
    const order = await orderOf(visitor, { payWithinSeconds: 30 });
    await visitor.checkout(order.checkoutUrl);
    const pay = await visitor.checkout(order.checkoutUrl);
    expect(Date.parse((await stored(order)).payBy) - Date.now()).to.be.within(240_000, 300_000);

    for (const address of [' ', 'x'.repeat(256)]) expect((await pay({ address })).status).to.equal(400);
    expect((await pay({ address: '上海市 茶壶路 1 号' })).body).to.include('24.90 CNY');
    expect(await stored(order)).to.deep.include({
      status: 'paid',
      amountMinor: 1990,
      chargedMinor: 2490,
      metadata: { address: '上海市 茶壶路 1 号' },
    });

    await stack.admin.post(`/api/admin/orders/${order.id}/cancel`);
    await eventually(async () =>
      expect((await stored(order)).refund).to.eql({ amountMinor: 2490, status: 'done' }),
    );
    expect(await amountsOf(visitor)).to.eql(['24.90', '−24.90']);
  });

  it('shows a checkout to its buyer alone', async () => {
    const { checkoutUrl } = await orderOf(await visit('buyer-3'));
    expect((await shop.get(checkoutUrl)).headers.location).to.match(/^\/login\?return_to=%2Fcheckout/);
    const other = await visit('buyer-4');
    for (const url of [checkoutUrl, '/checkout', '/checkout?order=..', '/checkout?envelope=none']) {
      expect((await other.open(url)).status, url).to.equal(404);
    }
  });

  it('refunds a payment that comes too late', async () => {
    const visitor = await visit('buyer-5');
    const order = await orderOf(visitor);
    const pay = await visitor.checkout(order.checkoutUrl);
    await visitor.seckill.post(`/api/orders/${order.id}/cancel`);

    expect((await pay()).body).to.include('Payment refunded');
    await eventually(async () => expect(await visitor.account()).to.include('<strong>19.90 CNY</strong>'));
  });

  it("opens a user's envelope, credits a share, and gives the sender the rest", async () => {
    const [sender, friend] = [await visit('sender-1'), await visit('friend-1')];
    const offer = { amountMinor: 900, currency: 'CNY', shares: 3, split: 'equal' };
    const { body: envelope } = await sender.seckill.post('/api/envelopes', offer, {
      'idempotency-key': randomUUID(),
    });
    const pay = await sender.checkout(envelope.checkoutUrl);
    expect((await pay()).body).to.include(`${stack.url}/envelopes/${envelope.id}`);

    await eventually(async () => (await friend.seckill.claim(envelope.id)).body.status === 'claimed');
    await stack.admin.post(`/api/admin/envelopes/${envelope.id}/cancel`);
    await eventually(async () => {
      expect(await friend.account()).to.include('<strong>3.00 CNY</strong>');
      expect(await sender.account())
        .to.include('<strong>6.00 CNY</strong>')
        .and.include('−9.00 CNY');
    });
  });

  it('credits a signed event once, and an unsigned one never', async () => {
    const eventOf = (amountMinor) =>
      JSON.stringify({
        type: 'envelope.share_claimed',
        data: { userId: 'buyer-6', amountMinor, currency: 'JPY' },
      });
    const headers = signed('event-1', eventOf(5));
    const statuses = [];
    for (const amountMinor of [5000, 5, 5])
      statuses.push((await shop.post('/webhooks', eventOf(amountMinor), headers)).status);
    expect(statuses).to.eql([400, 204, 204]);
    expect(await (await visit('buyer-6')).account()).to.include('<strong>5 JPY</strong>');
  });

  describe('when its reports go wrong', () => {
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
});
