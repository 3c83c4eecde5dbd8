import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect } from 'chai';
import { Turnstile } from '../server/http/turnstile.ts';
import { eventually } from './support/eventually.ts';

function turnstileOf({ busy }) {
  const [served, shed] = [[], []];
  const turnstile = new Turnstile(
    ({ id }, overloaded) => (overloaded ? shed : served).push(id),
    () => busy,
  );
  let count = 0;
  function arrive(many, agoMs = 0) {
    const startedAt = performance.now() - agoMs;
    for (let more = 0; more < many; more++) turnstile.enter({ id: count++, startedAt });
  }
  return {
    turnstile,
    served,
    shed,
    arrive,
    emptied: () => eventually(() => served.length + shed.length === count),
  };
}
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

describe('the turnstile', () => {
  it('lets an arrival through at once while nothing is under way', () => {
    const { served, arrive } = turnstileOf({ busy: false });
    arrive(3);
    expect(served).to.eql([0, 1, 2]);
  });

  it('lets a crowd in fifty at a turn, in arrival order, while others are further on', async () => {
    const { served, arrive, emptied } = turnstileOf({ busy: true });
    arrive(120);
    expect(served).to.eql([]);
    await nextTurn();
    expect(served).to.have.length(50);
    await emptied();
    expect(served).to.eql(upTo(120));
  });

  it('stands still while connections are being accepted, but not for ever', async () => {
    const { turnstile, served, arrive } = turnstileOf({ busy: false });
    turnstile.accepted();
    arrive(1);
    expect(served).to.eql([]);
    while (served.length === 0) {
      turnstile.accepted();
      await nextTurn();
    }
    expect(served).to.eql([0]);
  });

  it('sheds whoever finds 5,000 in line, and then keeps the line short', async () => {
    const { shed, arrive, emptied } = turnstileOf({ busy: true });
    arrive(5002);
    expect(shed).to.eql([5000, 5001]);
    await emptied();
    shed.length = 0;
    arrive(310);
    expect(shed).to.have.length(10);
  });

  it('sheds whoever has waited over a second, and serves those behind', async () => {
    const { served, shed, arrive, emptied } = turnstileOf({ busy: true });
    arrive(2, 1500);
    arrive(2);
    await emptied();
    expect({ shed, served }).to.eql({ shed: [0, 1], served: [2, 3] });
  });
});
