import { expect } from 'chai';
import iconv from 'iconv-lite';
import { engineSettings } from '../../core/settings.ts';
import { openEngine } from '../../engine/engine.ts';
import { createKey, revokeKey } from '../../engine/operators/keys.ts';
import { createLog } from '../../engine/log.ts';
import { bundle } from '../../web/bundle.ts';
import { eventually } from '../support/eventually.ts';
import { startReceiver } from '../support/receiver.ts';
import { inSeconds, saleInput, startStack } from '../support/stack.ts';
import { answer, button, download, field, figure, fill, link, openConsole, row } from './back-office.ts';
import { expectAccessible, PHONE, see, useChromium } from './chromium.ts';

describe('the console', function () {
  this.timeout(120_000);
  const chromium = useChromium();
  let stack;
  let receiver;
  let engine;

  before(async () => {
    await bundle('console');
    receiver = await startReceiver();
    stack = await startStack({ servers: 2, env: receiver.env });
    engine = await openEngine(engineSettings(stack.env), createLog('test', { write() {} }));
  });
  after(async () => {
    await engine?.close();
    await stack?.stop();
    await receiver?.stop();
  });

  const open = (path, options?) => openConsole(chromium, stack, path, options);
  const stored = async (path) => (await stack.admin.get(`/api/admin/${path}`)).body;
  const buy = async (buyer, saleId, server = 0) => (await stack.buyer(buyer, { server }).buy(saleId)).body;

  it('refuses a wrong key, keeps a right one over a reload, and forgets it on signing out', async () => {
    chromium.allowFailedLoad(/admin\/me/, 401);
    const page = await open('', { key: 'wrong' });
    await see(page, 'This key is wrong');
    await expectAccessible(page);
    await field(page, 'Admin token or key').fill(stack.env.SECKILL_ADMIN_TOKEN);
    await button(page, 'Sign in').click();
    await link(page, 'New sale').waitFor();
    await page.reload();
    await button(page, 'Sign out').click();
    await page.reload();
    await button(page, 'Sign in').waitFor();
  });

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
    await field(page, 'Waiting list').check();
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

    await button(page, 'Delete').click();
    await answer(page, 'Delete');
    await link(page, 'New sale').waitFor();
    expect(await stored('sales/kettle')).to.include({ code: 'not_found' });
  });

  it("saves an old edit form without undoing orders or a colleague's change", async () => {
    chromium.allowFailedLoad(/admin\/sales\/edited/, 412);
    const input = saleInput({ sku: 'A-1', payWithinSeconds: 60 });
    await stack.createSale({ id: 'edited', ...input });
    const page = await open('/sales/edited/edit');
    await fill(page, { Title: 'Big teapot', SKU: '' });
    await field(page, 'Take no payment').check();
    await stack.admin.put('/api/admin/sales/edited', { ...input, stock: 12 });
    for (const buyer of ['buyer-1', 'buyer-2', 'buyer-3']) await buy(buyer, 'edited');
    await button(page, 'Save').click();
    await figure(page, 'Units left', '9 / 12');
    expect(await stored('sales/edited')).to.include({
      title: 'Big teapot',
      sku: null,
      payWithinSeconds: null,
      startsAt: input.startsAt,
    });

    await link(page, 'History of changes').click();
    await see(page, 'Title Teapot → Big teapot');
    await see(page, 'Stock 10 → 12');
  });

  it('shows the faults of a sheet, then its preview, and applies it', async () => {
    await stack.createSale({ id: 'sheet-old', title: '茶杯' });
    const page = await open('/sales-upload');
    const choose = (stock) => {
      const text = `编号,标题,价格,币种,库存,开始时间,结束时间\nsheet-old,茶杯,25,CNY,10,2030/3/1 10:00,2030/3/1 11:00\nsheet-new,茶壶,88,CNY,${stock},2030/3/1 10:00,2030/3/1 11:00`;
      return page
        .locator('[type=file]')
        .setInputFiles({ name: '三月.csv', mimeType: 'text/csv', buffer: iconv.encode(text, 'gbk') });
    };
    await choose('很多');
    await see(page, 'The file is not UTF-8 text. Choose its encoding under "Encoding of a CSV file"');
    await field(page, 'Encoding of a CSV file').selectOption('gbk');
    await see(row(page, '库存'), '"很多" is not a whole number');
    expect(await button(page, 'Apply').count()).to.equal(0);

    await choose('5');
    await see(page, '1 to create, 1 to change, 0 unchanged');
    await see(row(page, 'sheet-old'), 'Price CN¥19.90 → CN¥25.00');
    await expectAccessible(page);
    expect(await stored('sales/sheet-new')).to.include({ code: 'not_found' });
    await button(page, 'Apply').click();
    await see(page, 'Saved: 1 created, 1 changed');
    expect(await stored('sales/sheet-new')).to.include({
      title: '茶壶',
      stock: 5,
      startsAt: '2030-03-01T09:00:00.000Z',
    });

    const [template] = await Promise.all([
      page.waitForEvent('download'),
      link(page, 'Download a template').click(),
    ]);
    await page.locator('[type=file]').setInputFiles(await template.path());
    await field(page, 'Encoding of a CSV file').selectOption('utf-8');
    await see(page, '1 to create, 0 to change');
  });

  it("words a sheet's faults in the operator's language and units", async () => {
    const page = await open('/sales-upload', { locale: 'zh-CN' });
    const text =
      '编号,标题,价格,币种,库存,开始时间,结束时间\ndear,茶壶,99999999999,CNY,1,2030/3/2 10:00,2030/3/1 10:00';
    await page
      .locator('[type=file]')
      .setInputFiles({ name: '三月.csv', mimeType: 'text/csv', buffer: iconv.encode(text, 'gbk') });
    await see(page, '请在上方的“CSV 文件编码”中选择正确的编码');
    await field(page, 'CSV 文件编码').selectOption('gbk');
    await see(row(page, '价格'), '不能超过 ¥10,000,000,000.00');
    await see(row(page, '结束时间'), '必须晚于开始时间');
    await button(page, 'English').click();
    await see(row(page, '价格'), /must be at most .*¥10,000,000,000\.00/);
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

  it('finds and cancels a paid order, lists its refund, and exports both', async () => {
    const { id } = await stack.createSale({ payWithinSeconds: 600 });
    await buy('keeper', id);
    const { order } = await buy('=买家', id);
    await stack.admin.post(`/api/admin/orders/${order.id}/pay`, { reference: 'pay-77', amountMinor: 1990 });

    const page = await open('/orders');
    await fill(page, { 'Sale ID': id, 'Buyer ID': '=买家' });
    await button(page, 'Search').click();
    await eventually(async () => (await page.locator('tbody tr').count()) === 1);
    await button(row(page, order.id), 'Cancel').click();
    await see(page, 'CN¥19.90 becomes a refund due');
    await answer(page, 'Cancel the order');
    await see(row(page, order.id), 'Cancelled');
    expect(await download(page))
      .to.include(order.id)
      .and.include('keeper')
      .and.include('=买家');

    await link(page, 'Refunds due').click();
    await see(row(page, order.id), 'Order cancelled');
    await link(page, order.id).click();
    await see(row(page, order.id), 'Cancelled');
    await link(page, 'Statement').click();
    await see(row(page, order.id), 'Payment');
    expect((await download(page)).match(/pay-77/g)).to.have.length(2);
    await fill(page, { 'Last day': '2020-01-01' });
    await button(page, 'Search').click();
    await see(page, 'No money moved');
    expect(await download(page)).not.to.include('pay-77');
  });

  it('shows why a webhook failed, and replays it', async () => {
    const { id } = await stack.createSale();
    receiver.answer = ({ data }) => (data.saleId === id ? 500 : 204);
    await buy('buyer-1', id);
    const isOurs = ({ data }) => data.saleId === id;
    const event = await eventually(() => receiver.attempts.find(isOurs) ?? false);
    const page = await open('/webhooks');
    await see(row(page, event.id).locator('.hint'), '500');

    receiver.answer = () => 204;
    await button(row(page, event.id), 'Replay').click();
    await see(row(page, event.id), 'Delivered');
    // Nothing but a replay sends a delivered event again.
    const deliveries = receiver.events.filter(isOurs).length;
    await button(row(page, event.id), 'Replay').click();
    await eventually(() => receiver.events.filter(isOurs).length > deliveries);
    expect(receiver.events.findLast(isOurs).id).to.equal(event.id);
  });

  it('makes an envelope, shows who claimed, and refunds the rest', async () => {
    const page = await open('/envelopes-new');
    await fill(page, { Amount: '10', Shares: '4', 'Sender ID': 'sender-1', Greeting: '恭喜发财' });
    await field(page, 'Split').selectOption('equal');
    await button(page, 'Create').click();
    await figure(page, 'Amount', '\\$10.00');
    await stack.buyer('buyer-1').claim(page.url().split('/').at(-1));
    await see(row(page, 'buyer-1'), '$2.50');
    await button(page, 'Cancel the envelope').click();
    await answer(page, 'Cancel the envelope');
    await figure(page, 'Refunded', '\\$7.50');
  });

  it('makes and edits a campaign, with members and an envelope', async () => {
    const page = await open('/campaigns-new');
    await fill(page, { Title: 'Gala', ID: 'gala', Budget: '500' });
    await button(page, 'Create').click();
    await button(page, 'Add a member').click();
    await answer(page, 'Add a member', { 'User ID': 'a/b 用户' });
    await button(row(page, 'a/b 用户'), 'Remove').click();
    await see(page, 'No members yet');

    await link(page, 'Schedule an envelope').click();
    await fill(page, { Amount: '100', Shares: '10', 'Sender ID': 'host-1', Starts: '2030-01-01T20:00' });
    await button(page, 'Create').click();
    await link(page, 'gala').click();
    await link(page, 'Edit').click();
    await fill(page, { Budget: '600' });
    await button(page, 'Save').click();
    await see(page, '$100.00 / $600.00');
    expect(await stored('campaigns/gala')).to.include({ budgetMinor: 60_000, timeZone: 'Europe/Berlin' });
  });

  it('offers each role only what it may do, and signs out a revoked key', async () => {
    const { id } = await stack.createSale();
    await buy('buyer-1', id);
    const as = async (role, path) => open(path, { key: await createKey(engine, 'test', `${role}-1`, role) });
    const menu = (page) => page.locator('nav a').allTextContents();

    const editor = await as('editor', `/sales/${id}`);
    await button(editor, 'Pause').waitFor();
    expect(await menu(editor)).to.deep.equal(['Sales']);
    expect(await link(editor, 'Orders of this sale').count()).to.equal(0);

    const shop = await as('shop', '');
    await button(row(shop, id), 'Cancel').waitFor();
    expect(await menu(shop)).to.deep.equal(['Orders', 'Refunds due', 'Statement']);

    const viewer = await as('viewer', '/sales-new');
    await see(viewer, 'No such page');
    for (const [path, text] of [
      [`/sales/${id}`, 'Units left'],
      ['/orders', id],
      ['/webhooks', 'order.created'],
    ]) {
      await viewer.goto(`${stack.url}/admin${path}`);
      await see(viewer, text);
      expect(await viewer.locator('main button', { hasNotText: 'Search' }).allTextContents()).to.deep.equal(
        [],
      );
    }

    chromium.allowFailedLoad(/api\/admin/, 401);
    await revokeKey(engine, 'test', 'editor-1');
    await see(editor, 'has been revoked');
  });

  it('audits a sale, and names the damage done to it', async () => {
    const { id } = await stack.createSale();
    const { order } = await buy('buyer-1', id);
    const page = await open(`/audit?id=${id}`);
    await see(page, 'All is well: 1 checked');
    await stack.db('claims').where({ id: order.id }).update({ quantity: 2 });
    await button(page, 'Check again').click();
    await see(page, 'Problems in 1 of 1');
    await see(row(page, id), /^Stock$/);
  });

  for (const [name, device] of Object.entries({
    'a desktop, light, in English': {},
    'a phone, dark, in Chinese': { ...PHONE, colorScheme: 'dark', locale: 'zh-CN' },
  })) {
    it(`is accessible on ${name}`, async () => {
      const sale = await stack.createSale({
        title: 'x'.repeat(200),
        groupId: 'sizes',
        mode: 'raffle',
        endsAt: inSeconds(200_000),
      });
      const envelope = await stack.createEnvelope();
      const campaign = await stack.createCampaign();
      const page = await open('', device);
      await page.locator('.shell').waitFor();
      const paths = `sales sales/${sale.id} sales/${sale.id}/edit sales-upload orders refunds statement
        envelopes envelopes/${envelope.id} envelopes-new campaigns campaigns/${campaign.id} campaigns-new
        webhooks history audit`.split(/\s+/);
      for (const path of paths) {
        await page.goto(`${stack.url}/admin/${path}`);
        await page.locator('h1').waitFor();
        await eventually(async () => (await page.getByText(/Loading…|加载中…/).count()) === 0);
        await expectAccessible(page);
      }
      expect(await page.locator('h1').textContent()).to.equal(device.locale ? '核查' : 'Audit');
    });
  }
});
