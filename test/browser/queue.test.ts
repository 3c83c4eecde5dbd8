import { expect } from 'chai';
import { bodyOf } from '../support/answers.ts';
import { drawNow, resultOf } from '../support/entrants.ts';
import { eventually } from '../support/eventually.ts';
import { settleCrowd } from '../support/ledger.ts';
import { inSeconds } from '../support/stack.ts';
import { expectAccessible, PHONE, see } from './chromium.ts';
import { button, link, recordCalls, signInAtShop, useStorefront } from './storefront.ts';

const until = (condition) => eventually(condition, { withinMs: 30_000 });

describe('queues, audiences and draws in a browser', () => {
  const front = useStorefront();
  const queue = (fields) => front.stack.createSale({ mode: 'queue', startsAt: inSeconds(600), ...fields });

  it('joins a queue early, switches size, learns its place, and leaves', async () => {
    const small = await queue({ title: 'Boot', option: 'EU 41', groupId: 'boot' });
    const large = await queue({ title: 'Boot', option: 'EU 42', groupId: 'boot', stock: 0 });
    const page = await front.visit(`/sales/${small.id}`, 'buyer-1');
    await button(page, 'Join the queue').click();
    await see(page, 'You have joined the queue.');
    await page.getByRole('radio', { name: 'EU 42' }).check();
    await see(page, 'You have entered for EU 41');
    await button(page, 'Switch to this one').click();
    await see(page, 'You have joined the queue.');
    expect(await resultOf(front.stack.buyer('buyer-1'), small)).to.eql({ status: 'none' });

    await drawNow(front.stack, large);
    await see(page, 'You are number 1 in the queue.');
    await see(page, 'It is no longer possible');
    await button(page, 'Check the draw').click();
    await see(page, 'Your rank is 1 of 1.');
    await button(page, 'Leave the queue').click();
    await expectAccessible(page);
    await button(page, 'Yes, leave').click();
    await button(page, 'Join the queue').waitFor();
  });

  it('waits far back on the public sale alone, and hears of its turn in a hidden tab', async () => {
    const sale = await queue({ stock: 1, payWithinSeconds: 600 });
    await settleCrowd(front.stack, `sale:${sale.id}`, 100);
    await drawNow(front.stack, sale);
    const buyer = front.stack.buyer('buyer-2');
    await buyer.buy(sale.id);
    await until(async () => (await front.operate('GET', `sales/${sale.id}`)).waiting === 100);

    const page = await front.newPage(PHONE);
    await page.addInitScript(`window.told = [];
      window.Notification = class extends EventTarget {
        static permission = 'granted';
        constructor(title) { super(); told.push(title); }
      }`);
    const calls = recordCalls(page);
    await front.go(page, `/sales/${sale.id}`, 'buyer-2');
    await see(page, 'You are number 100 in the queue.');
    await see(page, 'You are very unlikely to get one');
    await front.operate('PATCH', `sales/${sale.id}`, { stock: 21 });
    await see(page, 'You are number 80 in the queue.');
    expect(await page.title()).to.match(/^No\. 80 · /);
    expect(calls(/standing 200|stream|result|draw/)).to.eql([`GET /api/sales/${sale.id}/standing 200`]);

    await page.evaluate("Object.defineProperty(document, 'hidden', { value: true })");
    await front.operate('PATCH', `sales/${sale.id}`, { stock: 101 });
    await until(async () => (await page.title()).startsWith('It’s your turn!'));
    await until(async () => expect(await page.evaluate('told')).to.eql(['It’s your turn!']));
    await see(page, 'You got it! Pay to keep it.');
  });

  it('lets a code open a sale early, typed or from a link, and tells a blocked buyer', async () => {
    await front.operate('PUT', 'audiences/club', { title: 'the Club' });
    const { codes } = await front.operate('POST', 'audiences/club/codes', { count: 2 });
    const earlyAccess = [{ audience: 'club', startsAt: inSeconds(-5) }];
    const early = await front.stack.createSale({ startsAt: inSeconds(600), earlyAccess });
    const page = await front.visit(`/sales/${early.id}`, 'buyer-3');
    await see(page, 'Early access is on now for the Club.');
    await button(page, 'Not started yet').waitFor();
    front.allowFailedLoad(/\/api\/codes$/, 404);
    await page.getByLabel('Have a code?').fill('nonsense');
    await page.keyboard.press('Enter');
    await see(page, 'That is not a valid code.');
    await expectAccessible(page);
    await page.getByLabel('Have a code?').fill(codes[0].toLowerCase());
    await page.keyboard.press('Enter');
    await see(page, 'You have early access');
    await button(page, 'Buy now').click();
    await see(page, 'You got it!');

    const closed = await front.stack.createSale({ audience: 'club' });
    const guest = await front.visit(`/sales/${closed.id}?code=${codes[1]}`);
    await see(guest, 'This sale is only for members.');
    await link(guest, 'Sign in to use your code').click();
    await signInAtShop(guest, 'buyer-4');
    await see(guest, 'Code accepted. You are now in the Club.');
    await button(guest, 'Buy now').waitFor();
    await until(() => !guest.url().includes('code'));
    await front.operate('PUT', 'blocks/buyer-4', {});
    await guest.getByText('The shop has stopped your account').waitFor({ timeout: 60_000 });
    expect(await button(guest, 'Buy now').count()).to.equal(0);
  });

  it('withdraws from a raffle, tells a runner-up that they lost, and checks their chances', async () => {
    const { stack } = front;
    const buyer = stack.buyer('buyer-5');
    const lost = await stack.createSale({ mode: 'raffle', stock: 0, waitlist: false });
    await bodyOf(buyer.buy(lost.id));
    await drawNow(stack, lost);

    const sale = await stack.createSale({ mode: 'raffle', stock: 1, rewardLosses: true });
    await bodyOf(buyer.buy(sale.id));
    const page = await front.visit(`/sales/${sale.id}`, 'buyer-5');
    await button(page, 'Withdraw my entry').click();
    await button(page, 'Enter the raffle').press('Enter');
    await see(page, 'You are in the draw.');
    await bodyOf(stack.buyer('buyer-6').buy(sale.id));
    const draw = await drawNow(stack, sale);
    await button(page, 'Check the draw').click();
    await see(page, 'You had 2 chances.');
    await page.route('**/draw', (route) => route.fulfill({ json: { ...draw, chances: [1, 1] } }));
    await button(page, 'Check the draw').press('Enter');
    await see(page, 'The published entries are not those');

    const loser = (await resultOf(buyer, sale)).status === 'waiting' ? 'buyer-5' : 'buyer-6';
    await see(await front.visit(`/sales/${sale.id}`, loser), /You did not win the draw.*runner-up number 1/);
  });
});
