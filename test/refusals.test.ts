import { expect } from 'chai';
import { bodyOf, expectRefusal, orderOf } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { gateKey } from './support/ledger.ts';
import { inSeconds, saleInput } from './support/stack.ts';
import { useStack } from './support/suite.ts';

describe('refusals', () => {
  const stack = useStack({ damaging: true });
  const errorsOf = async (call) => (await call).body.errors;
  const logged = (fields) =>
    eventually(
      () =>
        stack.logs.find((line) => Object.entries(fields).every(([name, value]) => line[name] === value)) ??
        false,
    );

  it('name each field at fault with a code and its figures', async () => {
    const body = saleInput({
      title: '',
      stock: undefined,
      priceMinor: -1,
      mode: 'auction',
      maxPerBuyer: '2',
      colour: 'red',
    });
    expect(await errorsOf(stack.admin.put('/api/admin/sales/faulty', body))).to.have.deep.members([
      { field: 'title', code: 'too_small', params: { minimum: 1, unit: 'characters' } },
      { field: 'priceMinor', code: 'too_small', params: { minimum: 0, currency: 'CNY' } },
      { field: 'stock', code: 'required', params: {} },
      { field: 'maxPerBuyer', code: 'wrong_type', params: { expected: 'number' } },
      { field: 'mode', code: 'not_one_of', params: { values: ['first_come', 'raffle', 'queue'] } },
      { field: 'colour', code: 'unknown_field', params: {} },
    ]);
  });

  it('give an amount in minor units beside its currency', async () => {
    const { id: campaignId } = await stack.createCampaign({ budgetMinor: 10_000 });
    const envelope = {
      campaignId,
      senderId: 'shop',
      amountMinor: 996,
      currency: 'CNY',
      shares: 2,
      startsAt: inSeconds(100),
    };
    await stack.createEnvelope(envelope);
    const second = stack.admin.put('/api/admin/envelopes/second', {
      ...envelope,
      amountMinor: 9005,
      startsAt: inSeconds(200),
    });
    expect(await errorsOf(second)).to.eql([
      { field: 'amountMinor', code: 'over_budget', params: { leftMinor: 9004, currency: 'CNY' } },
    ]);
  });

  it('answer a wrong method with 405 and what is allowed', async () => {
    for (const [method, path, allow] of [
      ['GET', '/api/sales/any/path', 'POST, OPTIONS'],
      ['PUT', '/api/sales/any/waitlist', 'POST, DELETE, OPTIONS'],
      ['POST', '/api/time', 'GET, HEAD, OPTIONS'],
      ['DELETE', '/orders', 'GET, HEAD, OPTIONS'],
    ]) {
      const answer = await stack.admin.call(method, path);
      expectRefusal(answer, 'method_not_allowed');
      expect(answer.headers.allow).to.equal(allow);
    }
    expect(await stack.client().call('OPTIONS', '/api/time')).to.nested.include({
      status: 204,
      'headers.allow': 'GET, HEAD, OPTIONS',
    });
    expectRefusal(await stack.client().post('/api/nothing'), 'not_found');
  });

  it('answer a bug in a claim with 500, and log its stack under the request id', async () => {
    const sale = await stack.createSale();
    const { path } = await bodyOf(stack.buyer('buyer-1').post(`/api/sales/${sale.id}/path`));
    await stack.redis.hset(gateKey(stack, `sale:${sale.id}`, 'holders'), 'buyer-1', '+not a record');
    const answer = await stack.buyer('buyer-1').post(path);
    expectRefusal(answer, 'internal');
    const line = await logged({ requestId: answer.body.requestId });
    expect(line).to.include({ level: 50, route: 'POST /api/sales/:id/buy/:code' });
    expect(line.err.stack).to.match(/decodeRow/);
    expect(JSON.stringify(line)).not.to.include(path.split('/').at(-1));
  });

  it('log a ticket that cannot be settled as a bug of its drop, and settle the others beside it', async () => {
    const [broken, sound] = [await stack.createSale(), await stack.createSale()];
    const dropId = `sale:${broken.id}`;
    const { counts } = await stack.db('drops').where('id', dropId).first();
    await stack.stopWorkers();
    for (const { id } of [broken, sound])
      await bodyOf(stack.buyer('buyer-2').buy(id, undefined, { wait: 0 }));
    await stack.db('drops').where('id', dropId).update({ counts: '{' });
    await stack.startWorker();

    const resultOf = ({ id }) =>
      bodyOf(stack.buyer('buyer-2').get(`/api/sales/${id}/result`, { prefer: 'wait=10' }));
    expect(await resultOf(sound)).to.include({ status: 'ordered' });
    expect((await logged({ dropId, loop: 'settle-tickets', level: 50 })).err.stack).to.match(/SyntaxError/);
    await orderOf(stack.buyer('buyer-3'), sound.id);

    await stack.db('drops').where('id', dropId).update({ counts });
    expect(await resultOf(broken)).to.include({ status: 'ordered' });
  });
});
