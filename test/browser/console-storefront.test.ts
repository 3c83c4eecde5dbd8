import { expect } from 'chai';
import { bodyOf } from '../support/answers.ts';
import { eventually } from '../support/eventually.ts';
import { answer, button, dialog, field, figure, fill, row, save, useBackOffice } from './back-office.ts';
import { expectAccessible, PHONE, see } from './chromium.ts';

describe('the storefront in the console', function () {
  this.timeout(120_000);
  const { stack, chromium, open, stored, buy, colleagueSets } = useBackOffice();

  it("previews a brand, and saves it beside a colleague's change", async () => {
    chromium.allowFailedLoad(/admin\/site/, 400);
    const page = await open('/brand', PHONE);
    await fill(page, {
      'Shop name': '<b>Tea</b>',
      'Accent colour': 'yellow',
      'Logo address': '/samples/envelope.png',
    });
    await button(page, 'Save').click();
    await page.locator('[aria-invalid=true]').waitFor();
    await fill(page, { 'Accent colour': '#ffee00', 'Terms of sale': '/terms' });
    const preview = page.getByRole('figure', { name: 'Preview in dark' });
    await see(preview, '<b>Tea</b>');
    await preview.locator('img').waitFor();
    const colourOf = (element) => getComputedStyle(element).backgroundColor;
    await eventually(
      async () => (await preview.getByText('Buy now').evaluate(colourOf)) === 'rgb(255, 238, 0)',
    );
    await expectAccessible(page);

    await bodyOf(stack.admin.put('/api/admin/site', { name: 'Seckill', homeUrl: '/home' }));
    await button(page, 'Save').click();
    await see(page, 'Saved. Pages');
    expect(await stored('site')).to.include({ name: '<b>Tea</b>', accentColor: '#ffee00', homeUrl: '/home' });
  });

  it('repeats a slot daily over a change of the clocks, after a preview', async () => {
    const slot = { startsAt: '2030-03-30T09:00:00Z', endsAt: '2030-03-30T10:00:00Z' };
    for (const id of ['slot-tea', 'slot-cup']) await stack.createSale({ id, ...slot });
    await bodyOf(stack.buyer('keen').put('/api/sales/slot-tea/reminder'));
    const page = await open('/sales/slot-tea/edit');
    await fill(page, { Position: '0' });
    await save(page);
    await figure(page, 'Reminders asked', 1);

    await page.goto(`${stack.url}/admin/sales?words=slot`);
    await field(page, 'Select all 2 shown').check();
    await expectAccessible(page);
    await button(page, 'Repeat').click();
    await fill(page, { 'First day': '2030-03-30', Days: '2', 'Start times': '10:00, 25:00' });
    await button(page, 'Preview').click();
    await see(page, 'is not a valid time');
    await fill(page, { 'Start times': '１０：００、14:00' });
    await button(page, 'Preview').click();
    await see(page, 'New sales: 6. Units in all: 60.');
    await expectAccessible(page);
    expect((await stored('sales?words=slot')).items).to.have.length(2);
    await button(page, 'Create them').click();
    await see(page, 'Select all 8 shown');
    expect(await stored('sales/slot-tea-20300331-1000')).to.include({
      startsAt: '2030-03-31T08:00:00.000Z',
      position: 0,
      reminders: 0,
    });
  });

  it('extends, pauses and deletes many sales, and names those that it could not', async () => {
    chromium.allowFailedLoad(/sales\/many-b/, 412);
    chromium.allowFailedLoad(/sales\/many-a/, 409);
    const { endsAt } = await stack.createSale({ id: 'many-a' });
    for (const id of ['many-b', 'many-c']) await stack.createSale({ id });
    await buy('buyer-1', 'many-a');
    const page = await open('/sales?words=many');
    for (const id of ['many-a', 'many-b']) await field(page, `Select ${id}`).check();
    await button(page, 'Extend').click();
    await dialog(page).waitFor();
    await colleagueSets('sales/many-b', { endsAt: '2040-01-01T00:00:00.000Z' });
    await answer(page, 'Extend these sales', { 'Minutes to add': '10' });
    await see(page.getByRole('alert'), 'many-b It has changed since you saw it');
    expect(Date.parse((await stored('sales/many-a')).endsAt) - Date.parse(endsAt)).to.equal(600_000);
    expect(await stored('sales/many-b')).to.include({ endsAt: '2040-01-01T00:00:00.000Z' });

    await field(page, 'Select many-a').check();
    await button(page, 'Pause').click();
    await answer(page, 'Pause these sales');
    await see(row(page, 'many-b'), 'Paused');
    expect(await stored('sales/many-c')).to.include({ paused: false });

    await field(page, 'Select all 3 shown').check();
    await button(page, 'Delete').click();
    await answer(page, 'Delete these sales');
    await see(page.getByRole('alert'), 'many-a');
    await see(page, 'Select all 1 shown');
  });
});
