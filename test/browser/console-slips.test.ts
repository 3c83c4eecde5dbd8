import { expect } from 'chai';
import { inSeconds } from '../support/stack.ts';
import {
  answer,
  button,
  dialog,
  field,
  fill,
  link,
  row,
  save,
  useBackOffice,
  valueOf,
} from './back-office.ts';
import { expectAccessible, see } from './chromium.ts';

describe("an operator's slips in the console", function () {
  this.timeout(120_000);
  const { stack, chromium, open, stored, colleagueSets } = useBackOffice();
  const actionsOn = async (id) =>
    (await stored(`changes?subject=sale:${id}`)).items.map(({ action }) => action);

  it('leaves a sale paused after a second click, however the first was answered', async () => {
    const { id } = await stack.createSale();
    const page = await open(`/sales/${id}`);
    // Clicks the button in the very moment in which it turns into the other.
    await button(page, 'Pause').evaluate((pause) => {
      const observer = new MutationObserver(
        () => pause.textContent === 'Resume' && (observer.disconnect(), pause.click()),
      );
      observer.observe(pause, { subtree: true, characterData: true, childList: true });
    });
    await button(page, 'Pause').dblclick();
    await button(page, 'Resume').click({ trial: true });
    expect(await actionsOn(id)).to.deep.equal(['pause', 'create']);
    await button(page, 'Resume').click();
    await button(page, 'Pause').waitFor();
  });

  it('shows a sale that is paused before its start as paused', async () => {
    const { id } = await stack.createSale({ startsAt: inSeconds(600) });
    const page = await open(`/sales/${id}`);
    await button(page, 'Pause').click();
    await see(page, 'will not open until you resume it');
    await link(page, 'Sales').first().click();
    await field(page, 'State').selectOption('paused');
    await button(page, 'Search').click();
    await page.waitForURL(/state=paused/);
    await see(row(page, id), /^Paused$/);
  });

  it('keeps a half-filled form over a menu click and a reload, until it is saved or discarded', async () => {
    const page = await open('/sales-new');
    await fill(page, { Title: 'Half', ID: 'half' });
    await link(page, 'Orders').click();
    await page.goBack();
    await see(page, 'What you typed here earlier is back');
    await fill(page, { Price: '5' });
    await page.reload();
    await fill(page, { Stock: '5' });
    await save(page, 'Create');
    expect(await stored('sales/half')).to.include({ title: 'Half', priceMinor: 500 });

    await page.goBack();
    expect(await valueOf(page, 'Title')).to.equal('');
    await fill(page, { Title: 'Never mind' });
    await button(page, 'Discard').click();
    await link(page, 'New sale').click();
    expect(await valueOf(page, 'Title')).to.equal('');
  });

  it("does not let a form that comes back undo a colleague's change", async () => {
    chromium.allowFailedLoad(/admin\/sales\//, 412);
    const { id } = await stack.createSale();
    const page = await open(`/sales/${id}/edit`);
    await fill(page, { Stock: '20' });
    await link(page, 'Orders').click();
    await colleagueSets(`sales/${id}`, { stock: 50 });
    await page.goBack();
    await button(page, 'Save').click();
    await see(page, 'Stock 10 → 50');
    expect(await stored(`sales/${id}`)).to.include({ stock: 50 });
  });

  it('asks before it saves a past start, a list price below the price, or less stock for a sale that is on', async () => {
    const page = await open('/sales-new');
    const texts = {
      Title: 'Odd',
      ID: 'odd',
      Price: '20',
      'List price': '10',
      Stock: '9',
      Starts: '2020-01-01T10:00',
    };
    await fill(page, texts);
    await button(page, 'Create').dblclick();
    await see(page, 'Starts: is in the past');
    await see(page, 'List price: is below the price');
    await expectAccessible(page);
    expect(await stored('sales/odd')).to.include({ code: 'not_found' });
    await save(page, 'Create anyway');

    await link(page, 'Edit').click();
    await fill(page, { Stock: '4' });
    await button(page, 'Save').click();
    await see(page, 'takes 5 units from a sale that is on now');
    expect(await page.getByRole('alert').locator('p').count(), 'warnings').to.equal(1);
    await fill(page, { Stock: '12' });
    await save(page);
  });

  it('takes neither no stock nor centuries for an answer', async () => {
    const { id } = await stack.createSale();
    const page = await open(`/sales/${id}`);
    for (const [action, texts] of Object.entries({
      'Add stock': { 'Units to add': '0' },
      Extend: { 'Minutes to add': '9'.repeat(20) },
    })) {
      await button(page, action).click();
      await fill(page, texts);
      await button(dialog(page), action).click();
      await see(dialog(page), 'Enter a number from 1 to');
      await answer(page, 'Go back');
    }
  });
});
