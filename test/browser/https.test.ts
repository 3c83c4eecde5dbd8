import { expect } from 'chai';
import { freePort } from '../../scripts/services/ports.ts';
import { bundle } from '../../web/bundle.ts';
import { startNginx } from '../../bench/nginx.ts';
import { newCertificate } from '../support/certificate.ts';
import { useFolders } from '../support/command.ts';
import { startStackWithShop } from '../support/shop.ts';
import { DESKTOP, PHONE, see, useChromium } from './chromium.ts';
import { button, link, signInAtShop } from './storefront.ts';

// Chromium reports mixed content and what the content security policy blocks as errors, which fail a test.
describe('the pages over HTTPS, behind the example nginx', () => {
  const chromium = useChromium();
  const selfSigned = { ignoreHTTPSErrors: true };
  let running;
  let stack;
  let nginx;
  let url;
  after(async () => {
    await nginx?.stop();
    await running?.stop();
  });
  const newFolder = useFolders();

  before(async () => {
    await Promise.all([bundle('buyer'), bundle('console')]);
    running = await startStackWithShop({ patient: true, env: { SECKILL_TRUST_PROXY: '1' } });
    ({ stack } = running);
    const folder = newFolder();
    const { cert, key } = await newCertificate(folder);
    const port = await freePort();
    const secured = `listen 127.0.0.1:${port} ssl http2; ssl_certificate ${cert}; ssl_certificate_key ${key};`;
    const server = new URL(stack.url).port;
    nginx = await startNginx(folder, [server, server], (text) => text.replace('listen 80', `${secured} $&`));
    url = `https://localhost:${port}`;
    await running.restartShop({ sites: [url] });
  });

  it('signs in, buys past a challenge, pays, and opens an envelope', async () => {
    const sale = await stack.createSale({ title: 'Celadon teapot', challenge: true });
    const page = await chromium.newPage({ ...PHONE, ...selfSigned });
    const asked = new Set();
    page.on('request', (request) => asked.add(new URL(request.url()).origin));
    const stream = page.waitForResponse(/\/api\/stream/);
    await page.goto(`${url}/sales/${sale.id}`);
    expect((await stream).status()).to.equal(200);
    expect(await page.evaluate("performance.getEntriesByType('navigation')[0].nextHopProtocol")).to.equal(
      'h2',
    );

    await link(page.getByRole('main'), /^Sign in/).click();
    await signInAtShop(page, 'buyer-1');
    await button(page, /^Buy/).click();
    await link(page, /^Pay .*¥19\.90/).click();
    await button(page, 'Pay 19.90 CNY').click();
    await link(page, 'Back to your orders').click();
    await see(page.getByRole('listitem').filter({ hasText: 'Celadon teapot' }), 'Paid');

    const envelope = await stack.createEnvelope({ amountMinor: 1110, split: 'equal' });
    await page.goto(`${url}/envelopes/${envelope.id}`);
    await button(page, /^Open/).click();
    await see(page, /You got[^]*2\.22/);
    expect([...asked].filter((origin) => origin !== 'null')).to.have.members([url, running.shop.url]);
  });

  it('serves the console', async () => {
    const sale = await stack.createSale({ title: 'Iron kettle' });
    const page = await chromium.newPage({ ...DESKTOP, ...selfSigned });
    await page.goto(`${url}/admin/sales/${sale.id}`);
    await page.locator('[type=password]').fill(stack.env.SECKILL_ADMIN_TOKEN);
    await page.keyboard.press('Enter');
    await see(page, 'Iron kettle');
  });
});
