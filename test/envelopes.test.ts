import { expect } from 'chai';
import {
  allOf,
  bodyOf,
  eventsAbout,
  expectRefusal,
  linesAbout,
  outcomeOf,
  sumOf,
  tally,
  times,
  untilShown,
} from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { settleCrowd, skipTo, untilFinished } from './support/ledger.ts';
import { inSeconds } from './support/stack.ts';
import { sideBySide, useStack, withEngineOf } from './support/suite.ts';

const typeOf = ({ type }) => type;

describe('envelopes', () => {
  const env = {
    SECKILL_CHECKOUT_URL: 'https://shop.example/checkout',
    SECKILL_USER_ENVELOPE_MAX_MINOR: '20000',
    SECKILL_USER_ENVELOPE_CURRENCY: 'CNY',
  };
  const stack = useStack({ servers: 2, workers: 2, webhooks: true, env });
  const user = (index) => stack.buyer(`user-${index}`, { server: index, name: `名字 ${index} 🧧` });
  const adminPath = ({ id }) => `/api/admin/envelopes/${id}`;
  const linesOf = ({ id }) => linesAbout(stack, { envelopeId: id });
  const end = ({ id }) => skipTo(stack, `envelope:${id}`, 'endsAt');

  describe('funded by the operator', () => {
    const it = sideBySide();

    it('give each share to one of a crowd, to the exact sum, and then free their memory', async () => {
      const envelope = await stack.createEnvelope({ amountMinor: 10_000, shares: 10 });
      const answers = await times(30, (index) => user(index).claim(envelope.id));
      expect(tally(answers)).to.deep.equal({ claimed: 10, sold_out: 20 });
      const shares = answers.flatMap(({ body }) => body.share ?? []);
      expect(sumOf(shares, 'amountMinor')).to.equal(10_000);
      await untilShown(stack.admin, adminPath(envelope), {
        state: 'sold_out',
        claimedMinor: 10_000,
        refundedMinor: 0,
      });
      const lines = await linesOf(envelope);
      expect(lines.map(({ shareId: id, amountMinor }) => ({ id, amountMinor }))).to.have.deep.members(shares);
      expect(await eventsAbout(stack, { envelopeId: envelope.id })).to.have.length(10);
      expect((await eventsAbout(stack, { id: envelope.id })).map(typeOf)).to.deep.equal([
        'envelope.finished',
      ]);

      await untilFinished(stack, `envelope:${envelope.id}`);
      expect(await stack.redisKeys(`*${envelope.id}*`)).to.deep.equal([]);
      const winner = answers.findIndex(({ body }) => body.share);
      expect(await bodyOf(user(winner).get(`/api/envelopes/${envelope.id}/result`))).to.deep.equal(
        answers[winner].body,
      );
    });

    it('return the same share on a second tap, credited once', async () => {
      const envelope = await stack.createEnvelope();
      const taps = await times(6, (server) => bodyOf(stack.buyer('user-1', { server }).claim(envelope.id)));
      for (const tap of [...taps, await bodyOf(user(1).claim(envelope.id))])
        expect(tap).to.deep.equal(taps[0]);
      expect(await linesOf(envelope)).to.have.length(1);
    });

    it('show names and never user ids, and no luckiest of an equal split', async () => {
      const greeting = '恭喜发财 🧧 <b>';
      const envelope = await stack.createEnvelope({ amountMinor: 8, shares: 3, split: 'equal', greeting });
      const path = `/api/envelopes/${envelope.id}`;
      const share = (index, amountMinor) => ({
        name: `名字 ${index} 🧧`,
        amountMinor,
        mine: index === 1,
        luckiest: false,
      });
      for (const index of [0, 1]) await bodyOf(user(index).claim(envelope.id));
      await untilShown(user(1), `${path}/shares`, { items: [share(0, 3), share(1, 3)] });
      await bodyOf(user(2).claim(envelope.id));
      await untilShown(user(1), `${path}/shares`, {
        items: [share(0, 3), share(1, 3), share(2, 2)],
      });
      const shown = await untilShown(user(1), path, { greeting, sharesLeft: 0 });
      expect(JSON.stringify(shown)).not.to.include('sender-1');
      expectRefusal(await stack.client().get(path), 'unauthenticated');
    });

    it('mark the earlier luckiest of a random split, once it is empty', async () => {
      const { id } = await stack.createEnvelope({ amountMinor: 2, shares: 2 });
      const marks = async () =>
        (await bodyOf(stack.admin.get(`/api/admin/envelopes/${id}/shares`))).items.map((it) => it.luckiest);
      await bodyOf(user(0).claim(id));
      expect(await marks()).to.eql([false]);
      await bodyOf(user(1).claim(id));
      expect(await marks()).to.eql([true, false]);
    });

    it('page their shares in the order of claiming', async () => {
      const envelope = await stack.createEnvelope({ shares: 150 });
      const tickets = await settleCrowd(stack, `envelope:${envelope.id}`, 120);
      const shares = await allOf(stack.admin, `${adminPath(envelope)}/shares`);
      expect(shares.map(({ id }) => id)).to.deep.equal(tickets.map(({ id }) => id));
    });

    it('are safe to create again, but not with other terms or too small an amount', async () => {
      const input = { senderId: 'sender-1', amountMinor: 5, currency: 'CNY', shares: 5 };
      const put = (fields?) => stack.admin.put('/api/admin/envelopes/twice', { ...input, ...fields });
      expectRefusal(await put({ amountMinor: 4 }), 'invalid', /^amountMinor/);
      expectRefusal(await put({ endsAt: inSeconds(-1) }), 'invalid', /^endsAt/);
      const answers = await times(3, () => put());
      expect(tally(answers, ({ status }) => status)).to.deep.equal({ 200: 2, 201: 1 });
      const { startsAt, endsAt } = answers[0].body;
      expect(Date.parse(endsAt) - Date.parse(startsAt)).to.equal(86_400_000);
      expectRefusal(await put({ amountMinor: 6 }), 'conflict', /^amountMinor/);
      expectRefusal(await put({ senderId: 'sender-2' }), 'conflict', /^senderId/);
      expect((await bodyOf(stack.admin.post('/api/admin/envelopes', input))).id).to.have.length.above(30);
    });

    const closings = {
      'at their end': end,
      'on cancel': (envelope) => times(3, () => bodyOf(stack.admin.post(`${adminPath(envelope)}/cancel`))),
    };
    for (const [when, close] of Object.entries(closings)) {
      it(`refund the rest exactly once ${when}, whatever claims race with it`, async () => {
        const envelope = await stack.createEnvelope({ amountMinor: 10_000, shares: 50 });
        const paths = await times(20, (index) =>
          bodyOf(user(index).post(`/api/envelopes/${envelope.id}/path`)),
        );
        const claim = (index) => user(index).post(paths[index].path, undefined, { prefer: 'wait=10' });
        const first = await claim(0);
        const [racing] = await Promise.all([times(18, (index) => claim(index + 1)), close(envelope)]);
        expect(outcomeOf(await claim(19))).to.equal('ended');
        for (const answer of racing)
          expect(outcomeOf(answer)).to.be.oneOf(['claimed', 'ended', 'rejected: ended']);

        const claimedMinor = sumOf(
          [first, ...racing].flatMap(({ body }) => body.share ?? []),
          'amountMinor',
        );
        const refundedMinor = 10_000 - claimedMinor;
        await untilShown(stack.admin, adminPath(envelope), { claimedMinor, refundedMinor });
        await bodyOf(stack.admin.post(`${adminPath(envelope)}/cancel`));
        const refunds = (await eventsAbout(stack, { envelopeId: envelope.id, type: 'envelope_refund' })).map(
          ({ data }) => data,
        );
        expect(refunds).to.have.length(1);
        expect(refunds[0]).to.include({ userId: 'sender-1', amountMinor: refundedMinor });
        expect(sumOf(await linesOf(envelope), 'amountMinor')).to.equal(10_000);
      });
    }

    it('are claimable at once on a server that has just missed them', async () => {
      expectRefusal(await user(1).claim('just-made'), 'not_found');
      await stack.createEnvelope({ id: 'just-made' });
      expect(outcomeOf(await user(1).claim('just-made'))).to.equal('claimed');
    });

    it('do not reach MySQL for each look-up of an unknown id', () =>
      withEngineOf(stack, async ({ db, catalog }) => {
        let queries = 0;
        db.on('query', () => queries++);
        for (let look = 0; look < 50; look++)
          expect(await catalog.find('envelope', 'unknown')).to.include({ code: 'not_found' });
        expect(queries).to.be.within(1, 10);
      }));
  });

  describe('sent by a user', () => {
    const it = sideBySide();
    const offer = { amountMinor: 500, currency: 'CNY', shares: 2 };
    const send = (index, key, fields?) =>
      user(index).post('/api/envelopes', { ...offer, ...fields }, key && { 'idempotency-key': key });
    const pay = (envelope, reference, amountMinor = 500) =>
      stack.admin.post(`${adminPath(envelope)}/pay`, { reference, amountMinor });

    it('open once they are paid for, and show in the lists of sender and claimer', async () => {
      const envelope = await bodyOf(send(100, 'key-1'));
      expect(envelope).to.include({
        state: 'unpaid',
        checkoutUrl: `${env.SECKILL_CHECKOUT_URL}?envelope=${envelope.id}`,
      });
      expect(await bodyOf(user(101).get(`/api/envelopes/${envelope.id}`))).not.to.have.property(
        'checkoutUrl',
      );
      expectRefusal(await user(101).claim(envelope.id), 'not_started');
      expectRefusal(await pay(envelope, 'pay-0', 499), 'refund_due');
      for (const paid of await times(3, () => bodyOf(pay(envelope, 'pay-1')))) {
        expect(paid).to.include({ state: 'open', userId: 'user-100' });
      }
      expectRefusal(await pay(envelope, 'pay-2'), 'refund_due');
      const { share } = await eventually(() => bodyOf(user(101).claim(envelope.id)));
      expect(tally(await linesOf(envelope), typeOf)).to.deep.equal({ payment: 1, refund_due: 2, share: 1 });
      const listOf = async (index) =>
        (await allOf(user(index), '/api/envelopes')).map(({ id, sent, share }) => ({ id, sent, share }));
      expect(await listOf(100)).to.deep.equal([{ id: envelope.id, sent: true, share: null }]);
      expect(await listOf(101)).to.deep.equal([{ id: envelope.id, sent: false, share }]);
    });

    it('are made once for each user and Idempotency-Key', async () => {
      const made = await times(3, () => bodyOf(send(102, 'key-1')));
      made.push(await bodyOf(send(102, 'key-2')), await bodyOf(send(103, 'key-1')));
      expect(Object.values(tally(made, ({ id }) => id))).to.have.members([3, 1, 1]);
      expectRefusal(await send(102, 'key-1', { shares: 3 }), 'conflict', /^shares/);
      expectRefusal(await send(102, undefined), 'invalid', /idempotency-key/);
    });

    it('lapse unpaid with nothing to refund, and open if the payment follows soon', async () => {
      const envelope = await bodyOf(send(107, 'key-1'));
      await end(envelope);
      await untilShown(stack.admin, adminPath(envelope), { state: 'expired', refundedMinor: 0 });
      expect(await bodyOf(pay(envelope, 'pay-1'))).to.include({ state: 'open' });
      await eventually(() => bodyOf(user(108).claim(envelope.id)));
    });

    it('owe a payment back that comes over an hour late, and show their sender when it has gone', async () => {
      const envelope = await bodyOf(send(104, 'key-1'));
      await skipTo(stack, `envelope:${envelope.id}`, 'endsAt', 3_601_000);
      await untilShown(stack.admin, adminPath(envelope), { state: 'expired' });
      expectRefusal(await pay(envelope, 'pay-1'), 'refund_due', /too late/);
      await eventually(async () => expectRefusal(await user(105).claim(envelope.id), 'ended'));
      const lines = await linesOf(envelope);
      expect(lines.map(typeOf)).to.deep.equal(['refund_due']);

      const path = `/api/envelopes/${envelope.id}`;
      await untilShown(user(104), path, { refund: { amountMinor: 500, status: 'due' } });
      await bodyOf(stack.admin.post(`/api/admin/refunds/${lines[0].id}/done`, { reference: 'back-1' }));
      await untilShown(user(104), path, { refund: { amountMinor: 500, status: 'done' } });
      expect(await bodyOf(user(105).get(path))).not.to.have.property('refund');
    });

    it("stay within the shop's cap and currency, and are off without a cap", async () => {
      expectRefusal(await send(106, 'key-1', { amountMinor: 20_001 }), 'invalid', /20000/);
      expectRefusal(await send(106, 'key-1', { currency: 'KWD' }), 'invalid', /^currency/);
      const { url } = await stack.startServer({ SECKILL_USER_ENVELOPE_MAX_MINOR: '' });
      const { stop } = stack.servers.pop();
      expectRefusal(
        await user(106).post(`${url}/api/envelopes`, offer, { 'idempotency-key': 'key-1' }),
        'forbidden',
      );
      await stop();
    });
  });

  describe('while no worker runs', () => {
    it('pay a ticket that was admitted before the end, and refund only the rest', async () => {
      const envelope = await stack.createEnvelope({ split: 'equal' });
      await stack.stopWorkers();
      await bodyOf(user(0).claim(envelope.id, { wait: 0 }));
      await end(envelope);
      await times(2, () => stack.startWorker());
      await untilShown(stack.admin, adminPath(envelope), { claimedMinor: 200, refundedMinor: 800 });
    });
  });
});
