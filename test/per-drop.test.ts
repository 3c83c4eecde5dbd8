import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect } from 'chai';
import { Outage } from '../core/outage.ts';
import { perDrop } from '../engine/claims/per-drop.ts';

describe('a batch over several drops', () => {
  it("keeps one drop's failure for its caller, however long another drop takes", async () => {
    const [outage, bug] = [new Outage('MySQL is away'), new Error('A bug')];
    const calls = {
      archived: async () => [Promise.reject(outage)],
      broken: () => Promise.reject(bug),
      slow: () => nextTurn([{ is: 'none' }]),
    };
    const unheard = [];
    const note = (error) => unheard.push(error);
    process.on('unhandledRejection', note);
    const answers = await perDrop(Object.keys(calls), String, (drop) => calls[drop]());
    process.off('unhandledRejection', note);

    expect(unheard).to.eql([]);
    expect(await Promise.allSettled(answers.map(async (answer) => answer))).to.eql([
      { status: 'rejected', reason: outage },
      { status: 'rejected', reason: bug },
      { status: 'fulfilled', value: { is: 'none' } },
    ]);
  });
});
