import { expect } from 'chai';
import { saleInput } from '../support/stack.ts';
import {
  answer,
  button,
  dialog,
  field,
  figure,
  fill,
  link,
  save,
  useBackOffice,
  valueOf,
} from './back-office.ts';
import { expectAccessible, see } from './chromium.ts';

describe('two operators who edit in the console', function () {
  this.timeout(120_000);
  const { stack, chromium, open, stored, buy, colleagueSets } = useBackOffice();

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
    // A second Enter is no decision.
    await second.keyboard.press('Enter');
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
    await page.route(`**/api/admin/sales/${id}`, async (route) => {
      const response = await route.fetch();
      // A page whose tag is old is refused first, and reads the sale before it tries again.
      if (!(isLosing && route.request().method() === 'PATCH' && response.ok()))
        return route.fulfill({ response });
      isLosing = false;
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
      expect(isLosing, 'a reply is still to be lost').to.equal(false);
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
});
