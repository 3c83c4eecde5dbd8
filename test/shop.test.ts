import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { eventually } from './support/eventually.ts';
import { useShop } from './support/shop.ts';

describe('the example shop', () => {
  const { stack, shop, submitName, visit, orderOf, stored, amountsOf, signed } = useShop();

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

  it('answers a payment form with a redirect, whatever comes of it, so that Back has nothing to send again', async () => {
    const visitor = await visit('buyer-9');
    const [order, paidElsewhere] = [await orderOf(visitor), await orderOf(visitor)];
    await stack.admin.post(`/api/admin/orders/${paidElsewhere.id}/pay`, {
      reference: 'till-2',
      amountMinor: 1990,
    });
    for (const url of [
      order.checkoutUrl,
      order.checkoutUrl,
      paidElsewhere.checkoutUrl,
      '/checkout?order=none',
    ])
      expect((await visitor.send(url)).status, url).to.equal(303);
  });

  it('signs a visitor out, and sends them back to Seckill but to no other site', async () => {
    const { open } = await visit('buyer-10');
    const logout = async (returnTo) =>
      (await open(`/logout?return_to=${encodeURIComponent(returnTo)}`)).headers;
    const { location, 'set-cookie': cookie } = await logout(`${stack.url}/orders`);
    expect(location).to.equal(`${stack.url}/orders`);
    expect(cookie).to.match(/^shop_session=;.*Expires=Thu, 01 Jan 1970/);
    expect(await logout('https://other.example/')).to.include({ location: '/', 'set-cookie': cookie });
  });

  it('has every page in Chinese, also for what was paid on an English one', async () => {
    const visitor = await visit('买家');
    const [paid, cancelled, unpaid] = await Promise.all(
      [1, 2, 3].map(() => orderOf(visitor, { title: '茶壶' })),
    );
    await visitor.send(paid.checkoutUrl, { address: '茶壶路' });
    for (const { id } of [paid, cancelled]) await stack.admin.post(`/api/admin/orders/${id}/cancel`);
    await eventually(async () => expect(await amountsOf(visitor)).to.have.length(2));

    const checkouts = [paid, cancelled, unpaid].map(({ checkoutUrl }) => checkoutUrl);
    for (const url of [
      '/',
      '/login',
      '/login?return_to=//other.example',
      '/checkout',
      '/none',
      ...checkouts,
    ]) {
      const { body } = await visitor.open(url, { 'accept-language': 'zh-CN,zh;q=0.9,en;q=0.8' });
      expect(body).to.include('<html lang="zh-CN">');
      expect(body.replace(/<[^>]*>/g, '').match(/[a-z]+/gi), url).to.eql(['English']);
    }
  });

  it("keeps the language that Seckill's page names, over the browser's", async () => {
    const { body, headers } = await shop.get('/login?lang=zh', { 'accept-language': 'en' });
    expect(body).to.include('<h1>登录</h1>').and.include('href="?lang=en"');
    const cookie = headers['set-cookie'].split(';')[0];
    expect((await shop.get('/login', { cookie, 'accept-language': 'en' })).body).to.include('<h1>登录</h1>');
    expect((await shop.get('/login?lang=xx', { 'accept-language': 'fr' })).body).to.include(
      '<h1>Sign in</h1>',
    );
  });
});
