import { readFile } from 'node:fs/promises';
import { expect } from 'chai';
import { bodyOf } from '../support/answers.ts';
import { buyersOf, drawNow, enter } from '../support/entrants.ts';
import { skipTo } from '../support/ledger.ts';
import { inSeconds } from '../support/stack.ts';
import {
  answer,
  button,
  download,
  field,
  figure,
  fill,
  link,
  row,
  save,
  useBackOffice,
} from './back-office.ts';
import { expectAccessible, PHONE, see } from './chromium.ts';

describe('who may buy, in the console', function () {
  this.timeout(120_000);
  const { stack, chromium, open, stored, pay } = useBackOffice();
  const choose = (page, text) =>
    page
      .locator('[type=file]')
      .setInputFiles({ name: 'ids.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });

  it('fills an audience from a file, over a lost call, and with codes', async () => {
    chromium.allowFailedLoad(/\/members$/, 'net::');
    const page = await open('/audiences');
    await button(page, 'New audience').click();
    await answer(page, 'New audience', { Title: 'Club', ID: 'club' });
    await choose(page, 'user_id,name\n1.23E+17,Rounded');
    await see(page, /^Row 2: /);

    const ids = Array.from({ length: 5000 }, (_, index) => `member-${index}`);
    await choose(page, ['user_id', ...ids, ids[0]].join('\n'));
    await see(page, 'Ids in the file: 5,000, beginning with member-0');
    await see(page, 'Repeats left out: 1');
    let isLosing = true;
    await page.route('**/members', (route) =>
      isLosing && route.request().postData()?.includes('member-4999') ? route.abort() : route.continue(),
    );
    await button(page, 'Add them').click();
    await button(page, 'Go on').waitFor();
    await see(page, '4,000 of 5,000 sent');
    isLosing = false;
    await button(page, 'Go on').click();
    await see(page, 'Loaded: 5,000. New members among them: 5,000');
    await figure(page, 'Members', '5,000');

    const { id } = await stack.createSale({ audience: 'club' });
    await button(page, 'Make codes').click();
    await field(page, 'Links lead to').selectOption(`/sales/${id}`);
    const [file] = await Promise.all([
      page.waitForEvent('download'),
      answer(page, 'Make codes', { 'Number of codes': '7' }),
    ]);
    const lines = (await readFile(await file.path(), 'utf8')).trim().split('\r\n');
    const [code, address] = lines[7].split(',');
    expect(address).to.equal(`${stack.url}/sales/${id}?code=${code}`);
    await bodyOf(stack.buyer('guest').post('/api/codes', { code }));
    await figure(page, 'Codes with uses left', 6);
    await fill(page, { 'User ID': 'guest' });
    await button(page, 'Search').click();
    await row(page, 'guest').waitFor();
    await expectAccessible(page);
    await button(page, 'Void all codes').click();
    await answer(page, 'Void all codes');
    await link(page, 'History of changes').click();
    await see(row(page, 'Voided codes'), 'Number of codes 7');
  });

  it('gives a sale early access, and drops it when the sale becomes a queue', async () => {
    chromium.allowFailedLoad(/admin\/sales\/shoe/, 400);
    await bodyOf(stack.admin.put('/api/admin/audiences/gold', { title: 'Gold' }));
    const page = await open('/sales-new', PHONE);
    await fill(page, { Title: 'Shoe', ID: 'shoe', Price: '5', Stock: '5', Option: 'EU 42' });
    await fill(page, { Starts: '2030-01-01T10:00', Ends: '2030-01-01T11:00' });
    await button(page, 'Add an early start').click();
    await button(page, 'Create').click();
    await see(page, 'Give each row an audience and a time');
    await field(page, 'Audience 1').selectOption('gold');
    await fill(page, { 'Early start 1': '2030-01-01T10:30' });
    await button(page, 'Create').click();
    await see(page, 'must be before the start');
    await expectAccessible(page);
    await fill(page, { 'Early start 1': '2030-01-01T09:30' });
    await save(page, 'Create');
    expect(await stored('sales/shoe')).to.deep.include({
      option: 'EU 42',
      earlyAccess: [{ audience: 'gold', startsAt: '2030-01-01T08:30:00.000Z' }],
    });

    await link(page, 'Edit').click();
    await field(page, 'Who gets it').selectOption('queue');
    await field(page, 'Only for').selectOption('gold');
    await field(page, 'Reward lost draws').check();
    await fill(page, { 'Queue opens': '2030-01-01T09:00', 'Orders per second': '20' });
    await save(page);
    expect(await stored('sales/shoe')).to.deep.include({
      mode: 'queue',
      audience: 'gold',
      earlyAccess: [],
      rewardLosses: true,
      queueOpensAt: '2030-01-01T08:00:00.000Z',
      ordersPerSecond: 20,
    });
    await link(page, 'History of changes').click();
    await see(page, /Early access gold Jan 1, 2030.*09:30:00 → None/);
  });

  it("screens a paused raffle's entries, draws it, and lifts a block", async () => {
    const sale = await stack.createSale({ mode: 'raffle', stock: 1, waitlist: false });
    await enter(
      sale,
      ['fan-a', 'fan-b', 'twice', 'bot/1'].map((userId) => stack.buyer(userId)),
    );
    await bodyOf(stack.admin.post(`/api/admin/sales/${sale.id}/pause`));
    await skipTo(stack, `sale:${sale.id}`, 'endsAt');
    const page = await open(`/sales/${sale.id}`);
    await see(page, 'will not be drawn');
    await link(page, 'Entries and line').click();
    await button(row(page, 'twice'), 'Remove').click();
    await answer(page, 'Remove');
    await button(row(page, 'bot/1'), 'Block').click();
    await answer(page, 'Block the buyer', { Reason: '<b>script</b>' });
    await see(row(page, 'bot/1'), /^Blocked$/);
    await expectAccessible(page);

    await page.goBack();
    await button(page, 'Resume').click();
    await figure(page, 'Entries ranked', 2);
    await link(page, 'Entries and line').click();
    await see(row(page, 'Sold out'), /^2$/);
    await field(page, 'Outcome').selectOption('rejected');
    expect(
      (await download(page)).trim().split('\n'),
      'a header, the loser and the two who were screened',
    ).to.have.length(4);
    await link(page, 'Orders').click();
    await see(row(page, sale.id), 'Won in the draw');

    await link(page, 'Blocks').click();
    await see(row(page, 'bot/1'), '<b>script</b>');
    await button(page, 'Lift').click();
    await answer(page, 'Lift the block');
    await see(page, 'Nobody is blocked');
    await link(page, 'History of changes').click();
    await see(row(page, 'Lifted the block'), 'bot/1');
  });

  it('follows a queue, and changes its pace', async () => {
    const sale = await stack.createSale({
      mode: 'queue',
      startsAt: inSeconds(600),
      stock: 2,
      payWithinSeconds: 600,
    });
    await enter(sale, buyersOf(stack, 'early', 5));
    await drawNow(stack, sale);
    const page = await open(`/sales/${sale.id}`, { ...PHONE, locale: 'zh-CN' });
    await figure(page, '开始前排队人数', 5);
    await figure(page, '排队中', 3);
    await button(page, '调整速度').click();
    await answer(page, '调整速度', { 每秒生成订单: '50' });
    await figure(page, '每秒生成订单', 50);

    const [first, second] = (await stored(`orders?saleId=${sale.id}`)).items;
    await pay(first);
    await bodyOf(stack.admin.post(`/api/admin/orders/${second.id}/cancel`));
    await figure(page, '付款率', '50%');
    await figure(page, '已叫到', 3);
    await button(page, '暂停').click();
    await see(page, '队伍不会前进');
    await expectAccessible(page);
  });
});
