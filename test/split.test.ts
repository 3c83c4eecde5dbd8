import crypto, { createHash } from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { expect } from 'chai';
import { equalShare, randomShare } from '../engine/envelopes/split.ts';

/** A repeatable stand-in for the cryptographic source. */
function seeded(seed) {
  let block = 0;
  let bytes = Buffer.alloc(0);
  let at = 0;
  return (limit) => {
    if (at === bytes.length) {
      bytes = createHash('shake128', { outputLength: 60_000 }).update(`${seed} ${block++}`).digest();
      at = 0;
    }
    return bytes.readUIntBE((at += 6) - 6, 6) % limit;
  };
}

function split(amountMinor, shares, nextShare) {
  let leftMinor = amountMinor;
  return Array.from({ length: shares }, (_, given) => {
    const share = nextShare(leftMinor, shares - given);
    leftMinor -= share;
    return share;
  });
}

/** How many standard errors the most favoured or slighted position lies from the fair mean. */
function bias(amountMinor, shares, nextShare) {
  const rounds = 20_000;
  const splits = Array.from({ length: rounds }, () => split(amountMinor, shares, nextShare));
  const scores = Array.from({ length: shares }, (_, position) => {
    const errors = splits.map((amounts) => amounts[position] - amountMinor / shares);
    return errors.reduce((a, b) => a + b) / Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0));
  });
  return Math.max(...scores.map(Math.abs));
}

describe('splitting an envelope', () => {
  it('gives ten of 6 and eight of 5 for 100 split equally 18 ways', () => {
    expect(split(100, 18, equalShare)).to.deep.equal([...Array(10).fill(6), ...Array(8).fill(5)]);
  });

  it('sums exactly, with every share from 1 to about twice the mean of what is left', () => {
    const below = seeded('bounds');
    const checked = (leftMinor, sharesLeft) => {
      const share = randomShare(leftMinor, sharesLeft, below);
      if (!Number.isInteger(share) || share < 1 || share > (2 * leftMinor) / sharesLeft) {
        expect.fail(`${share} of ${leftMinor}, with ${sharesLeft} shares left`);
      }
      return share;
    };
    for (const [amountMinor, shares] of [
      [10_000, 10],
      [15, 10],
      [10, 10],
      [3, 2],
      [1, 1],
      [1e12, 7],
    ]) {
      const sums = Array.from({ length: 2000 }, () =>
        split(amountMinor, shares, checked).reduce((a, b) => a + b),
      );
      expect(new Set(sums)).to.deep.equal(new Set([amountMinor]));
    }
  });

  for (const amountMinor of [10_000, 15]) {
    it(`favours no position when ${amountMinor} is split 10 ways`, () => {
      const below = seeded(amountMinor);
      expect(bias(amountMinor, 10, (left, shares) => randomShare(left, shares, below))).to.be.below(4);
    });
  }

  it('control: the usual split, which rounds down, favours the last positions', () => {
    const below = seeded('control');
    const usual = (left, shares) => (shares === 1 ? left : 1 + below(Math.floor((2 * left) / shares) - 1));
    expect(bias(15, 10, usual)).to.be.above(20);
  });

  it('takes its chance from the cryptographic source and from nowhere else', () => {
    const { randomInt } = crypto;
    crypto.randomInt = seeded('source');
    syncBuiltinESMExports();
    try {
      const below = seeded('source');
      expect(split(1e12, 20, randomShare)).to.eql(
        split(1e12, 20, (left, shares) => randomShare(left, shares, below)),
      );
    } finally {
      crypto.randomInt = randomInt;
      syncBuiltinESMExports();
    }
  });

  it('stays within what that source can give, for the largest amount', () => {
    expect(randomShare(1e12, 2)).to.be.within(1, 1e12 - 1);
  });
});
