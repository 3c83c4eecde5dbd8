import { readFile } from 'node:fs/promises';
import { expect } from 'chai';
import iconv from 'iconv-lite';
import { button, field, link, row, useBackOffice } from './back-office.ts';
import { expectAccessible, see } from './chromium.ts';

describe('uploads in the console', function () {
  this.timeout(120_000);
  const { stack, open, stored, colleagueSets } = useBackOffice();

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
    expect(await field(page, 'CSV 文件编码').getAttribute('aria-invalid')).to.equal('true');
    await field(page, 'CSV 文件编码').selectOption('gbk');
    await see(row(page, '价格'), '不能超过 ¥10,000,000,000.00');
    await see(row(page, '结束时间'), '必须晚于开始时间');
    await button(page, 'English').click();
    await see(row(page, '价格'), /must be at most .*¥10,000,000,000\.00/);
  });

  it('offers a template in Chinese, which loads', async () => {
    const page = await open('/sales-upload', { locale: 'zh-CN' });
    const [template] = await Promise.all([page.waitForEvent('download'), link(page, '下载模板').click()]);
    expect(await readFile(await template.path(), 'utf8')).to.match(/^\uFEFF编号,标题,/);
    await page.locator('[type=file]').setInputFiles(await template.path());
    await see(page, '将新建 1 个');
    await see(row(page, '无线耳机'), '¥199.00');
  });

  it('matches the columns of a file that it does not know, and remembers them for the next', async () => {
    const page = await open('/sales-upload');
    const choose = (line) => {
      const buffer = Buffer.from(`Nr;Artikel;VK;Menge;Lager\n${line}`);
      return page.locator('[type=file]').setInputFiles({ name: 'artikel.csv', mimeType: 'text/csv', buffer });
    };
    await choose('cup;Tasse;9,90;4;Bonn');
    await see(page, 'No header row is known');
    const headers = { ID: 'Nr (cup)', Title: 'Artikel (Tasse)', Price: 'VK (9,90)', Stock: 'Menge (4)' };
    for (const [name, label] of Object.entries(headers)) await field(page, name).selectOption({ label });
    await field(page, 'Add a field').selectOption({ label: 'SKU' });
    await field(page, 'SKU').selectOption({ label: 'Nr (cup)' });
    for (const [name, value] of Object.entries({
      Currency: 'EUR',
      Starts: '1.3.2030 10:00',
      Ends: '1.3.2030 12:00',
    })) {
      await field(page, name).selectOption({ label: 'One value for all rows' });
      await field(page, `Value of ${name}`).fill(value);
    }
    await button(page, 'Check again').click();
    await see(row(page, 'Lager'), 'is not a known column');
    await field(page, 'Leave out the columns that are not matched').check();
    await button(page, 'Check again').click();
    await see(page, 'Columns left out: Lager.');
    await expectAccessible(page);

    await field(page, 'Value of Currency').fill('CHF');
    await button(page, 'Apply').waitFor({ state: 'detached' });
    await button(page, 'Check again').click();
    await button(page, 'Apply').click();
    await see(page, 'Saved: 1 created');
    expect(await stored('sales/cup')).to.include({
      title: 'Tasse',
      sku: 'cup',
      priceMinor: 990,
      currency: 'CHF',
    });

    await page.reload();
    await choose('pot;Kanne;24,00;2;Bonn');
    await see(row(page, 'Kanne'), /CHF\s24\.00/);
  });

  it("names in Chinese what a shop's export lacks, once for all its rows", async () => {
    const page = await open('/sales-upload', { locale: 'zh-CN' });
    await page.locator('[type=file]').setInputFiles('test/fixtures/shopify.csv');
    await see(page, '已跳过 2 行（只有图片）：第 3, 7 行。');
    await see(row(page, '币种'), '2, 4-6');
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
});
