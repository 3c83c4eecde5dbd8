import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import {
  answer,
  button,
  field,
  figure,
  fill,
  link,
  row,
  save,
  useBackOffice,
  valueOf,
} from './back-office.ts';
import { see } from './chromium.ts';

describe('envelopes in the console', function () {
  this.timeout(120_000);
  const { stack, chromium, open, stored } = useBackOffice();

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

  it('does not show an envelope that is cancelled early as ending before it starts', async () => {
    const { id } = await stack.createEnvelope({ startsAt: '2030-01-01T10:00:00Z' });
    const page = await open(`/envelopes/${id}`);
    await button(page, 'Cancel the envelope').click();
    await answer(page, 'Cancel the envelope');
    await figure(page, 'Was to start', 'Jan 1, 2030.*');
    await figure(page, 'Stopped', '.*');
    expect(await page.getByText('Ends', { exact: true }).count()).to.equal(0);
  });

  it("words a campaign's refusals in the operator's language, units and zone", async () => {
    chromium.allowFailedLoad(/admin\/envelopes\//, 409);
    const { id: campaignId } = await stack.createCampaign({ budgetMinor: 10_000 });
    await stack.createEnvelope({ campaignId, amountMinor: 996, startsAt: '2030-01-01T19:00:00Z' });
    const page = await open(`/envelopes-new?campaignId=${campaignId}`, { locale: 'zh-CN' });
    await fill(page, { 金额: '５０。５', 份数: '2', 发送人编号: 'host', 开始时间: '2030-01-01T20:00' });
    await button(page, '创建').click();
    await see(page, /与 2030.*20:00.* 的红包时间重叠/);
    await fill(page, { 金额: '91', 开始时间: '2030-01-01T21:00' });
    await page.getByText('的红包时间重叠').waitFor({ state: 'detached' });
    await button(page, '创建').click();
    await see(page, '预算只剩 ¥90.04');
    await button(page, 'English').click();
    await see(page, 'only CN¥90.04 of the budget is left');
  });

  it('makes and edits a campaign, with members and an envelope', async () => {
    const page = await open('/campaigns-new');
    await fill(page, { Title: 'Gala', ID: 'gala', Budget: '500' });
    await button(page, 'Create').click();
    await button(page, 'Add a member').click();
    await answer(page, 'Add a member', { 'User ID': 'a/b 用户' });
    await button(row(page, 'a/b 用户'), 'Remove').click();
    await answer(page, 'Remove');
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
});
