import { expect } from 'chai';
import { inSeconds } from '../support/stack.ts';
import { DESKTOP, expectAccessible, PHONE, see } from './chromium.ts';
import { button, useStorefront } from './storefront.ts';

const ODD = '<b id="odd">=1+1</b> &amp; 茶壶 🧧';
const LONG = 'W'.repeat(64);

describe('how the buyer pages read', () => {
  const front = useStorefront();
  let tour;

  before(async () => {
    const { stack } = front;
    const pictured = { imageUrl: '/samples/teapot.svg', listPriceMinor: 3980 };
    const sale = await stack.createSale({ ...pictured, title: ODD, description: `${ODD}\n${LONG}` });
    const soon = await stack.createSale({
      title: LONG,
      startsAt: inSeconds(200_000),
      endsAt: inSeconds(300_000),
    });
    const over = await stack.createSale({ ...pictured, startsAt: inSeconds(-120), endsAt: inSeconds(-60) });
    const envelope = await stack.createEnvelope({ greeting: ODD, senderName: LONG });
    const campaign = await stack.createCampaign({ title: ODD });
    await stack.buyer('buyer-1').buy(sale.id);
    await stack.buyer('buyer-1', { name: ODD }).claim(envelope.id);
    await stack.buyer('buyer-2', { name: LONG }).claim(envelope.id);
    // Each address, with something that shows only once the page has loaded.
    tour = [
      ['/', ODD],
      [`/sales/${sale.id}`, /You got it|抢到了/],
      [`/sales/${soon.id}`, /Not started yet|尚未开始/],
      [`/sales/${over.id}`, 'Teapot'],
      ['/orders', ODD],
      ['/envelopes', ODD],
      [`/envelopes/${envelope.id}`, /^(You|我)$/],
      [`/campaigns/${campaign.id}`, ODD],
    ];
  });

  const devices = {
    'a small phone, light, in English': { ...PHONE, viewport: { width: 320, height: 640 } },
    'a desktop, dark, in Chinese': { ...DESKTOP, colorScheme: 'dark', locale: 'zh-CN' },
  };
  for (const [name, device] of Object.entries(devices)) {
    it(`passes axe, keeps text as text and loads nothing from elsewhere on ${name}`, async () => {
      const page = await front.newPage(device);
      const origins = new Set();
      page.on('request', (request) => origins.add(new URL(request.url()).origin));
      for (const [address, landmark] of tour) {
        await front.go(page, address, 'buyer-1');
        await see(page.getByRole('main'), landmark);
        await expectAccessible(page);
        expect(await page.locator('#odd').count(), address).to.equal(0);
      }
      expect([...origins]).to.deep.equal([front.stack.url]);
    });
  }

  it("speaks the browser's language until another is chosen, and remembers that", async () => {
    const page = await front.visit('/', undefined, { locale: 'zh-CN' });
    await see(page, '限时秒杀');
    await see(page, '5折');
    expect(await page.getAttribute('html', 'lang')).to.equal('zh-CN');
    await button(page, 'English').click();
    await page.reload();
    await see(page, 'Flash sales');
    expect(await page.getAttribute('html', 'lang')).to.equal('en');
  });

  it('shows each currency with its own decimals', async () => {
    for (const [currency, price] of [
      ['JPY', '¥1,990'],
      ['KWD', /KWD\s1\.990/],
      ['USD', '$19.90'],
    ]) {
      await see(await front.visit(`/sales/${(await front.stack.createSale({ currency })).id}`), price);
    }
  });

  it("shows a picture from the operator's own site", async () => {
    const imageUrl = `${front.shop.url}/watch.svg`;
    const page = await front.newPage(PHONE);
    await page.route(imageUrl, (route) => route.fulfill({ path: 'web/samples/watch.svg' }));
    await front.go(page, `/sales/${(await front.stack.createSale({ imageUrl })).id}`);
    await page.waitForFunction(() => document.querySelector('img')?.naturalWidth === 800);
  });

  it('says so when a sale does not exist', async () => {
    front.allowFailedLoad(/\/api\/sales\/missing$/, 404);
    const page = await front.visit('/sales/missing');
    await see(page, 'This does not exist, or is not public yet.');
    await expectAccessible(page);
  });
});
