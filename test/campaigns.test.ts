import { expect } from 'chai';
import {
  allOf,
  bodyOf,
  eventsAbout,
  expectRefusal,
  outcomeOf,
  tally,
  times,
  untilShown,
} from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { settleCrowd, skipTo, wipeGate } from './support/ledger.ts';
import { inSeconds } from './support/stack.ts';
import { sideBySide, useStack } from './support/suite.ts';

describe('campaigns', () => {
  const stack = useStack({ servers: 2, workers: 2, webhooks: true });
  const user = (index) => stack.buyer(`user-${index}`, { server: index });
  const terms = { title: 'Gala', timeZone: 'Asia/Shanghai', openSeconds: 600 };
  const newCampaign = (fields?) => stack.createCampaign({ ...terms, ...fields });
  const offer = { senderId: 'sender-1', amountMinor: 1000, currency: 'CNY', shares: 5 };
  const add = (campaign, startsAt, fields?) =>
    stack.admin.post('/api/admin/envelopes', { ...offer, campaignId: campaign.id, startsAt, ...fields });
  const skip = ({ id }, moment) => skipTo(stack, `envelope:${id}`, moment);
  const eventTypes = async ({ id }) => (await eventsAbout(stack, { id })).map(({ type }) => type);

  /** An envelope that is open now, and counts toward the day of `startsAt`. */
  async function opened(campaign, startsAt = inSeconds(3600)) {
    const envelope = await stack.createEnvelope({ ...offer, campaignId: campaign.id, startsAt });
    await skip(envelope, 'startsAt');
    await times(2, (index) => untilShown(user(index), `/api/envelopes/${envelope.id}`, { state: 'open' }));
    return envelope;
  }

  describe('one at a time', () => {
    const it = sideBySide();

    it('hide an envelope, announce it, open it and finish it', async () => {
      const campaign = await newCampaign({ enrolment: 'none', budgetMinor: 5000 });
      const envelope = await bodyOf(add(campaign, inSeconds(3600)));
      const shows = (state) =>
        eventually(async () => {
          const shown = await bodyOf(stack.client().get(`/api/campaigns/${campaign.id}`));
          expect(shown).not.to.have.property('budgetMinor');
          expect(shown.envelope?.state).to.equal(state);
        });
      await shows(undefined);
      expectRefusal(await user(0).claim(envelope.id), 'not_found');
      expect(await eventTypes(envelope)).to.deep.equal([]);

      await skip(envelope, 'visibleAt');
      await shows('upcoming');
      await eventually(async () => (await eventTypes(envelope)).includes('envelope.announced'));
      expectRefusal(await user(0).claim(envelope.id), 'not_started');

      await skip(envelope, 'startsAt');
      await shows('open');
      const { share } = await bodyOf(user(0).claim(envelope.id));

      await skip(envelope, 'endsAt');
      await shows(undefined);
      await untilShown(stack.admin, `/api/admin/campaigns/${campaign.id}`, {
        committedMinor: share.amountMinor,
      });
      expect(await eventTypes(envelope)).to.have.members(['envelope.announced', 'envelope.finished']);
    });

    it('let only those who have enrolled claim', async () => {
      const campaign = await newCampaign();
      const envelope = await opened(campaign);
      const path = `/api/campaigns/${campaign.id}`;
      expectRefusal(await user(0).claim(envelope.id), 'not_enrolled');
      await untilShown(user(0), path, { enrolled: false });
      await times(2, () => bodyOf(user(0).post(`${path}/enrolment`)));
      await untilShown(user(0), path, { enrolled: true });
      expect(outcomeOf(await user(0).claim(envelope.id))).to.equal('claimed');
    });

    it('show who got what to members alone', async () => {
      const campaign = await newCampaign({ enrolment: 'operator' });
      await bodyOf(stack.admin.put(`/api/admin/campaigns/${campaign.id}/members/user-1`));
      const { id } = await opened(campaign);
      await bodyOf(user(1).claim(id));
      await eventually(async () =>
        expect(await allOf(user(1), `/api/envelopes/${id}/shares`)).to.have.length(1),
      );
      expectRefusal(await user(2).get(`/api/envelopes/${id}/shares`), 'not_enrolled');
    });

    it('let the operator choose the members', async () => {
      const campaign = await newCampaign({ enrolment: 'operator' });
      const envelope = await opened(campaign);
      const members = `/api/admin/campaigns/${campaign.id}/members`;
      expectRefusal(await user(0).post(`/api/campaigns/${campaign.id}/enrolment`), 'forbidden');
      for (const userId of ['user-0', 'user-1', '用户/😀'])
        await bodyOf(stack.admin.put(`${members}/${encodeURIComponent(userId)}`));
      const { path } = await bodyOf(user(1).post(`/api/envelopes/${envelope.id}/path`));
      await bodyOf(stack.admin.delete(`${members}/user-1`));
      expect(await allOf(stack.admin, members)).to.deep.equal([{ userId: 'user-0' }, { userId: '用户/😀' }]);
      expect(outcomeOf(await user(1).post(path, undefined, { prefer: 'wait=10' }))).to.match(/not_enrolled/);
      expectRefusal(await stack.buyer('USER-0').claim(envelope.id), 'not_enrolled');
      for (const member of [user(0), stack.buyer('用户/😀')])
        expect(outcomeOf(await member.claim(envelope.id))).to.equal('claimed');
      expectRefusal(await stack.admin.get('/api/admin/campaigns/unknown/members'), 'not_found');
    });

    it("cap a user's shares for each day of the campaign's zone, also after Redis is wiped", async () => {
      const campaign = await newCampaign({ enrolment: 'none', dailyLimit: 2 });
      const sameDay = ['2099-01-01T00:00:00+08:00', '2099-01-01T12:00:00+08:00', '2099-01-01T23:50:00+08:00'];
      const envelopes = await Promise.all(sameDay.map((startsAt) => opened(campaign, startsAt)));
      const nextDay = await opened(campaign, '2099-01-02T00:00:00+08:00');
      const grab = (index) =>
        times(3, (server) => stack.buyer(`user-${index}`, { server }).claim(envelopes[server].id));
      const outcomes = (answers) => tally(answers, (answer) => outcomeOf(answer).replace('rejected: ', ''));
      for (const answers of await times(4, grab))
        expect(outcomes(answers)).to.deep.equal({ claimed: 2, limit_reached: 1 });
      for (const { id } of envelopes) await wipeGate(stack, `envelope:${id}`);
      expect(outcomes(await grab(0))).to.deep.equal({ claimed: 2, limit_reached: 1 });
      expect(outcomeOf(await user(0).claim(nextDay.id))).to.equal('claimed');
    });

    it('never exceed their budget, and get a refund back into it', async () => {
      const campaign = await newCampaign({ budgetMinor: 2500 });
      const answers = await times(6, (index) => add(campaign, inSeconds(3600 * (index + 1))));
      expect(tally(answers, ({ status }) => status)).to.deep.equal({ 201: 2, 409: 4 });
      const lowered = await stack.admin.put(`/api/admin/campaigns/${campaign.id}`, {
        ...terms,
        budgetMinor: 1999,
      });
      expectRefusal(lowered, 'conflict', /^budgetMinor: .*2000/);
      const { id, startsAt } = answers.find(({ status }) => status === 201).body;
      await bodyOf(stack.admin.post(`/api/admin/envelopes/${id}/cancel`));
      expectRefusal(await add(campaign, startsAt, { amountMinor: 1501 }), 'conflict', /1500/);
      await bodyOf(add(campaign, startsAt, { amountMinor: 1500 }));
    });

    it('refuse an envelope that overlaps, comes without notice or is in another currency', async () => {
      const campaign = await newCampaign();
      const at = (time) => `2099-01-01T${time}Z`;
      const racing = await times(4, (index) => add(campaign, at(`10:00:0${index}`)));
      expect(tally(racing, ({ status }) => status)).to.deep.equal({ 201: 1, 409: 3 });
      await bodyOf(add(campaign, at('12:00:00')));
      for (const time of ['11:50:01', '12:09:59'])
        expectRefusal(await add(campaign, at(time)), 'conflict', /overlaps/);
      for (const time of ['11:50:00', '12:10:00']) await bodyOf(add(campaign, at(time)));
      expectRefusal(await add(campaign, inSeconds(59)), 'invalid', /^startsAt: .*60/);
      expectRefusal(await add(campaign, at('15:00:00'), { currency: 'USD' }), 'conflict', /^currency/);
      expectRefusal(await add({ id: 'unknown' }, at('15:00:00')), 'invalid', /^campaignId/);
      expect(await allOf(stack.admin, `/api/admin/envelopes?campaignId=${campaign.id}`)).to.have.length(4);
    });
  });

  describe('across a restart of every process', () => {
    it('keep the cap for queued tickets, and announce each envelope once', async () => {
      const campaign = await newCampaign({ enrolment: 'none', dailyLimit: 1 });
      await stack.stopWorkers();
      const envelopes = await times(3, (index) => opened(campaign, `2099-01-01T0${index}:00:00Z`));
      for (const { id } of envelopes.slice(1)) await bodyOf(user(0).claim(id, { wait: 0 }));
      await times(5, (index) => bodyOf(user(index + 1).claim(envelopes[0].id, { wait: 0 })));
      await stack.stopServers();
      await times(2, () => Promise.all([stack.startWorker(), stack.startServer()]));

      const results = await times(2, (index) =>
        user(0).get(`/api/envelopes/${envelopes[index + 1].id}/result`, { prefer: 'wait=10' }),
      );
      expect(tally(results)).to.deep.equal({ claimed: 1, 'rejected: limit_reached': 1 });
      for (const envelope of envelopes) {
        await skip(envelope, 'endsAt');
        await eventually(async () => (await eventTypes(envelope)).includes('envelope.finished'));
        expect(await eventTypes(envelope)).to.have.members(['envelope.announced', 'envelope.finished']);
      }
    });

    it('announce an envelope that was emptied before any worker came by', async () => {
      await stack.stopWorkers();
      const envelope = await opened(await newCampaign({ enrolment: 'none' }));
      await settleCrowd(stack, `envelope:${envelope.id}`, 5);
      expect(await eventTypes(envelope)).to.have.members(['envelope.announced', 'envelope.finished']);
      await stack.startWorker();
    });
  });
});
