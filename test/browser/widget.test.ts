import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect } from 'chai';
import { bundleWidget } from '../../web/bundle.ts';
import { eventually } from '../support/eventually.ts';
import { startStackWithShop } from '../support/shop.ts';
import { inSeconds } from '../support/stack.ts';
import { expectAccessible, PHONE, see, useChromium } from './chromium.ts';
import { button, link, signInAtShop } from './storefront.ts';

const HOSTILE_STYLES = `html { font-size: 62.5% }
  body { font-family: Georgia; color: lime; text-transform: uppercase; --surface: black }
  button, a, p, div { display: none !important }`;

describe('the widget in a page of another origin', () => {
  const chromium = useChromium();
  let running;
  let hostUrl;
  let markup = '';
  const host = createServer((_request, response) => {
    response.setHeader('content-type', 'text/html');
    response.end(`<!doctype html><html lang="en"><link rel="icon" href="data:,"><style>${HOSTILE_STYLES}</style>
      <script>
        heard = [];
        for (const name of ['result', 'expired'])
          addEventListener('seckill:' + name, ({ detail }) => heard.push(detail?.result.status ?? name));
      </script>
      <script src="${running.stack.url}/widget.js" async></script>${markup}`);
  });
  before(async () => {
    await Promise.all([bundleWidget(), once(host.listen(0, '127.0.0.1'), 'listening')]);
    // Another site as well as another origin, so a cookie of Seckill's would be a third party's.
    hostUrl = `http://localhost:${host.address().port}`;
    running = await startStackWithShop({ patient: true, widgetHost: hostUrl });
  });
  after(async () => {
    host.close().closeAllConnections();
    await running?.stop();
  });
  const hears = (page, name) =>
    eventually(async () => expect(await page.evaluate('heard')).to.include(name), { withinMs: 20_000 });

  it("takes the example shop's token, and sells a size behind a challenge as far as the payment", async () => {
    const sizes = [];
    for (const option of ['S', 'M'])
      sizes.push(await running.stack.createSale({ title: 'Tee', option, groupId: 'tee', challenge: true }));
    const page = await chromium.newPage(PHONE);
    await page.goto(`${running.shop.url}/products/${sizes[0].id}`);
    await link(page, 'Sign in to buy').click();
    await signInAtShop(page, 'buyer-1');
    await page.getByRole('radio', { name: 'M' }).check();
    await button(page, 'Buy now').click();
    await see(page, 'You got it!');
    const { order } = (await running.stack.buyer('buyer-1').get(`/api/sales/${sizes[1].id}/result`)).body;
    await see(page, `Your order: ${order.id}`);
    expect(page.url()).to.equal(`${running.shop.url}/products/${sizes[0].id}`);
    await expectAccessible(page);
    await link(page, /^Pay /).click();
    await button(page, 'Pay 19.90 CNY').click();
    await see(page, 'Paid. Thank you!');
  });

  it("signs in by itself, finds a sale by its SKU, and takes only the host's font", async () => {
    const { stack } = running;
    await stack.createSale({ sku: 'mug/1', stock: 0, waitlist: true });
    await stack.createSale({ sku: 'mug/1', startsAt: inSeconds(1800) });
    const queue = await stack.createSale({ mode: 'queue', startsAt: inSeconds(600) });
    markup = `<seckill-sale sku="mug/1"></seckill-sale><seckill-sale sku="no-sale"></seckill-sale>
      <seckill-sale sale="${queue.id}" lang="zh"></seckill-sale>`;
    const page = await chromium.newPage();
    await page.goto(hostUrl);
    await link(page, 'Sign in').click();
    await signInAtShop(page, 'buyer-2');
    const join = button(page, 'Join the waiting list');
    const look = await join.evaluate((element) => {
      const { fontFamily, fontSize, textTransform } = getComputedStyle(element.parentElement);
      return [fontFamily, fontSize, textTransform];
    });
    expect(look).to.eql(['Georgia', '16px', 'none']);
    await join.click();
    await button(page, '加入排队').click();
    for (const status of ['waiting', 'entered']) await hears(page, status);
    expect([page.url(), await page.locator('html').getAttribute('lang')]).to.eql([`${hostUrl}/`, 'en']);

    chromium.allowFailedLoad(/\/api\//, 401);
    await page
      .locator('seckill-sale')
      .first()
      .evaluate((element, token) => element.setAttribute('token', token), stack.token('other').slice(0, -4));
    await hears(page, 'expired');
  });
});
