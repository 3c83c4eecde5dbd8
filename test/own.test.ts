import { expect } from 'chai';
import { bodyOf, orderOf } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { skipTo } from './support/ledger.ts';
import { inSeconds } from './support/stack.ts';
import { useStack } from './support/suite.ts';

describe("a buyer's own reads", () => {
  const stack = useStack();
  const read = (userId, path) => bodyOf((userId ? stack.buyer(userId) : stack.client()).get(`/api/${path}`));

  it('tell of an order in another size before any try, to its buyer only', async () => {
    const [small, large] = [
      await stack.createSale({ groupId: 'tee' }),
      await stack.createSale({ groupId: 'tee' }),
    ];
    await orderOf(stack.buyer('holder'), small.id);
    await eventually(async () =>
      expect(await read('holder', `sales/${large.id}/standing`)).to.deep.include({
        result: { status: 'none' },
        obstacle: 'limit_reached',
        elsewhere: { saleId: small.id, status: 'confirmed' },
      }),
    );
    expect(await read('other', `sales/${large.id}/standing`)).to.not.have.any.keys('obstacle', 'elsewhere');
  });

  it('list tickets, entries, places and losses, and no orders', async () => {
    const buyer = stack.buyer('hopeful');
    const [raffle, lost, line, bought, slow] = [
      await stack.createSale({ mode: 'raffle' }),
      await stack.createSale({ mode: 'raffle', stock: 0, waitlist: false }),
      await stack.createSale({ stock: 0, waitlist: true }),
      await stack.createSale(),
      await stack.createSale(),
    ];
    for (const { id } of [raffle, lost, bought]) await bodyOf(buyer.buy(id));
    await bodyOf(buyer.post(`/api/sales/${line.id}/waitlist`));
    await skipTo(stack, `sale:${lost.id}`, 'endsAt');
    await eventually(async () => (await read('hopeful', `sales/${lost.id}/result`)).status === 'rejected');
    await stack.stopWorkers();
    try {
      await buyer.buy(slow.id, undefined, { wait: 0 });
      await eventually(async () => {
        const { items } = await read('hopeful', 'claims');
        expect(Object.fromEntries(items.map(({ saleId, result }) => [saleId, result.status]))).to.eql({
          [raffle.id]: 'entered',
          [lost.id]: 'rejected',
          [line.id]: 'waiting',
          [slow.id]: 'queued',
        });
      });
      expect(await read('other', 'claims')).to.eql({ items: [] });
    } finally {
      await stack.startWorker();
    }
    await eventually(async () => (await read('hopeful', `sales/${slow.id}/result`)).status === 'ordered');
  });

  it('list the campaigns that are not over, and one for invited members only to them', async () => {
    const [open, invited, over] = [
      await stack.createCampaign({ id: 'a-open' }),
      await stack.createCampaign({ id: 'b-invited', enrolment: 'operator' }),
      await stack.createCampaign({ id: 'c-over' }),
    ];
    const envelope = await stack.createEnvelope({ campaignId: over.id, startsAt: inSeconds(600) });
    await bodyOf(stack.admin.post(`/api/admin/envelopes/${envelope.id}/cancel`));
    await stack.admin.put(`/api/admin/campaigns/${invited.id}/members/guest`);
    const listedTo = async (userId?) => (await read(userId, 'campaigns')).items.map(({ id }) => id);
    await eventually(async () => expect(await listedTo('guest')).to.eql([open.id, invited.id]));
    expect([await listedTo('stranger'), await listedTo()]).to.eql([[open.id], [open.id]]);
  });

  it("give all of a campaign's announced envelopes, and none that is still hidden", async () => {
    const { id } = await stack.createCampaign({ noticeSeconds: 600 });
    const ids = [];
    for (const seconds of [1000, 1020, 1040, 1060])
      ids.push((await stack.createEnvelope({ campaignId: id, startsAt: inSeconds(seconds) })).id);
    for (const each of ids.slice(0, 3)) await skipTo(stack, `envelope:${each}`, 'visibleAt');
    await eventually(async () => {
      const { announced, envelope } = await read(undefined, `campaigns/${id}`);
      expect([envelope.id, announced.map((it) => it.id)]).to.eql([ids[0], ids.slice(0, 3)]);
    });
  });
});
