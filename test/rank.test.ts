import { expect } from 'chai';
import { rank } from '../engine/draws/rank.ts';
import { tally, times } from './support/answers.ts';
import * as manual from './support/draw.ts';

const idsOf = (count) => Array.from({ length: count }, (_, index) => `ticket-${index}`).sort();
const ranked = async (seed, ids, chances = {}) =>
  (await rank(seed, { ids, chances: new Map(Object.entries(chances)) })).ranked;
const winsOf = async (ids, chances?) =>
  tally(await times(5000, async (seed) => (await ranked(`seed-${seed}`, ids, chances))[0]), (id) => id);

describe('ranking a draw', () => {
  it('is as the manual gives it, also where scores agree in their first bytes', async () => {
    // With this seed, six pairs of them agree in the four bytes that are sorted by.
    const ids = idsOf(150_000);
    expect((await ranked('seed', ids)).join()).to.equal(manual.rank('seed', ids).join());
  });

  it('is as the manual gives it with chances', async () => {
    const ids = idsOf(500);
    const chances = Object.fromEntries(ids.slice(0, 200).map((id, index) => [id, 2 + (index % 9)]));
    expect(await ranked('seed', ids, chances)).to.deep.equal(manual.rank('seed', ids, chances));
  });

  it('gives the first to arrive no advantage', async () => {
    const wins = await winsOf(idsOf(10));
    for (const id of idsOf(10)) expect(wins[id]).to.be.within(420, 580);
  });

  it('lets each entry win in proportion to its chances', async () => {
    const wins = await winsOf(idsOf(8), { 'ticket-0': 10, 'ticket-1': 4 });
    // Of 20 chances in all, each is worth 250 of the 5,000 draws.
    expect(wins['ticket-0']).to.be.within(2380, 2620);
    expect(wins['ticket-1']).to.be.within(900, 1100);
    for (const id of idsOf(8).slice(2)) expect(wins[id]).to.be.within(195, 305);
  });
});
