import { solveChallenge } from 'altcha-lib';
import { deriveKey } from 'altcha-lib/algorithms/pbkdf2';
import { expect } from 'chai';
import { bodyOf, expectRefusal, outcomeOf, tally, times } from './support/answers.ts';
import { inSeconds } from './support/stack.ts';
import { useStack } from './support/suite.ts';

const encoded = (solved) => ({ altcha: btoa(JSON.stringify(solved)) });

describe('the challenge', () => {
  const stack = useStack({ servers: 2 });
  const askPath = (userId, sale, body?, server = 0) =>
    stack.buyer(userId, { server }).post(`/api/sales/${sale.id}/path`, body);
  const challengeOf = (sale) => stack.buyer('buyer-1').get(`/api/sales/${sale.id}/challenge`);
  let sale;
  let challenge;
  let solution;

  before(async () => {
    sale = await stack.createSale({ challenge: true });
    challenge = await bodyOf(challengeOf(sale));
    solution = await solveChallenge({ challenge, deriveKey });
  });

  it('costs the client a thousand times the work of issuing it, and expires', () => {
    expect(solution.counter).to.be.at.least(1000);
    expect(challenge.parameters.expiresAt * 1000 - Date.now()).to.be.within(0, 600_000);
  });

  it('can be fetched during the countdown, and only where it is needed', async () => {
    await bodyOf(challengeOf(await stack.createSale({ challenge: true, startsAt: inSeconds(600) })));
    expectRefusal(await challengeOf(await stack.createSale()), 'not_found');
  });

  it('gives no path without a right solution to an unaltered challenge', async () => {
    const altered = (parameters) => ({
      ...challenge,
      parameters: { ...challenge.parameters, ...parameters },
    });
    const bodies = [
      undefined,
      { altcha: 'not base64' },
      encoded({
        challenge,
        solution: { counter: 1, derivedKey: challenge.parameters.keyPrefix.padEnd(64, '0') },
      }),
      encoded({ challenge: altered({ nonce: '00' }), solution }),
      encoded({ challenge: altered({ expiresAt: 9e9 }), solution }),
      encoded({ challenge: altered({ cost: 1e9, keySignature: undefined }), solution }),
    ];
    for (const body of bodies) expectRefusal(await askPath('buyer-1', sale, body), 'challenge_required');
  });

  it('guards the waiting list too', async () => {
    const soldOut = await stack.createSale({ challenge: true, waitlist: true, stock: 0 });
    const join = (body?) => stack.buyer('buyer-1').post(`/api/sales/${soldOut.id}/waitlist`, body);
    expectRefusal(await join(), 'challenge_required');
    const fresh = await bodyOf(challengeOf(soldOut));
    const solved = { challenge: fresh, solution: await solveChallenge({ challenge: fresh, deriveKey }) };
    expect(await bodyOf(join(encoded(solved)))).to.deep.equal({ status: 'waiting', position: 1 });
  });

  it('is bound to one buyer, one sale and one use', async () => {
    const body = encoded({ challenge, solution });
    expectRefusal(await askPath('buyer-2', sale, body), 'challenge_required');
    expectRefusal(
      await askPath('buyer-1', await stack.createSale({ challenge: true }), body),
      'challenge_required',
    );
    const answers = await times(6, (server) => askPath('buyer-1', sale, body, server));
    expect(tally(answers, ({ status }) => status)).to.deep.equal({ 200: 1, 403: 5 });
    const { path } = answers.find(({ status }) => status === 200).body;
    expect(outcomeOf(await stack.buyer('buyer-1').post(path, undefined, { prefer: 'wait=10' }))).to.equal(
      'ordered',
    );
    const [used] = await stack.redisKeys('challenge:*');
    expect(await stack.redis.ttl(used)).to.be.within(500, 700);
  });
});
