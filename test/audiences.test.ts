import { expect } from 'chai';
import { allOf, bodyOf, expectRefusal, orderOf, tally, times, untilShown } from './support/answers.ts';
import { buyersOf, drawNow, enter, resultOf, standingOf } from './support/entrants.ts';
import { eventually } from './support/eventually.ts';
import { settleCrowd, skipTo } from './support/ledger.ts';
import { inSeconds, saleInput, startStack } from './support/stack.ts';
import { sideBySide, useStack } from './support/suite.ts';

describe('audiences', () => {
  const stack = useStack({ servers: 2 });
  const it = sideBySide();
  const at = (id, rest = '') => `/api/admin/audiences/${id}${rest}`;

  async function audience(id, userIds = []) {
    await bodyOf(stack.admin.put(at(id), { title: `The ${id}` }));
    if (userIds.length > 0) await bodyOf(stack.admin.post(at(id, '/members'), { userIds }));
    return id;
  }
  const codesFor = async (id, body) => (await bodyOf(stack.admin.post(at(id, '/codes'), body))).codes;

  it('let in those who are listed or vouched for, and nobody else', async () => {
    const sale = await stack.createSale({ audience: await audience('club', ['listed']) });
    await orderOf(stack.buyer('listed'), sale.id);
    await orderOf(stack.buyer('vouched', { audiences: ['other', 'club'] }), sale.id);
    await orderOf(stack.buyer('plainly', { audiences: 'club' }), sale.id);
    for (const outsider of [stack.buyer('Listed'), stack.buyer('x', { audiences: ['other', 7] })])
      expectRefusal(await outsider.buy(sale.id), 'not_eligible', /"club"/);
    expect(await standingOf(stack.buyer('x'), sale)).to.deep.equal({
      result: { status: 'none' },
      obstacle: 'not_eligible',
      audiences: [{ id: 'club', title: 'The club' }],
    });
  });

  it('are asked again by the ledger, for a path or a ticket from before', async () => {
    const sale = await stack.createSale({ audience: await audience('late', ['gone']) });
    const buyer = stack.buyer('gone');
    const { path } = await bodyOf(buyer.post(`/api/sales/${sale.id}/path`));
    await bodyOf(stack.admin.delete(at('late', '/members/gone')));
    expect(await bodyOf(buyer.post(path, {}, { prefer: 'wait=10' }))).to.deep.equal({
      status: 'rejected',
      reason: 'not_eligible',
    });
    await settleCrowd(stack, `sale:${sale.id}`, 3);
    await untilShown(stack.admin, `/api/admin/sales/${sale.id}`, { sold: 0, remaining: 10 });
  });

  it('hold for a waiting list and for a draw', async () => {
    const id = await audience('drawn', ['listed-0', 'listed-1']);
    const [vouched] = buyersOf(stack, 'vouched', 1, { audiences: [id] });
    const [kept, dropped] = buyersOf(stack, 'listed', 2);
    const soldOut = await stack.createSale({ audience: id, stock: 0, waitlist: true });
    expectRefusal(await stack.buyer('x').post(`/api/sales/${soldOut.id}/waitlist`), 'not_eligible');
    await bodyOf(vouched.post(`/api/sales/${soldOut.id}/waitlist`));
    await bodyOf(stack.admin.patch(`/api/admin/sales/${soldOut.id}`, { stock: 1 }));
    expect((await resultOf(vouched, soldOut)).order).to.include({ source: 'line' });

    const raffle = await stack.createSale({ audience: id, mode: 'raffle' });
    await enter(raffle, [vouched, kept, dropped]);
    await bodyOf(stack.admin.delete(at(id, `/members/${dropped.userId}`)));
    await drawNow(stack, raffle);
    const results = await Promise.all([vouched, kept, dropped].map((buyer) => resultOf(buyer, raffle)));
    expect(results.map(({ status, reason }) => reason ?? status)).to.deep.equal([
      'ordered',
      'ordered',
      'not_eligible',
    ]);
  });

  it('open a sale for each at their own start', async () => {
    const earlyAccess = [
      { audience: await audience('gold', ['ann']), startsAt: inSeconds(3) },
      { audience: await audience('silver', ['ann', 'bo']), startsAt: inSeconds(600) },
    ];
    const sale = await stack.createSale({ startsAt: inSeconds(1200), earlyAccess });
    const startOf = async (userId) => (await standingOf(stack.buyer(userId), sale)).startsAt;
    expect(await Promise.all(['ann', 'bo', 'cy'].map(startOf))).to.deep.equal([
      earlyAccess[0].startsAt,
      earlyAccess[1].startsAt,
      undefined,
    ]);
    const order = await eventually(() => orderOf(stack.buyer('ann'), sale.id));
    expect(order.createdAt >= earlyAccess[0].startsAt).to.equal(true);
    await orderOf(stack.buyer('di', { audiences: ['gold'] }), sale.id);
    expectRefusal(await stack.buyer('bo').buy(sale.id), 'not_eligible', new RegExp(earlyAccess[1].startsAt));
    expectRefusal(await stack.buyer('cy').buy(sale.id), 'not_eligible', new RegExp(sale.startsAt));
    await settleCrowd(stack, `sale:${sale.id}`, 1);
    await untilShown(stack.client(), `/api/sales/${sale.id}`, { state: 'upcoming', remaining: 8 });
    await skipTo(stack, `sale:${sale.id}`, 'startsAt');
    await eventually(() => orderOf(stack.buyer('cy'), sale.id));
  });

  it('must exist, and fit the sale that names them', async () => {
    const id = await audience('fit');
    const tier = (seconds) => [{ audience: id, startsAt: inSeconds(seconds) }];
    for (const [fields, field, code] of [
      [{ audience: 'fitt' }, 'audience', 'no_such'],
      [{ audience: 'Not an id' }, 'audience', 'bad_audience_id'],
      [{ earlyAccess: [{ audience: 'fitt', startsAt: inSeconds(-100) }] }, 'earlyAccess', 'no_such'],
      [{ earlyAccess: tier(100) }, 'earlyAccess', 'not_before_start'],
      [{ earlyAccess: tier(-200), visibleAt: inSeconds(-100) }, 'earlyAccess', 'before_visible'],
      [{ earlyAccess: tier(-100), mode: 'raffle' }, 'earlyAccess', 'only_in_mode'],
      [{ rewardLosses: true }, 'rewardLosses', 'only_in_mode'],
      [{ ordersPerSecond: 5, mode: 'raffle' }, 'ordersPerSecond', 'only_in_mode'],
    ]) {
      const { body } = await stack.admin.put('/api/admin/sales/misfit', saleInput(fields));
      expect(body.errors?.[0], JSON.stringify(fields)).to.include({ field, code });
    }

    const sale = await stack.createSale({ earlyAccess: tier(-100) });
    await bodyOf(stack.admin.put(`/api/admin/sales/${sale.id}`, sale));
    expect(await allOf(stack.admin, `/api/admin/changes?subject=sale:${sale.id}`)).to.have.length(1);
    expectRefusal(await stack.admin.delete(at(id)), 'conflict', new RegExp(sale.id));
    await bodyOf(stack.admin.patch(`/api/admin/sales/${sale.id}`, { earlyAccess: null }));
    await bodyOf(stack.admin.delete(at(id)));
    expectRefusal(await stack.admin.get(at(id)), 'not_found');
  });

  it('take a thousand of the longest ids in a call, and count each once', async () => {
    const id = await audience('long');
    const userIds = Array.from({ length: 1000 }, (_, index) => String(index).padEnd(128, '名'));
    const add = (ids) => stack.admin.post(at(id, '/members'), { userIds: ids });
    expect(await bodyOf(add(userIds))).to.deep.equal({ added: 1000 });
    expect(await bodyOf(add([userIds[0], 'new', 'new']))).to.deep.equal({ added: 1 });
    expect(await bodyOf(add(['new']))).to.deep.equal({ added: 0 });
    expectRefusal(await add([...userIds, 'more']), 'invalid');
    expect(await bodyOf(stack.admin.get(at(id)))).to.include({ members: 1001 });
    expect(await allOf(stack.admin, at(id, '/members'))).to.have.length(1001);
    expect(await allOf(stack.admin, `/api/admin/changes?subject=audience:${id}`)).to.have.length(3);
  });

  it('give a code to as many as it has uses, however they race and type', async () => {
    const id = await audience('coded');
    const sale = await stack.createSale({ audience: id });
    const [single, typed] = await codesFor(id, { count: 2 });
    const [triple] = await codesFor(id, { count: 1, uses: 3 });
    expect(single).to.match(/^\w{4}(-\w{4}){3}$/);
    const race = async (prefix, code) =>
      tally(
        await Promise.all(buyersOf(stack, prefix, 12).map((buyer) => buyer.post('/api/codes', { code }))),
        ({ status }) => status,
      );
    expect(await race('one', single)).to.deep.equal({ 200: 1, 409: 11 });
    expect(await race('three', triple)).to.deep.equal({ 200: 3, 409: 9 });

    const buyer = stack.buyer('typist');
    const sloppy = ` ${typed.toLowerCase().replaceAll('-', ' ').replaceAll('0', 'o').replaceAll('1', 'l').replaceAll('2', '２')} `;
    for (const code of [sloppy, typed])
      expect(await bodyOf(buyer.post('/api/codes', { code }))).to.deep.equal({ id, title: 'The coded' });
    await orderOf(buyer, sale.id);
    expect(JSON.stringify(await stack.db('codes'))).not.to.include(typed.replaceAll('-', ''));

    const [leaked] = await codesFor(id, { count: 1 });
    expect(await bodyOf(stack.admin.get(at(id)))).to.include({ members: 5, codes: 1 });
    await bodyOf(stack.admin.delete(at(id, '/codes')));
    expectRefusal(await stack.buyer('late').post('/api/codes', { code: leaked }), 'not_found');
  });

  it("include each campaign's members", async () => {
    const campaign = await stack.createCampaign({
      enrolment: 'operator',
      noticeSeconds: 0,
      openSeconds: 600,
    });
    const id = `campaign:${campaign.id}`;
    await bodyOf(stack.admin.put(`/api/admin/campaigns/${campaign.id}/members/old`));
    await bodyOf(stack.admin.post(at(id, '/members'), { userIds: ['new'] }));
    expect(await allOf(stack.admin, `/api/admin/campaigns/${campaign.id}/members`)).to.have.length(2);
    expect(await allOf(stack.admin, '/api/admin/audiences')).to.deep.include({ id, title: 'Gala' });
    await orderOf(stack.buyer('old'), (await stack.createSale({ audience: id })).id);

    const envelope = await stack.createEnvelope({ campaignId: campaign.id, startsAt: inSeconds(600) });
    await skipTo(stack, `envelope:${envelope.id}`, 'startsAt');
    for (const member of [stack.buyer('new'), stack.buyer('token', { audiences: [id] })])
      await eventually(async () =>
        expect(await bodyOf(member.claim(envelope.id))).to.include({ status: 'claimed' }),
      );
    expectRefusal(await stack.buyer('x').claim(envelope.id), 'not_enrolled');
  });
});

describe('guessing codes', () => {
  it('is cut off after ten tries', async () => {
    const stack = await startStack({ workers: 0, patient: true });
    try {
      const answers = await times(15, (index) =>
        stack.buyer('guesser').post('/api/codes', { code: `guess-${index}` }),
      );
      expect(tally(answers)).to.deep.equal({ not_found: 10, rate_limited: 5 });
    } finally {
      await stack.stop();
    }
  });
});
