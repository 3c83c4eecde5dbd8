import { expect } from 'chai';
import { bundle } from '../../web/bundle.ts';
import { startStackWithShop } from '../support/shop.ts';
import { PHONE, see, useChromium } from './chromium.ts';
import { button, link, signInAtShop } from './storefront.ts';

describe('the example shop in a browser', () => {
  const chromium = useChromium();
  let running;
  before(async () => {
    await bundle('buyer');
    running = await startStackWithShop({ patient: true, signOutAtShop: true });
  });
  after(() => running?.stop());

  async function orderOf(userId) {
    const sale = await running.stack.createSale();
    return (await running.stack.buyer(userId).buy(sale.id)).body.order;
  }

  it('leaves no form for Back to send again, even after a blank field and a second payment', async () => {
    const { checkoutUrl } = await orderOf('buyer-1');
    const page = await chromium.newPage(PHONE);
    const answersToForms = [];
    page.context().on('response', (response) => {
      if (response.request().method() === 'POST' && response.url().startsWith(running.shop.url))
        answersToForms.push(response.status());
    });
    await page.goto(checkoutUrl);
    await signInAtShop(page, '  ');
    await signInAtShop(page, 'buyer-1');
    await page.locator('#address').fill('  ');
    await button(page, /with delivery$/).click();
    const tab = await page.context().newPage();
    await tab.goto(checkoutUrl);
    for (const each of [tab, page]) {
      await button(each, 'Pay 19.90 CNY').click();
      await see(each, 'Paid. Thank you!');
    }

    await link(page, 'buyer-1').click();
    await see(page, 'Your account');
    await page.goBack();
    await see(page, 'Paid. Thank you!');
    expect(answersToForms).to.eql([303, 303, 303]);
  });

  it("is told the buyer's language, and signs them out when they sign out of the sale", async () => {
    const page = await chromium.newPage(PHONE);
    await page.goto(`${running.stack.url}/orders`);
    await button(page, '中文').click();
    await link(page, '登录').click();
    await page.getByRole('textbox').fill('buyer-2');
    await button(page, '登录').click();
    await see(page, '你还没有订单。');

    const isBack = page.waitForEvent('load');
    await button(page, '退出').click();
    await isBack;
    expect(page.url()).to.equal(`${running.stack.url}/orders`);
    await page.goto((await orderOf('buyer-2')).checkoutUrl);
    await button(page, '登录').waitFor();
  });
});
