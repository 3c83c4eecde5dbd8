import { expect } from 'chai';
import {
  followMsOf,
  isFarBack,
  isOvertaken,
  outlookAt,
  placeOf,
  secondsUntil,
  spreadMsOf,
} from '../web/buyer/queue/place.ts';

describe('what a queue page works out by itself', () => {
  const idle = { remaining: 0, unpaid: 0, waiting: 0, wanted: 0, entered: 0, serving: 0, drawn: null };
  const queue = (fields) => ({ mode: 'queue', calledOff: false, ...idle, ...fields });
  const place = { status: 'waiting', position: 900, number: 1000 };

  it('moves a place up with the number served, and never promises a better one', () => {
    const placeAt = (serving) => placeOf(place, queue({ serving }));
    expect([0, 100, 400, 999, 2000].map(placeAt)).to.eql([900, 900, 600, 1, 1]);
    expect([949, 950].map((serving) => isFarBack(place, queue({ serving })))).to.eql([true, false]);
  });

  it('knows when its own result has changed', () => {
    const changes = [{}, { serving: 1000 }, { waiting: 0 }, { calledOff: true }];
    const overtaken = changes.map((fields) =>
      isOvertaken(place, queue({ waiting: 5, serving: 999, ...fields })),
    );
    expect(overtaken).to.eql([false, true, true, true]);
    const draws = [{ entered: 9 }, { entered: 9, serving: 5 }, { entered: 9, drawn: 9 }, { drawn: 0 }];
    const hasNumber = draws.map((fields) => isOvertaken({ status: 'entered' }, queue(fields)));
    expect(hasNumber).to.eql([false, false, true, true]);
  });

  it('counts the units that those ahead want', () => {
    const sale = queue({ remaining: 10, unpaid: 10, waiting: 100, wanted: 200 });
    const outlooks = [5, 6, 10, 11].map((at) => outlookAt(at, sale));
    expect(outlooks).to.eql(['likely', 'if_returned', 'if_returned', 'remote']);
    expect(outlookAt(1, queue({ waiting: 1, wanted: 1 }))).to.equal('none');
    expect([1, 101, 6000, 20_000].map((at) => secondsUntil(at, 2))).to.eql([10, 60, 3000, 10_800]);
  });

  it("spreads a million pages' reads after the shuffle, but not that of a turn", () => {
    const sale = queue({ drawn: 1e6, waiting: 9e5, serving: 1000 });
    expect([followMsOf(sale), followMsOf(queue({ entered: 9 }))]).to.eql([10_000, 2000]);
    expect([{ status: 'entered' }, place].map((result) => spreadMsOf(result, sale))).to.eql([50_000, 0]);
  });
});
