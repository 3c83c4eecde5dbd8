import { expect } from 'chai';
import { engineSettings } from '../../core/settings.ts';
import { openEngine } from '../../engine/engine.ts';
import { createLog } from '../../engine/log.ts';
import { createKey } from '../../engine/operators/keys.ts';
import { bundle } from '../../web/bundle.ts';
import { eventually } from '../support/eventually.ts';
import { inSeconds, startStack } from '../support/stack.ts';
import { answer, button, download, field, figure, fill, link, openConsole, row } from './back-office.ts';
import { expectAccessible, PHONE, see, useChromium } from './chromium.ts';

describe('the console at the edges', function () {
  this.timeout(120_000);
  const chromium = useChromium();
  let stack;
  let engine;

  before(async () => {
    await bundle('console');
    stack = await startStack({ patient: true, env: { SECKILL_CHECKOUT_URL: 'https://shop.example/pay' } });
    engine = await openEngine(engineSettings(stack.env), createLog('test', { write() {} }));
  });
  after(async () => {
    await engine?.close();
    await stack?.stop();
  });

  const open = (path, options?) => openConsole(chromium, stack, path, options);
  const keyOf = (role) => createKey(engine, 'test', `${role}-1`, role);
  const stored = async (path) => (await stack.admin.get(`/api/admin/${path}`)).body;
  const buy = async (buyer, saleId) => (await stack.buyer(buyer).buy(saleId)).body;
  const dialog = (page) => page.getByRole('dialog');
  const valueOf = (page, label) => field(page, label).inputValue();

  async function colleagueSets(path, patch) {
    expect((await stack.admin.call('PATCH', `/api/admin/${path}`, patch)).status).to.equal(200);
  }
  async function pay({ id, amountMinor }, more = {}) {
    const payment = { reference: `pay-${id}`, amountMinor, ...more };
    expect((await stack.admin.post(`/api/admin/orders/${id}/pay`, payment)).status).to.equal(200);
  }
  async function save(page, name = 'Save') {
    await button(page, name).click();
    await link(page, 'Edit').waitFor();
  }
  /** Sold out, with one paid order, two unpaid and two people in line. */
  async function busySale() {
    const sale = await stack.createSale({ stock: 3, waitlist: true });
    await pay((await buy('payer', sale.id)).order, { chargedMinor: 2490 });
    for (const buyer of ['slow-1', 'slow-2']) await buy(buyer, sale.id);
    for (const buyer of ['late-1', 'late-2']) {
      await eventually(
        async () =>
          (await stack.buyer(buyer).post(`/api/sales/${sale.id}/waitlist`)).body.status === 'waiting',
      );
    }
    return sale;
  }

  describe('edits', () => {
    beforeEach(() => chromium.allowFailedLoad(/admin\/(sales|campaigns)\//, 412));

    it('tells the second of two who add 50, though the live view has caught up', async () => {
      const { id } = await stack.createSale({ stock: 200 });
      const [first, second] = [await open(`/sales/${id}`), await open(`/sales/${id}`)];
      for (const page of [first, second]) await button(page, 'Add stock').click();
      await answer(first, 'Add stock', { 'Units to add': '50' });
      await figure(second, 'Units left', '250 / 250');

      await fill(second, { 'Units to add': '50' });
      await second.keyboard.press('Enter');
      await see(dialog(second), 'Stock 200 → 250');
      await see(dialog(second), 'The total is now 250');
      // Neither a second Enter nor the rest of a double click is a decision.
      await second.keyboard.press('Enter');
      await button(second, 'Add stock anyway').dispatchEvent('click', { detail: 2 });
      await expectAccessible(second);
      expect(await stored(`sales/${id}`)).to.include({ stock: 250 });
      await answer(second, 'Add stock anyway');
      expect(await stored(`sales/${id}`)).to.include({ stock: 300 });
    });

    it('adds neither stock nor time twice when a reply is lost', async () => {
      chromium.allowFailedLoad(/admin\/sales\//, 'net::');
      const { id, endsAt } = await stack.createSale();
      const page = await open(`/sales/${id}`);
      let isLosing = false;
      const lost = [];
      await page.route(`**/api/admin/sales/${id}`, async (route) => {
        if (!isLosing) return route.continue();
        isLosing = false;
        lost.push((await route.fetch()).status());
        return route.abort();
      });
      for (const [action, label] of [
        ['Add stock', 'Units to add'],
        ['Extend', 'Minutes to add'],
      ]) {
        isLosing = true;
        await button(page, action).click();
        await fill(page, { [label]: '5' });
        await button(dialog(page), action).click();
        await see(dialog(page), 'The server is not answering');
        expect(lost.splice(0), 'the reply that was lost').to.deep.equal([200]);
        await button(dialog(page), action).click();
        await see(dialog(page), 'an attempt of yours that got no answer');
        await answer(page, 'Go back');
      }
      const sale = await stored(`sales/${id}`);
      expect([sale.stock, Date.parse(sale.endsAt) - Date.parse(endsAt)]).to.deep.equal([15, 300_000]);
    });

    it("adds stock past a colleague's change to something else", async () => {
      const { id } = await stack.createSale();
      const page = await open(`/sales/${id}`);
      await button(page, 'Add stock').click();
      await colleagueSets(`sales/${id}`, { title: 'Kettle' });
      await answer(page, 'Add stock', { 'Units to add': '5' });
      expect(await stored(`sales/${id}`)).to.include({ title: 'Kettle', stock: 15 });
    });

    it('shows a contested field, keeps what was typed, and undoes nothing else', async () => {
      const { id } = await stack.createSale({ sku: 'A-1', listPriceMinor: 2990 });
      const page = await open(`/sales/${id}/edit`);
      await fill(page, { Title: 'Mine', 'List price': '', SKU: 'second thoughts' });
      await fill(page, { SKU: 'A-1' });
      await colleagueSets(`sales/${id}`, { title: 'Theirs', sku: 'B-2', stock: 12 });
      await button(page, 'Save').click();
      await see(page.getByRole('alert'), 'Title Teapot → Theirs');
      expect(await page.getByRole('alert').getByRole('listitem').count()).to.equal(1);
      expect([await valueOf(page, 'Title'), await valueOf(page, 'Stock')]).to.deep.equal(['Mine', '12']);
      await save(page, 'Save anyway');
      expect(await stored(`sales/${id}`)).to.include({
        title: 'Mine',
        sku: 'B-2',
        stock: 12,
        listPriceMinor: null,
      });
    });

    it('does not save an amount in a currency that has changed under it', async () => {
      const { id } = await stack.createCampaign({ budgetMinor: 10_000, currency: 'USD' });
      const page = await open(`/campaigns/${id}/edit`);
      await fill(page, { Budget: '200' });
      await colleagueSets(`campaigns/${id}`, { currency: 'JPY' });
      await button(page, 'Save').click();
      await see(page, 'Currency USD → JPY');
      await save(page, 'Save anyway');
      expect(await stored(`campaigns/${id}`)).to.include({ budgetMinor: 200, currency: 'JPY' });
    });

    it('does not create a campaign over another', async () => {
      const { id } = await stack.createCampaign();
      const page = await open('/campaigns-new');
      await fill(page, { Title: 'Other', ID: id });
      await button(page, 'Create').click();
      await see(page, 'This id is already in use');
      expect(await stored(`campaigns/${id}`)).to.include({ title: 'Gala' });
    });
  });

  describe("a sale's terms", () => {
    it('lets a payment window that nobody chose follow the price, and keeps one that was chosen', async () => {
      const page = await open('/sales-new');
      await fill(page, { Title: 'Lamp', ID: 'lamp', Price: '0', Stock: '5' });
      await save(page, 'Create');
      await figure(page, 'Seconds to pay', 'No payment \\(follows the price\\)');

      async function edit(texts, noPayment, shown) {
        await link(page, 'Edit').click();
        await field(page, 'Take no payment').setChecked(noPayment);
        await fill(page, texts);
        await save(page);
        await figure(page, 'Seconds to pay', shown);
      }
      const byDefault = '900 \\(follows the price\\)';
      await edit({ Price: '199.00' }, false, byDefault);
      await edit({ 'Seconds to pay': '900' }, false, '900');
      await edit({ Price: '0' }, false, '900');
      await edit({ Price: '5', 'Seconds to pay': '' }, false, byDefault);
      await edit({}, true, 'No payment');
      await edit({ Price: '6' }, true, 'No payment');
      await edit({}, false, byDefault);

      await link(page, 'History of changes').click();
      await see(page, 'Seconds to pay No payment → 900');
      await see(page, 'Time to pay follows the price Yes → No');
    });

    it('limits attempts to three unless the field is emptied, and names that refusal', async () => {
      const page = await open('/sales-new');
      expect(await valueOf(page, 'Attempts per buyer')).to.equal('3');
      await fill(page, { Title: 'Mug', ID: 'mug', Price: '5', Stock: '5', 'Attempts per buyer': '' });
      await fill(page, { Starts: '2020-01-01T10:00' });
      await save(page, 'Create');
      await figure(page, 'Attempts per buyer', 'No limit');
      await link(page, 'Edit').click();
      await fill(page, { 'Attempts per buyer': '1' });
      await save(page);

      const { order } = await buy('fickle', 'mug');
      await stack.buyer('fickle').post(`/api/orders/${order.id}/cancel`);
      await eventually(async () => (await buy('fickle', 'mug')).code === 'too_many_attempts');
      await stack.buyer('other').post('/api/sales/mug/path', { priceMinor: 1 });
      await see(page, '– Let too many orders go');
      await see(page, '– Saw another price');
      await link(page, 'History of changes').click();
      await see(page, 'Attempts per buyer No limit → 1');
    });

    it('says why the waiting list must stay on', async () => {
      chromium.allowFailedLoad(/admin\/sales\//, 409);
      const { id } = await busySale();
      const page = await open(`/sales/${id}/edit`);
      await field(page, 'Waiting list').uncheck();
      await button(page, 'Save').click();
      await see(page, 'cannot be turned off while 2 people are waiting. Leave it on, or call the sale off');
    });
  });

  describe('calling off', () => {
    it('gives the figures first, and then offers no edit', async () => {
      const { id } = await busySale();
      const page = await open(`/sales/${id}`);
      await button(page, 'Call off').click();
      await figure(dialog(page), 'People waiting', 2);
      await figure(dialog(page), 'Units in unpaid orders', 2);
      await figure(dialog(page), 'Units in paid orders', 1);
      await expectAccessible(page);
      await field(page, 'Cancel paid and confirmed orders too').check();
      await answer(page, 'Call off the sale');
      await see(page, 'This sale was called off');
      expect(await stored(`sales/${id}`)).to.include({ calledOff: true, sold: 0, waiting: 0 });
      expect(await page.locator('.page-head .actions > *').allTextContents()).to.deep.equal([]);

      await link(page, 'History of changes').click();
      await see(row(page, 'Called off'), 'Cancel paid and confirmed orders too Yes');
      await link(page, 'Sales').click();
      await see(row(page, id), 'Called off');
      await page.goto(`${stack.url}/admin/sales/${id}/edit`);
      await see(page, 'cannot be changed');
      expect(await button(page, 'Save').count()).to.equal(0);
    });

    it('lets an editor call off an ended sale, and leaves its paid orders to an admin', async () => {
      const { id } = await busySale();
      await colleagueSets(`sales/${id}`, { endsAt: inSeconds(-1) });
      const editor = await open(`/sales/${id}`, { key: await keyOf('editor') });
      await button(editor, 'Call off').click();
      await see(dialog(editor), 'your role may not cancel them');
      expect(await editor.getByRole('checkbox').count()).to.equal(0);
      await answer(editor, 'Call off the sale');
      await see(editor, 'This sale was called off');
      expect(await button(editor, 'Cancel remaining orders').count()).to.equal(0);
      expect(await stored(`sales/${id}`)).to.include({ sold: 1, paid: 1, waiting: 0 });

      const admin = await open(`/sales/${id}`);
      await button(admin, 'Cancel remaining orders').click();
      await answer(admin, 'Cancel remaining orders');
      await figure(admin, 'Ordered', 0);
    });

    it('fits a phone, in Chinese', async () => {
      const { id } = await busySale();
      const page = await open(`/sales/${id}`, { ...PHONE, locale: 'zh-CN', colorScheme: 'dark' });
      await button(page, '取消本场').click();
      await figure(dialog(page), '候补人数', 2);
      await expectAccessible(page);
      await answer(page, '取消本场秒杀');
      await see(page, '不再接受下单');
    });
  });

  it('follows what was charged from the order to a refund that is done', async () => {
    const { id } = await stack.createSale({ priceMinor: 18_000 });
    const { order } = await buy('buyer-1', id);
    const page = await open(`/orders?saleId=${id}`);
    await see(row(page, order.id), 'Unpaid');
    await pay(order, { chargedMinor: 18_995, metadata: { '<i>to</i>': '<img src=x> 上海' } });
    await button(row(page, order.id), 'Cancel').click();
    await see(page, 'CN¥189.95 becomes a refund due');
    await answer(page, 'Cancel the order');
    await page.getByText('Details from the shop').click();
    for (const text of [
      'CN¥189.95 to refund',
      'Charged CN¥189.95',
      /^Paid .*\d/,
      '<i>to</i>',
      '<img src=x> 上海',
    ])
      await see(row(page, order.id), text);
    await expectAccessible(page);

    await link(page, 'Refunds due').click();
    await button(row(page, order.id), 'Mark as refunded').click();
    await button(dialog(page), 'Mark as refunded').click();
    await see(page, 'Fill this in');
    await answer(page, 'Mark as refunded', { 'Refund reference': 're-1' });
    await row(page, order.id).waitFor({ state: 'detached' });
    expect(await download(page)).not.to.include(order.id);
    for (const status of ['done', 'all']) {
      await field(page, 'Status').selectOption(status);
      await button(page, 'Search').click();
      await see(row(page, order.id), 're-1');
      expect((await download(page)).split('\n').filter((line) => line.includes(order.id))).to.have.length(1);
    }

    await link(page, 'Statement').click();
    await see(row(page, order.id), /^Refunded .*\d/);
    await link(page, 'History').click();
    await see(row(page, 'Marked as refunded'), 'Refund reference re-1');
    await link(page, order.id).first().click();
    await see(page, 'CN¥189.95 refunded');
  });

  describe("a campaign's currency", () => {
    it('is kept with the budget, and can be corrected until an envelope uses it', async () => {
      const page = await open('/campaigns-new');
      await fill(page, { Title: 'Tokyo', ID: 'tokyo', Budget: '5000' });
      await field(page, 'Currency').selectOption('JPY');
      await save(page, 'Create');
      await link(page, 'Edit').click();
      expect([await valueOf(page, 'Budget'), await valueOf(page, 'Currency')]).to.deep.equal(['5000', 'JPY']);
      await fill(page, { Budget: '6000' });
      await save(page);
      await link(page, 'Edit').click();
      await field(page, 'Currency').selectOption('EUR');
      await save(page);
      await see(page, '€0.00 / €6,000.00');

      await link(page, 'Schedule an envelope').click();
      await fill(page, { Amount: '100', Shares: '10', 'Sender ID': 'host-1', Starts: '2030-01-01T20:00' });
      await button(page, 'Create').click();
      await figure(page, 'Amount', '€100.00');
      await link(page, 'tokyo').click();
      await link(page, 'Edit').click();
      expect(await field(page, 'Currency').isDisabled()).to.equal(true);
      await link(page, 'History').click();
      await see(page, 'Budget ¥5,000 → ¥6,000');
    });

    it('is never guessed for a budget that has none', async () => {
      const { id } = await stack.createCampaign({ budgetMinor: 5000 });
      const page = await open(`/campaigns/${id}`);
      await see(page, '5,000 minor units');
      await link(page, 'Schedule an envelope').click();
      await see(page, 'has no currency yet');
      await link(page, 'Edit campaign').click();
      await button(page, 'Save').click();
      await see(page, 'Choose one');
      for (const [currency, budget] of [
        ['USD', '50.00'],
        ['JPY', '5000'],
      ]) {
        await field(page, 'Currency').selectOption(currency);
        await eventually(async () => (await valueOf(page, 'Budget')) === budget);
      }
      await save(page);
      expect(await stored(`campaigns/${id}`)).to.include({ budgetMinor: 5000, currency: 'JPY' });
    });

    it('may stay open until there is a budget', async () => {
      const { id } = await stack.createCampaign();
      const page = await open(`/campaigns/${id}/edit`);
      await fill(page, { Title: 'Renamed', Budget: '50' });
      await button(page, 'Save').click();
      await see(page, 'Choose one');
      await fill(page, { Budget: '' });
      await save(page);
      expect(await stored(`campaigns/${id}`)).to.include({ title: 'Renamed', currency: null });
    });
  });

  it('warns of what a sheet takes from a live sale, and applies only what it showed', async () => {
    const { id } = await stack.createSale({ stock: 200 });
    const page = await open('/sales-upload');
    const buffer = Buffer.from(`id,stock,max_attempts\n${id},150,5`);
    await page.locator('[type=file]').setInputFiles({ name: 'sales.csv', mimeType: 'text/csv', buffer });
    await see(page.locator('[aria-live]'), 'Stock: takes 50 units from a sale that is on now');
    await see(row(page, id), 'takes 50 units');
    await see(row(page, id), 'Attempts per buyer 3 → 5');

    await colleagueSets(`sales/${id}`, { stock: 250 });
    await button(page, 'Apply').click();
    await see(page, 'the sales changed after your preview');
    await see(row(page, id), 'Stock 250 → 150');
    await see(page.locator('[aria-live]'), 'takes 100 units');
    await expectAccessible(page);
    expect(await stored(`sales/${id}`)).to.include({ stock: 250 });
    await button(page, 'Apply').click();
    await see(page, 'Saved: 0 created, 1 changed');
    expect(await stored(`sales/${id}`)).to.include({ stock: 150, maxAttempts: 5 });
  });

  it('tells a monitor why it cannot sign in', async () => {
    chromium.allowFailedLoad(/admin\/me/, 403);
    await see(await open('', { key: await keyOf('monitor') }), 'may only read /metrics');
  });
});
