import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect } from 'chai';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { bodyOf, expectRefusal, orderOf, times } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { useStack } from './support/suite.ts';

const MINUTE_MS = 60_000;
const CLAIMS = { iss: 'https://id.example', aud: 'seckill' };

describe("a provider's keys, as time passes", () => {
  // The servers run in this process, and their clock is put forward. The audit would object to that.
  const stack = useStack({ servers: 0, damaging: true });
  const realNow = Date.now;
  let skippedMs = 0;
  const keys = {};
  /** `answer` is a status, or `hang`. */
  let provider;
  const site = createServer((request, response) => {
    provider.calls.push(request.headers);
    const body = JSON.stringify({ keys: provider.kids.map((kid) => keys[kid].jwk) });
    if (provider.answer !== 'hang') response.writeHead(provider.answer).end(body);
  });

  async function newBuyer(kid = 'old', patient = true) {
    const claims = { ...CLAIMS, sub: crypto.randomUUID(), exp: Date.now() / 1000 + 600 };
    const token = await new SignJWT(claims)
      .setProtectedHeader({ alg: 'ES256', kid })
      .sign(keys[kid].privateKey);
    return stack.client(token, { patient });
  }
  const ask = async (kid?, patient?) => (await newBuyer(kid, patient)).get('/api/orders');
  const start = (login = '') =>
    stack.startServer({
      SECKILL_JWT_SECRET: '',
      SECKILL_JWKS_URL: `http://${login}127.0.0.1:${site.address().port}/`,
      SECKILL_JWT_ISSUER: CLAIMS.iss,
      SECKILL_JWT_AUDIENCE: CLAIMS.aud,
    });
  async function skipUntilFetched(ms) {
    provider.calls = [];
    skippedMs += ms;
    await eventually(() => provider.calls.length > 0);
  }

  before(async () => {
    for (const kid of ['old', 'new']) {
      const pair = await generateKeyPair('ES256');
      keys[kid] = { ...pair, jwk: { ...(await exportJWK(pair.publicKey)), kid } };
    }
    await once(site.listen(0, '127.0.0.1'), 'listening');
    Date.now = () => realNow() + skippedMs;
  });
  beforeEach(() => (provider = { kids: ['old'], answer: 200, calls: [] }));
  afterEach(() => stack.stopServers());
  after(() => {
    Date.now = realNow;
    site.close().closeAllConnections();
  });

  for (const [trouble, answer] of Object.entries({ fails: 500, hangs: 'hang' })) {
    it(`go on selling while it ${trouble}, and no call causes a fetch`, async () => {
      await start();
      await bodyOf(ask());
      provider.answer = answer;
      const since = realNow();
      await skipUntilFetched(11 * MINUTE_MS);
      // Redis opens a sale, by a clock that was not put forward.
      const { id } = await stack.createSale({ stock: 20, startsAt: '2020-01-01T00:00:00Z' });
      await times(20, async () => orderOf(await newBuyer(), id));
      await times(20, async () => expectRefusal(await ask('new', false), 'unavailable'));
      expect(provider.calls.length).to.be.at.most(1 + (realNow() - since) / 1000);

      Object.assign(provider, { kids: ['old', 'new'], answer: 200 });
      await bodyOf(ask('new'));
    });
  }

  it('stop working once they are withdrawn, even on an idle server', async () => {
    await start();
    await bodyOf(ask());
    provider.kids = ['new'];
    await skipUntilFetched(5 * MINUTE_MS);
    await eventually(async () => expectRefusal(await ask(), 'unauthenticated', /kid/));
  });

  it('are found by a server that started without them, under a login that is never logged', async () => {
    provider.answer = 503;
    await start('shop:hunter2@');
    expectRefusal(await ask('old', false), 'unavailable');
    provider.answer = 200;
    await bodyOf(ask());
    expect(provider.calls[0].authorization).to.equal(`Basic ${btoa('shop:hunter2')}`);
    expect(JSON.stringify(stack.logs)).to.include('SECKILL_JWKS_URL').and.not.include('hunter2');
  });

  it('are kept for a day and no longer', async () => {
    await stack.stopWorkers();
    await start();
    await bodyOf(ask());
    provider.answer = 500;
    await skipUntilFetched(23 * 60 * MINUTE_MS);
    await bodyOf(ask());
    await skipUntilFetched(60 * MINUTE_MS);
    expectRefusal(await ask('old', false), 'unavailable');
    provider.answer = 200;
    await bodyOf(ask());
  });
});
