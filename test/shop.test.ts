import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { Webhook } from 'standardwebhooks';
import { clientOf } from './support/client.ts';
import { eventually } from './support/eventually.ts';
import { startStackWithShop } from './support/shop.ts';

const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

describe('the example shop', () => {
  let stack;
  let shop;
  let stop;
  before(async () => {
    const started = await startStackWithShop();
    ({ stack, stop } = started);
    shop = clientOf(started.shop.url);
  });
  after(() => stop());

  const submitName = (name, returnTo, headers = {}) =>
    shop.post(`/login?return_to=${encodeURIComponent(returnTo)}`, String(new URLSearchParams({ name })), {
      ...FORM,
      ...headers,
    });

  /** Signs in as a browser does, and gives the visitor's calls to the shop and to Seckill. */
  async function visit(name) {
    const { headers } = await submitName(name, `${stack.url}/`);
    const cookie = headers['set-cookie'].split(';')[0];
    const open = (url) => shop.get(url, { cookie });
    return {
      seckill: stack.client(headers.location.split('#token=')[1]),
      open,
      account: async () => (await open('/')).body,
      /** Opens a checkout, and gives a function that presses its button. */
      async checkout(url) {
        const [, reference] = /name="reference" value="([^"]+)"/.exec((await open(url)).body);
        return () => shop.post(url, `reference=${reference}`, { ...FORM, cookie });
      },
    };
  }

  const orderOf = async ({ seckill }) => (await seckill.buy((await stack.createSale()).id)).body.order;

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
    for (const { body } of [await pay(), await pay()])
      expect(body).to.include('Paid. Thank you!').and.include('1 × Teapot');

    expect((await visitor.seckill.get(`/api/orders/${order.id}`)).body.status).to.equal('paid');
    expect((await visitor.account()).match(/−19\.90 CNY/g)).to.have.length(1);
    expect((await visitor.open(order.checkoutUrl)).body).to.include('nothing to pay');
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
    const now = new Date();
    const headers = {
      'webhook-id': 'event-1',
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(stack.env.SECKILL_WEBHOOK_SECRET).sign('event-1', now, eventOf(5)),
    };
    const statuses = [];
    for (const amountMinor of [5000, 5, 5])
      statuses.push((await shop.post('/webhooks', eventOf(amountMinor), headers)).status);
    expect(statuses).to.eql([400, 204, 204]);
    expect(await (await visit('buyer-6')).account()).to.include('<strong>5 JPY</strong>');
  });
});
