import { expect } from 'chai';
import { revokeKey } from '../../engine/operators/keys.ts';
import { eventually } from '../support/eventually.ts';
import { inSeconds } from '../support/stack.ts';
import { withEngineOf } from '../support/suite.ts';
import { button, field, link, row, useBackOffice } from './back-office.ts';
import { expectAccessible, PHONE, see } from './chromium.ts';

describe('the console', function () {
  this.timeout(120_000);
  const { stack, chromium, open, keyOf, buy } = useBackOffice({ damaging: true, webhooks: true });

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

  it('tells a monitor why it cannot sign in', async () => {
    chromium.allowFailedLoad(/admin\/me/, 403);
    await see(await open('', { key: await keyOf('monitor') }), 'may only read /metrics');
  });

  it('offers each role only what it may do, and signs out a revoked key', async () => {
    const { id } = await stack.createSale();
    await buy('buyer-1', id);
    const as = async (role, path) => open(path, { key: await keyOf(role) });
    const menu = (page) => page.locator('nav a').allTextContents();

    const editor = await as('editor', `/sales/${id}`);
    await button(editor, 'Pause').waitFor();
    expect(await menu(editor)).to.deep.equal(['Sales', 'Audiences', 'Brand']);
    expect(await link(editor, 'Orders of this sale').count()).to.equal(0);

    const shop = await as('shop', '');
    await button(row(shop, id), 'Cancel').waitFor();
    expect(await menu(shop)).to.deep.equal([
      'Orders',
      'Refunds due',
      'Statement',
      'Entries',
      'Audiences',
      'Blocks',
    ]);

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
    await withEngineOf(stack, (engine) => revokeKey(engine, 'test', 'editor-1'));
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
    await see(row(page, id), 'The stock does not add up');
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
        audiences blocks webhooks history audit`.split(/\s+/);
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
