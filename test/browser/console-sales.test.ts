import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import { inSeconds } from '../support/stack.ts';
import {
  answer,
  button,
  dialog,
  field,
  figure,
  fill,
  link,
  row,
  save,
  useBackOffice,
  valueOf,
} from './back-office.ts';
import { expectAccessible, PHONE, see } from './chromium.ts';

describe('sales in the console', function () {
  this.timeout(120_000);
  const { stack, chromium, open, keyOf, stored, buy, pay, colleagueSets } = useBackOffice({
    servers: 2,
    env: { SECKILL_CHECKOUT_URL: 'https://shop.example/pay' },
  });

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

  it("creates a sale in major units and the operator's zone, naming each fault at its field", async () => {
    chromium.allowFailedLoad(/admin\/sales\/taken/, 400);
    chromium.allowFailedLoad(/admin\/sales\/taken/, 412);
    await stack.createSale({ id: 'taken' });
    const page = await open('/sales-new');
    await fill(page, {
      Title: '<b>水壶</b> 🫖',
      ID: 'taken',
      Price: '19.999',
      Stock: '1,800',
      Starts: '2030-03-31T02:30',
    });
    await button(page, 'Create').click();
    for (const fault of ['an amount such as 19.90', 'a whole number', 'The clocks skip this time'])
      await see(page, fault);
    await expectAccessible(page);

    await fill(page, { Price: '19.9', Stock: '1800', Starts: '2030-03-31T10:00', Ends: '2030-03-31T09:00' });
    await button(page, 'Create').click();
    await see(page, 'must be after the start');
    await fill(page, { Ends: '2030-03-31T11:00' });
    await button(page, 'Create').click();
    await see(page, 'This id is already in use');
    expect(await stored('sales/taken')).to.include({ title: 'Teapot' });

    await fill(page, { ID: 'kettle', 'Size group': 'kettles', 'Seconds to pay': '120' });
    await field(page, 'Who gets it').selectOption('raffle');
    await field(page, 'Bot challenge').check();
    await button(page, 'Create').click();
    await page.getByRole('heading', { name: '<b>水壶</b> 🫖' }).waitFor();
    await see(page, (await stack.client().get('/api/sales/kettle/draw')).body.commitment);
    await see(page, '1,800 of 1,800 left');
    expect(await stored('sales/kettle')).to.include({
      priceMinor: 1990,
      currency: 'USD',
      startsAt: '2030-03-31T08:00:00.000Z',
      payWithinSeconds: 120,
      groupId: 'kettles',
      mode: 'raffle',
      waitlist: true,
      challenge: true,
    });

    // The live view may ask once more while the sale is being deleted.
    chromium.allowFailedLoad(/sales\/kettle/, 404);
    await button(page, 'Delete').click();
    await answer(page, 'Delete');
    await link(page, 'New sale').waitFor();
    expect(await stored('sales/kettle')).to.include({ code: 'not_found' });
  });

  it('follows a sale over two servers, and pauses, restocks and extends it', async () => {
    const { id, endsAt } = await stack.createSale({ stock: 2, waitlist: true, payWithinSeconds: 600 });
    const page = await open(`/sales/${id}`);
    await button(page, 'Pause').click();
    await button(page, 'Resume').waitFor();
    expect(await stored(`sales/${id}`)).to.include({ state: 'paused' });
    await button(page, 'Resume').click();
    await button(page, 'Pause').waitFor();

    for (const server of [0, 1])
      await eventually(async () => (await buy(`buyer-${server}`, id, server)).status === 'ordered');
    for (const server of [0, 1]) expect(await buy('late', id, server)).to.include({ code: 'sold_out' });
    await eventually(
      async () => (await stack.buyer('late').post(`/api/sales/${id}/waitlist`)).body.status === 'waiting',
    );
    await figure(page, 'Admitted', 2);
    await figure(page, '– Sold out', 2);
    await figure(page, 'On the waiting list', 1);
    await see(page.locator('.legend').nth(1), 'Ordered 2');

    await button(page, 'Add stock').click();
    await expectAccessible(page);
    await answer(page, 'Add stock', { 'Units to add': '5' });
    await figure(page, 'Units left', '4 / 7');
    await button(page, 'Extend').click();
    await answer(page, 'Extend', { 'Minutes to add': '10' });
    expect(Date.parse((await stored(`sales/${id}`)).endsAt) - Date.parse(endsAt)).to.equal(600_000);
  });

  it('says when the live figures are stale, and recovers by itself', async () => {
    chromium.allowFailedLoad(/live/, 'net::');
    const { id } = await stack.createSale();
    const page = await open(`/sales/${id}`);
    await figure(page, 'Units left', '10 / 10');
    await page.context().setOffline(true);
    await see(page, 'may be out of date');
    await buy('buyer-1', id);
    await page.context().setOffline(false);
    await figure(page, 'Units left', '9 / 10');
    expect(await page.getByRole('alert').count()).to.equal(0);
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
      await button(page, 'Create').click();
      await save(page, 'Create anyway');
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
      await figure(page, 'Ordered', 0);
      await eventually(async () =>
        expect(await stored(`sales/${id}`)).to.include({ calledOff: true, sold: 0, waiting: 0 }),
      );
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
      await eventually(async () =>
        expect(await stored(`sales/${id}`)).to.include({ sold: 1, paid: 1, waiting: 0 }),
      );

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
});
