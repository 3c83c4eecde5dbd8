import { expect } from 'chai';
import { inSeconds } from '../support/stack.ts';
import { expectAccessible, see } from './chromium.ts';
import { arrive, button, link, seeSoon, signInAtShop, useStorefront } from './storefront.ts';

describe('red envelopes in a browser', () => {
  const front = useStorefront();

  async function fillIn(page, amount, shares) {
    await page.getByLabel('Total amount').fill(amount);
    await page.getByLabel('Number of shares').fill(shares);
    await button(page, 'Fill the envelope').click();
  }

  it('sends one, pays, copies the link; friends open it and see the luckiest', async () => {
    const sender = await front.visit('/envelopes', undefined, {
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await link(sender, 'Sign in to see your envelopes').click();
    await signInAtShop(sender, 'sender-1');
    await sender.getByLabel('Greeting').fill('Happy new year');
    await fillIn(sender, '8.88', '2');
    await link(sender, /^Pay .*8\.88$/).click();
    await button(sender, /^Pay 8\.88/).click();
    await link(sender, 'Back to your envelope').click();
    await button(sender, 'Copy link').click();
    await see(sender, 'Link copied.');
    const { pathname } = new URL(await sender.evaluate('navigator.clipboard.readText()'));

    const friend = await front.visit(pathname);
    await link(friend, 'Sign in to open it').click();
    await signInAtShop(friend, 'friend-1');
    await see(friend, 'From sender-1');
    await button(friend, 'Open').click();
    await see(friend, 'You got');
    await front.stack.buyer('friend-2', { name: 'friend-2' }).claim(pathname.split('/').at(-1));

    const { items } = (await front.stack.admin.get(`/api/admin${pathname}/shares`)).body;
    const shown = (share) => (share.amountMinor / 100).toFixed(2);
    const mine = items.find((share) => share.userId === 'friend-1');
    await see(friend, new RegExp(`You got .*${shown(mine)}`));
    await see(sender, 'Every share has been claimed.');
    const luckiest = sender.getByRole('listitem').filter({ hasText: 'Luckiest' });
    expect(await luckiest.textContent()).to.include(items.find((share) => share.luckiest).name);

    await friend.reload();
    await see(friend, 'You got');
    await link(friend, 'Envelopes').click();
    await see(friend, new RegExp(`\\+.*${shown(mine)}`));
    await link(sender, 'Envelopes').click();
    await see(sender, /You sent .*8\.88/);
  });

  it('names what is wrong with a draft', async () => {
    const page = await front.visit('/envelopes', 'sender-2');
    for (const [amount, shares, advice] of [
      ['1,000', '2', 'Enter an amount such as 88.00.'],
      ['200.01', '2', /An envelope holds at most .*200\.00/],
      ['0.001', '1', 'Enter an amount such as'],
      ['5', '1.5', 'Enter a whole number of shares'],
      ['0,05', '6', /Each share needs at least .*0\.01/],
    ]) {
      await fillIn(page, amount, shares);
      await see(page.getByRole('alert'), advice);
    }
    await expectAccessible(page);
  });

  it("sends in the shop's currency where it has only one", async () => {
    const { url } = await front.stack.startServer({ SECKILL_USER_ENVELOPE_CURRENCY: 'JPY' });
    const page = await front.newPage();
    await arrive(page, `${url}/envelopes`, front.stack.token('sender-4'));
    expect(await page.getByLabel('Currency').isDisabled()).to.equal(true);
    await fillIn(page, '500', '2');
    await see(page, '¥500 in 2 shares');
  });

  it('makes one envelope when the reply is lost and the sender tries again', async () => {
    const page = await front.visit('/envelopes', 'sender-3');
    await see(page, 'Envelopes that you send or open appear here.');
    front.allowFailedLoad(/\/api\/envelopes$/, 'net::ERR_CONNECTION_RESET');
    const loseReply = (route) => route.fetch().then(() => route.abort('connectionreset'));
    await page.route('**/api/envelopes', loseReply, { times: 1 });
    await fillIn(page, '5', '2');
    await see(page, 'That did not get through.');
    await button(page, 'Fill the envelope').click();
    await see(page, 'It opens once it is paid for.');
    await expectAccessible(page);
    expect((await front.stack.buyer('sender-3').get('/api/envelopes')).body.items).to.have.lengthOf(1);
  });

  it('enrols in a campaign, counts down to its envelope, and grabs it', async () => {
    const campaign = await front.stack.createCampaign({ noticeSeconds: 3, openSeconds: 30 });
    const page = await front.visit(`/campaigns/${campaign.id}`, 'member-1');
    await see(page, 'No envelope is announced yet');
    await button(page, 'Join the campaign').click();
    await see(page, 'You are taking part.');

    await front.stack.createEnvelope({ campaignId: campaign.id, shares: 1, startsAt: inSeconds(4) });
    await see(page, /Opens in\s+00:00:0\d/);
    await button(page, 'Open').click();
    await see(page, 'You got CN¥10.00');
    await expectAccessible(page);
    await link(page, 'Who got what').click();
    await see(page, '1 of 1 opened');
  });

  it('shows a sender what came back', async () => {
    const { id } = await front.stack.createEnvelope({ senderId: 'sender-5', split: 'equal' });
    await front.stack.buyer('friend-1').claim(id);
    const page = await front.visit('/envelopes', 'sender-5');
    await see(page, 'You sent CN¥10.00');
    await front.operate('POST', `envelopes/${id}/cancel`);
    await seeSoon(page, 'CN¥8.00 was not claimed and came back to you');
  });

  it('tells a user who is not invited so', async () => {
    const campaign = await front.stack.createCampaign({ enrolment: 'operator' });
    await see(
      await front.visit(`/campaigns/${campaign.id}`, 'stranger'),
      'This campaign is for invited members.',
    );
  });
});
