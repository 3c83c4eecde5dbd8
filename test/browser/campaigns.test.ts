import { expect } from 'chai';
import { skipTo } from '../support/ledger.ts';
import { inSeconds } from '../support/stack.ts';
import { expectAccessible, PHONE, see } from './chromium.ts';
import { button, link, seeSoon, useStorefront } from './storefront.ts';

describe('campaigns in a browser', () => {
  const front = useStorefront();
  const addTo = (campaign, seconds, fields?) =>
    front.stack.createEnvelope({ campaignId: campaign.id, startsAt: inSeconds(seconds), ...fields });
  const skip = (envelope, moment) => skipTo(front.stack, `envelope:${envelope.id}`, moment);

  it('is linked from the envelopes, and shows every envelope from its announcement', async () => {
    const campaign = await front.stack.createCampaign({ title: 'Lantern night', enrolment: 'none' });
    const page = await front.visit('/envelopes', 'guest-1');
    await link(page, 'Lantern night').click();
    await see(page, 'No envelope is announced yet');
    for (const [index, seconds] of [600, 620, 640].entries())
      await skip(await addTo(campaign, seconds, { shares: index + 2 }), 'visibleAt');
    for (const reloads of [false, true]) {
      if (reloads) await page.reload();
      for (const shares of [2, 3, 4]) await seeSoon(page, `CN¥10.00 in ${shares} shares`);
    }
    await expectAccessible(page);
  });

  it('opens a link once it is announced, and lets a non-member join before the start', async () => {
    const campaign = await front.stack.createCampaign({ title: 'Spring' });
    const envelope = await addTo(campaign, 600);
    front.allowFailedLoad(new RegExp(envelope.id), 404);
    front.allowFailedLoad(/\/shares$/, 403);
    const page = await front.visit(`/envelopes/${envelope.id}`, 'guest-2');
    await see(page, 'Nothing here');
    await skip(envelope, 'visibleAt');
    await see(page, 'This envelope is for members');
    expect(await button(page, 'Open').count()).to.equal(0);
    await link(page, 'More from Spring').waitFor();
    await button(page, 'Join the campaign').click();
    await button(page, 'Open').waitFor();
    await see(page, 'Nobody has opened it yet.');
  });

  it('tells a member that they were added, and removed', async () => {
    const { id } = await front.stack.createCampaign({ enrolment: 'operator' });
    const page = await front.settle(
      await front.newPage(PHONE),
      `/campaigns/${id}`,
      'guest-3',
      /api\/campaigns/,
    );
    await front.operate('PUT', `campaigns/${id}/members/guest-3`);
    await seeSoon(page, 'You are taking part.');
    await front.operate('DELETE', `campaigns/${id}/members/guest-3`);
    await seeSoon(page, 'This campaign is for invited members.');
  });

  it('shows a share from another device, and then the daily limit in place of the next button', async () => {
    // Its day does not end during the test.
    const timeZone = new Date().getUTCHours() === 23 ? 'Asia/Shanghai' : 'UTC';
    const terms = { enrolment: 'none', dailyLimit: 1, noticeSeconds: 0, openSeconds: 120, timeZone };
    const campaign = await front.stack.createCampaign(terms);
    const [first, second] = [
      await front.stack.createEnvelope({ campaignId: campaign.id }),
      await addTo(campaign, 300),
    ];
    const page = await front.settle(await front.newPage(PHONE), `/envelopes/${first.id}`, 'guest-4');
    await front.stack.buyer('guest-4').claim(first.id);
    await seeSoon(page, 'You got');

    await skip(second, 'visibleAt');
    front.allowFailedLoad(new RegExp(second.id), 404);
    await front.go(page, `/envelopes/${second.id}`);
    await see(page, 'You have won as many as one day allows.');
    expect(await button(page, 'Open').count()).to.equal(0);
  });
});
