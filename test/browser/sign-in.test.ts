import { expect } from 'chai';
import { expectAccessible, PHONE, see } from './chromium.ts';
import { button, link, signInAtShop, useStorefront } from './storefront.ts';

describe('signing in by a link', () => {
  const front = useStorefront();

  const linkFor = (userId, name = userId, query = '') =>
    `${front.stack.url}/orders${query}#token=${front.stack.token(userId, { name })}`;
  const signedInAs = (page, name) => see(page.getByRole('banner'), name);
  const storedToken = (page) => page.evaluate("localStorage.getItem('seckill.token')");

  it('asks nothing when the shop answers in another tab, and takes each nonce once', async () => {
    const page = await front.visit('/orders?from=mail');
    const login = await link(page, 'Sign in').getAttribute('href');
    const tab = await page.context().newPage();
    await tab.goto(login);
    await signInAtShop(tab, 'buyer-1');
    for (const each of [tab, page]) await see(each, 'You have no orders yet.');
    expect(tab.url()).to.equal(`${front.stack.url}/orders?from=mail`);

    await tab.goto(linkFor('other', 'other', new URL(new URL(login).searchParams.get('return_to')).search));
    await see(tab, 'Is this your account?');
  });

  it("shows whose account a link holds, whatever its name says, and keeps the buyer's own", async () => {
    const page = await front.visit('/orders', 'buyer-1');
    await signedInAs(page, 'buyer-1');
    const own = await storedToken(page);
    // Only the fragment differs, so the page is not loaded again.
    await page.goto(linkFor('stranger-7', 'buyer-1'));
    await see(page, /Account ID\s*stranger-7/);
    await see(page, 'You are signed in to a different account: buyer-1');
    await expectAccessible(page);
    expect(page.url()).to.not.include('token');

    await button(page, 'Keep my current account').click();
    await see(page, 'You have no orders yet.');
    expect(await storedToken(page)).to.equal(own);
  });

  it('lets no link pass because a sign-in is pending, and the real one still does', async () => {
    const page = await front.visit('/orders');
    await link(page, 'Sign in').click();
    const tab = await page.context().newPage();
    for (const query of ['', '?signin=', '?signin=1-2-3-4']) {
      await tab.goto(linkFor('stranger-7', 'buyer-1', query));
      await button(tab, 'It is mine. Sign in').waitFor();
      expect(await storedToken(tab)).to.equal(null);
    }
    await signInAtShop(page, 'buyer-1');
    await see(page, 'You have no orders yet.');
  });

  it("takes the shop's own link once the visitor agrees, and the next for that account unasked", async () => {
    const page = await front.newPage(PHONE);
    await page.goto(linkFor('buyer-2', 'First name'));
    await button(page, 'It is mine. Sign in').click();
    await see(page, 'You have no orders yet.');
    await page.reload();
    await signedInAs(page, 'First name');

    await page.goto(linkFor('buyer-2', 'Second name'));
    await signedInAs(page, 'Second name');
  });

  it("is not signed out by a forged token in the buyer's own name", async () => {
    const page = await front.visit('/', 'buyer-1');
    await signedInAs(page, 'buyer-1');
    const own = await storedToken(page);
    front.allowFailedLoad(/\/api\/orders$/, 401);
    for (const forged of [linkFor('buyer-1').slice(0, -4), `${front.stack.url}/#token=nonsense`]) {
      await page.goto(forged);
      await see(page, 'This sign-in link has expired or is not valid.');
      expect(await storedToken(page)).to.equal(own);
    }
  });

  it('asks where storage is blocked, and then works', async () => {
    const sale = await front.stack.createSale();
    const page = await front.newPage(PHONE);
    await page.addInitScript(
      "Object.defineProperty(window, 'localStorage', { get() { throw new Error('Blocked'); } })",
    );
    await front.go(page, `/sales/${sale.id}`);
    await link(page, 'Sign in to buy').click();
    await signInAtShop(page, 'buyer-3');
    await button(page, 'It is mine. Sign in').click();
    await button(page, 'Buy now').click();
    await see(page, 'You got it!');

    await page.goto(`${page.url()}#token=${front.stack.token('stranger-7')}`);
    await button(page, 'Keep my current account').click();
    await see(page, 'You got it!');
  });
});
