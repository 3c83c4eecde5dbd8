import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import { inSeconds } from '../support/stack.ts';
import { expectAccessible, PHONE, see, SMALL_PHONE } from './chromium.ts';
import { button, link, useStorefront } from './storefront.ts';

const DAY_SECONDS = 86_400;
const until = (condition) => eventually(condition, { withinMs: 30_000 });

describe("the shop's own storefront", () => {
  const front = useStorefront();

  it('has tabs for many sales, loads only the chosen slot, and comes Back to it', async () => {
    const starts = { now: inSeconds(-60), later: inSeconds(3 * DAY_SECONDS) };
    for (const [name, startsAt] of Object.entries(starts)) {
      for (let index = 0; index < 7; index++) {
        const fields = { title: `${name} ${index}`, position: 7 - index, endsAt: inSeconds(4 * DAY_SECONDS) };
        await front.stack.createSale({ ...fields, startsAt });
      }
    }
    const get = async (path) => (await front.stack.client().get(path)).body.items;
    await until(async () => expect((await get('/api/slots')).map(({ sales }) => sales)).to.eql([7, 7]));
    const page = await front.newPage(PHONE);
    const asked = new Set();
    page.on('request', (request) => {
      const { pathname, searchParams } = new URL(request.url());
      if (pathname === '/api/sales') asked.add(searchParams.get('from'));
    });
    await front.go(page, '/');
    await see(page, 'now 0');
    expect(await page.locator('h3').allTextContents()).to.eql([6, 5, 4, 3, 2, 1, 0].map((n) => `now ${n}`));
    expect([...asked]).to.eql([starts.now]);
    await expectAccessible(page);

    await page.getByRole('group', { name: 'Day' }).getByRole('button').last().click();
    await link(page, 'later 3').click();
    await link(page, 'Add to calendar').waitFor();
    await page.goBack();
    await page.getByRole('button', { name: /Coming up/, pressed: true }).waitFor();
    await see(page, 'later 0');
  });

  it('takes a wish to be reminded, gives a calendar file, and lets the wish go', async () => {
    const sale = await front.stack.createSale({ startsAt: inSeconds(3000) });
    const count = async () => (await front.operate('GET', `sales/${sale.id}`)).reminders;
    const page = await front.visit(`/sales/${sale.id}`, 'buyer-1');
    await button(page, 'Remind me').click();
    await see(page, 'five minutes before the start');
    await until(async () => expect(await count()).to.equal(1));
    await page.reload();
    const [file] = await Promise.all([page.waitForEvent('download'), link(page, 'Add to calendar').click()]);
    expect(file.suggestedFilename()).to.match(/\.ics$/);
    await button(page, 'Cancel reminder').click();
    await button(page, 'Remind me').waitFor();
    await until(async () => expect(await count()).to.equal(0));
  });

  it("wears the shop's name, logo, links and a pale accent, and stays readable", async () => {
    const name = 'Lemon <b>& Lime</b> General Stores';
    const brand = { name, accentColor: '#ffe600', logoUrl: '/samples/lamp.svg' };
    await front.operate('PUT', 'site', { ...brand, termsUrl: 'https://shop.example/terms' });
    const sale = await front.stack.createSale({ title: 'Lamp', listPriceMinor: 4000 });
    await until(async () => (await front.stack.client().get(`/sales/${sale.id}`)).body.includes('Lemon'));
    for (const colorScheme of ['light', 'dark']) {
      const page = await front.visit(`/sales/${sale.id}`, 'buyer-1', { ...SMALL_PHONE, colorScheme });
      await button(page, 'Buy now').waitFor();
      await link(page, name).locator('img').waitFor();
      expect(await page.title()).to.equal(`Lamp · ${name}`);
      expect(await link(page, 'Terms').getAttribute('href')).to.equal('https://shop.example/terms');
      await expectAccessible(page);
    }
  });
});
