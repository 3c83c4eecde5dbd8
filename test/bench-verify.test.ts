import { rejects } from 'node:assert/strict';
import { expect } from 'chai';
import { verify } from '../bench/ledger.ts';
import { Crowd } from '../scripts/load/crowd.ts';
import { claim } from '../scripts/load/journey.ts';
import { startStack } from './support/stack.ts';

describe("the benchmark's check of stored orders", () => {
  const drops = { prefix: 'sale:teapot' };
  let stack;
  let visits;

  before(async () => {
    stack = await startStack();
    await stack.createSale({ id: 'teapot', stock: 3 });
    const buy = (visit) =>
      claim(visit, { drop: '/api/sales/teapot', token: stack.token(`buyer-${visit.index}`), follow: 'wait' });
    ({ visits } = await new Crowd(stack.url, { size: 5, seconds: 20, connections: 1 }).run(buy));
  });
  after(() => stack?.stop());

  it('passes a true ledger', async () => {
    expect(await verify(stack.db, drops, visits)).to.equal(3);
  });

  it('catches an order that a buyer was told of and that is not stored', async () => {
    const told = [{ claimId: 'lost', outcome: 'ordered' }, ...visits.slice(1)];
    await rejects(verify(stack.db, drops, told), /1 buyers were told of a claim that is not stored/);
  });

  it('catches an order that nobody was told of', async () => {
    await rejects(verify(stack.db, drops, visits.slice(1)), /3 claims are stored for 2 winners/);
  });

  it('catches orders that hold more than left the stock', async () => {
    await stack.db('claims').update({ quantity: 2 });
    await rejects(verify(stack.db, drops, visits), /hold 6 units, but 3 were taken/);
  });
});
