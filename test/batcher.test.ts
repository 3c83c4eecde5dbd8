import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect } from 'chai';
import { Batcher } from '../core/batcher.ts';
import { Outage } from '../core/outage.ts';
import { eventually } from './support/eventually.ts';

/** A batcher whose batches end when the test says so. */
function held(options?) {
  const batches = [];
  const batcher = new Batcher(
    (items) => new Promise((resolve, reject) => batches.push({ items, resolve, reject })),
    options,
  );
  return { batcher, batches, started: (count) => eventually(() => batches.length === count) };
}

describe('a batcher', () => {
  it('runs what arrived during a batch as the next one, in order, and answers each at its index', async () => {
    const { batcher, batches, started } = held();
    const first = batcher.add('a');
    await started(1);
    const later = ['b', 'c', 'd'].map((item) => batcher.add(item));
    await nextTurn();
    expect(batches).to.have.length(1);
    batches[0].resolve(['A']);
    await started(2);
    expect(batches[1].items).to.eql(['b', 'c', 'd']);
    batches[1].resolve(['B', 'C', 'D']);
    expect(await Promise.all([first, ...later])).to.eql(['A', 'B', 'C', 'D']);
  });

  it('keeps to its size and to the batches that may run at once', async () => {
    const { batcher, batches, started } = held({ maxSize: 5, sizeOf: (item) => item, maxRunning: 3 });
    for (const item of [2, 3, 9, 1, 4, 1]) void batcher.add(item);
    await started(3);
    expect(batches.map(({ items }) => items)).to.eql([[2, 3], [9], [1, 4]]);
    batches[1].resolve([]);
    await started(4);
    expect(batches[3].items).to.eql([1]);
  });

  it('fails the items of a batch that fails, and no others', async () => {
    const { batcher, batches, started } = held({ maxSize: 1 });
    const outcomes = Promise.allSettled([batcher.add('a'), batcher.add('b')]);
    await started(1);
    batches[0].reject(new Error('broken'));
    await started(2);
    batches[1].resolve(['B']);
    expect((await outcomes).map(({ value, reason }) => value ?? reason.message)).to.eql(['broken', 'B']);
  });

  it('goes on while an answer is still a promise', async () => {
    const batcher = new Batcher(
      async (items) => items.map((item) => (item === 'slow' ? new Promise(() => {}) : item)),
      { maxSize: 1 },
    );
    void batcher.add('slow');
    expect(await batcher.add('quick')).to.equal('quick');
  });

  it('refuses a caller, as an outage, once 20,000 are waiting', async () => {
    const { batcher } = held();
    for (let item = 0; item < 20_000; item++) void batcher.add(item);
    expect(await batcher.add('one more').catch((error) => error)).to.be.instanceOf(Outage);
  });
});
