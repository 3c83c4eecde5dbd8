import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { allOf, bodyOf, eventsAbout, expectRefusal, orderOf, tally, untilShown } from './support/answers.ts';
import { rank } from './support/draw.ts';
import { buyersOf, byRank, drawNow, drawOf, enter, resultOf, untilDrawn } from './support/entrants.ts';
import { eventually } from './support/eventually.ts';
import { skipTo } from './support/ledger.ts';
import { inSeconds } from './support/stack.ts';
import { sideBySide, useStack } from './support/suite.ts';

describe('a fair draw', () => {
  const stack = useStack({ webhooks: true, env: { SECKILL_WEBHOOK_EVENTS: '*' } });
  const it = sideBySide();
  const raffle = (fields = {}) => stack.createSale({ mode: 'raffle', stock: 1, ...fields });
  const entriesOf = ({ id }, query = '') => allOf(stack.admin, `/api/admin/sales/${id}/entries${query}`);

  it('lets operators list, export and remove entries, and buyers withdraw', async () => {
    const sale = await raffle();
    const [stays, leaves, bot] = buyersOf(stack, 'screened', 3, { name: '=cmd()' });
    const [ticketId] = await enter(sale, [stays, leaves, bot]);
    expect(await bodyOf(leaves.delete(`/api/sales/${sale.id}/entry`))).to.deep.equal({ status: 'none' });
    for (let time = 0; time < 2; time++)
      await bodyOf(stack.admin.delete(`/api/admin/sales/${sale.id}/entries/${bot.userId}`));
    expect(await resultOf(bot, sale)).to.deep.equal({ status: 'rejected', reason: 'removed' });
    expectRefusal(await leaves.get(`/api/sales/${sale.id}/entry`), 'not_found');
    expect(tally(await entriesOf(sale), ({ outcome }) => outcome)).to.deep.equal({
      entered: 1,
      left: 1,
      rejected: 1,
    });
    expect(await entriesOf(sale, '?status=entered')).to.have.length(1);
    expect((await entriesOf(sale, `?userId=${bot.userId}`))[0]).to.include({ reason: 'removed', rank: null });
    const history = await allOf(stack.admin, `/api/admin/changes?subject=sale:${sale.id}`);
    expect(history.map(({ action }) => action)).to.deep.equal(['remove_entry', 'create']);

    expect((await drawNow(stack, sale)).entries).to.deep.equal([ticketId]);
    const file = await bodyOf(stack.admin.get(`/api/admin/sales/${sale.id}/entries.csv`));
    expect(file.split('\r\n')[1]).to.match(/^1,screened-0,'=cmd\(\),1,1,confirmed,,/);
  });

  it('shows ranks and losers afterwards, best first', async () => {
    const sale = await raffle({ stock: 2, payWithinSeconds: 600 });
    const ranked = await byRank(stack, sale, buyersOf(stack, 'ranked', 120));
    const entries = await entriesOf(sale);
    expect(entries.map(({ userId }) => userId)).to.deep.equal(ranked.map(({ userId }) => userId));
    expect(entries.map((entry) => entry.rank)).to.deep.equal(ranked.map((_, index) => index + 1));
    expect(await entriesOf(sale, '?status=waiting')).to.deep.equal(entries.slice(2));
  });

  it('is not drawn while it is paused', async () => {
    const sale = await raffle();
    const [bot, honest] = buyersOf(stack, 'paused', 2);
    await enter(sale, [bot, honest]);
    await bodyOf(stack.admin.post(`/api/admin/sales/${sale.id}/pause`));
    await skipTo(stack, `sale:${sale.id}`, 'endsAt', 60_000);
    // A raffle that ended later shows that this one's turn has been and gone.
    await drawNow(stack, await raffle());
    expect(await drawOf(stack, sale)).to.have.all.keys('commitment');
    await bodyOf(stack.admin.delete(`/api/admin/sales/${sale.id}/entries/${bot.userId}`));
    await bodyOf(stack.admin.post(`/api/admin/sales/${sale.id}/resume`));
    expect((await untilDrawn(stack, sale)).entries).to.have.length(1);
    expect(await resultOf(honest, sale)).to.include({ status: 'ordered' });
  });

  it('takes one entry for a product, also in a race, and lets the buyer switch', async () => {
    const sizes = await Promise.all(['41', '42', '43'].map((option) => raffle({ groupId: 'shoe', option })));
    const [buyer] = buyersOf(stack, 'sizes', 1);
    const answers = await Promise.all(sizes.map(({ id }) => buyer.buy(id)));
    expect(answers.filter(({ body }) => body.status === 'entered')).to.have.length(1);
    const chosen = sizes[answers.findIndex(({ body }) => body.status === 'entered')];
    const other = sizes.find((size) => size !== chosen);
    const refused = await buyer.buy(other.id);
    expectRefusal(refused, 'limit_reached');
    expect(refused.body.errors[0]).to.deep.include({ code: 'entered_other', params: { saleId: chosen.id } });
    await bodyOf(buyer.delete(`/api/sales/${chosen.id}/entry`));
    await enter(other, [buyer]);
  });

  it('tells someone why they were passed over for holding another size', async () => {
    const sale = await raffle({ groupId: 'coat' });
    const [buyer] = buyersOf(stack, 'coat', 1);
    await enter(sale, [buyer]);
    await orderOf(buyer, (await stack.createSale({ groupId: 'coat' })).id);
    await drawNow(stack, sale);
    expect(await resultOf(buyer, sale)).to.deep.equal({ status: 'rejected', reason: 'limit_reached' });
  });

  it('gives one more chance for each loss since the last win, and publishes them', async () => {
    const [loser, fresh] = buyersOf(stack, 'luck', 2);
    async function chancesIn(fields, buyers) {
      const sale = await raffle({ rewardLosses: true, ...fields });
      const tickets = await enter(sale, buyers);
      const { seed, entries, chances } = await drawNow(stack, sale);
      const byId = Object.fromEntries(entries.map((id, index) => [id, chances[index]]));
      expect(entries).to.deep.equal(rank(seed, tickets, byId));
      return tickets.map((id) => byId[id]);
    }
    const plain = await raffle({ stock: 0, waitlist: false });
    await enter(plain, [loser]);
    expect(await drawNow(stack, plain)).not.to.have.property('chances');
    expect(await chancesIn({ stock: 0 }, [loser])).to.deep.equal([2]);
    expect(await chancesIn({ stock: 2 }, [loser, fresh])).to.deep.equal([3, 1]);
    expect(await chancesIn({ stock: 0 }, [loser])).to.deep.equal([1]);

    const lost = await Promise.all(Array.from({ length: 11 }, () => raffle({ stock: 0 })));
    await Promise.all(lost.map((sale) => byRank(stack, sale, [fresh])));
    expect(await chancesIn({}, [fresh])).to.deep.equal([10]);
  });

  it('tells the shop of each milestone once, and of each loser', async () => {
    const sale = await raffle({ startsAt: inSeconds(2), sku: 'A-1' });
    const typesAbout = async () => (await eventsAbout(stack, { id: sale.id })).map(({ type }) => type);
    await eventually(async () => expect(await typesAbout()).to.deep.equal(['sale.opened']));
    expect(Date.now()).to.be.at.least(Date.parse(sale.startsAt));
    await sleep(300);
    const [, ...losers] = await byRank(stack, sale, buyersOf(stack, 'told', 3));
    expect(await typesAbout()).to.have.members(['sale.opened', 'sale.drawn', 'sale.sold_out', 'sale.ended']);
    await eventually(() => {
      const heard = stack.receiver.events.filter(
        ({ type, data }) => type === 'entry.lost' && data.saleId === sale.id,
      );
      expect(heard.map(({ data }) => `${data.userId} ${data.rank}`)).to.have.members(
        losers.map(({ userId }, index) => `${userId} ${index + 2}`),
      );
    });
    await untilShown(stack.client(), `/api/sales/${sale.id}`, { drawn: 3, entered: 0 });
  });
});

describe('the types of events', () => {
  const stack = useStack({ webhooks: true });

  it('leave out the many of a draw by default, and follow the one process that chooses', async () => {
    const typesOf = async () => (await allOf(stack.admin, '/api/admin/events')).map(({ type }) => type);
    await byRank(stack, await stack.createSale({ mode: 'raffle', stock: 1 }), buyersOf(stack, 'a', 2));
    expect(await typesOf()).to.deep.equal(['order.created']);

    await stack.startWorker({ SECKILL_WEBHOOK_EVENTS: 'sale.opened, order.paid' });
    await sleep(600);
    await orderOf(stack.buyer('b'), (await stack.createSale()).id);
    expect(await typesOf()).to.have.members(['order.created', 'sale.opened']);
  });
});
