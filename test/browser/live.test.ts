import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import { inSeconds } from '../support/stack.ts';
import { PHONE, see } from './chromium.ts';
import { button, link, recordCalls, useStorefront } from './storefront.ts';

const TEN_MINUTES_MS = 600_000;

describe('time and live updates in a browser', () => {
  const front = useStorefront();

  /** Opens a sale's page, and brings it to the last seconds of its countdown. */
  async function countDown(page) {
    const sale = await front.stack.createSale({ startsAt: inSeconds(1800) });
    await front.go(page, `/sales/${sale.id}`, 'buyer-1');
    await see(page, /Starts in\s+00:29:/);
    expect(await button(page, 'Not started yet').isDisabled()).to.equal(true);
    await front.reschedule(sale, { startsAt: inSeconds(10) });
    await see(page, /Starts in\s+00:00:/);
    return sale;
  }

  for (const [wrong, byMs] of [
    ['fast', TEN_MINUTES_MS],
    ['slow', -TEN_MINUTES_MS],
  ]) {
    it(`enables the button on the server's time when the device is ten minutes ${wrong}`, async () => {
      const page = await front.newPage(PHONE);
      await page.clock.install({ time: Date.now() + byMs });
      // With no stream and no further look at the sale, the page has only its clock to go by.
      await page.route('**/api/stream', () => {});
      const sale = await countDown(page);
      await page.route(`**/api/sales/${sale.id}`, () => {});

      // A tap before the start would be refused, and fail the test as a console error.
      await button(page, 'Buy now').click();
      await see(page, 'You got it!');
    });
  }

  it("corrects itself when the device's clock is set while the page is open", async () => {
    const sale = await front.stack.createSale({ startsAt: inSeconds(1800) });
    const page = await front.newPage(PHONE);
    await page.clock.install();
    await front.go(page, `/sales/${sale.id}`);
    await see(page, /Starts in\s+00:29:/);
    let answer;
    const answered = new Promise((resolve) => (answer = resolve));
    await page.route('**/api/time', (route) => answered.then(() => route.continue()));
    await page.clock.setSystemTime(Date.now() + TEN_MINUTES_MS);
    await see(page, /Starts in\s+00:19:/);
    answer();
    await see(page, /Starts in\s+00:29:/);
  });

  it('is ready at once in a tab that slept through the start', async () => {
    const page = await front.newPage(PHONE);
    const sale = await countDown(page);

    // The debugger stops every timer and handler, as a phone does to a tab in the background.
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Debugger.enable');
    const asleep = new Promise((resolve) => devtools.once('Debugger.paused', resolve));
    await devtools.send('Debugger.pause');
    await asleep;
    const rivalBuys = async () => (await front.stack.buyer('buyer-2').buy(sale.id)).body.status === 'ordered';
    await eventually(rivalBuys, { withinMs: 20_000 });
    await devtools.send('Debugger.resume');

    await see(page, '9 of 10 left');
    await button(page, 'Buy now').click();
    await see(page, 'You got it!');
  });

  it('lets go of the stream while hidden, and catches up on its return', async () => {
    const sale = await front.stack.createSale();
    const page = await front.newPage(PHONE);
    const streaming = page.waitForResponse('**/api/stream');
    await front.go(page, `/sales/${sale.id}`);
    await streaming;
    const setHidden = (value) =>
      page.evaluate(`Object.defineProperty(document, 'hidden', { value: ${value}, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'))`);

    const closed = page.waitForEvent('requestfailed', (request) => request.url().endsWith('/api/stream'));
    await setHidden(true);
    await closed;
    await front.stack.buyer('buyer-2').buy(sale.id);
    await setHidden(false);
    await see(page, '9 of 10 left');
  });

  it('follows stock, a pause and a resume by the stream alone', async () => {
    const sale = await front.stack.createSale();
    const page = await front.newPage(PHONE);
    const streaming = page.waitForResponse('**/api/stream');
    await front.go(page, `/sales/${sale.id}`, 'buyer-1');
    await see(page, '10 of 10 left');
    await streaming;
    await page.route(`**/api/sales/${sale.id}`, () => {});

    await front.stack.buyer('buyer-2').buy(sale.id);
    await see(page, '9 of 10 left');
    await front.stack.admin.post(`/api/admin/sales/${sale.id}/pause`);
    await see(page, 'The shop has paused this sale.');
    expect(await button(page, 'Paused').isDisabled()).to.equal(true);
    await front.stack.admin.post(`/api/admin/sales/${sale.id}/resume`);
    await button(page, 'Buy now').click();
    await see(page, '8 of 10 left');
  });

  it('falls back to polling when the stream is refused', async () => {
    const sale = await front.stack.createSale();
    const page = await front.newPage(PHONE);
    const calls = recordCalls(page);
    front.allowFailedLoad(/\/api\/stream$/, 502);
    await page.route('**/api/stream', (route) => route.fulfill({ status: 502 }));
    await front.go(page, `/sales/${sale.id}`);
    for (const left of [10, 9, 8]) {
      await see(page, `${left} of 10 left`);
      await front.stack.buyer(`buyer-${left}`).buy(sale.id);
    }
    expect(calls(/stream 502/)).to.not.be.empty;
  });

  it('shows a new sale on the list, and moves it from coming up to on now to over', async () => {
    const page = await front.visit('/');
    await see(page, 'Flash sales');
    await front.stack.createSale({ title: 'Brief', startsAt: inSeconds(10), endsAt: inSeconds(13) });
    for (const name of ['Coming up', 'On now', 'Over'])
      await link(page.getByRole('region', { name }), 'Brief').waitFor();
  });

  it('lists what is on now however many sales are over', async () => {
    const over = { title: 'Bygone', startsAt: inSeconds(-7200), endsAt: inSeconds(-3600) };
    for (let count = 0; count < 101; count++) await front.stack.createSale(over);
    await front.stack.createSale({ title: 'Fresh' });
    const page = await front.visit('/');
    await link(page, 'Fresh').waitFor();
    await button(page, 'Show more').click();
    await link(page, 'Bygone').nth(100).waitFor();
  });
});
