import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect } from 'chai';
import { exportJWK, exportSPKI, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { serverSettings } from '../core/settings.ts';
import { createLog } from '../engine/log.ts';
import { buyerTokens } from '../server/access/buyer-tokens.ts';
import { bodyOf, expectRefusal, orderOf } from './support/answers.ts';
import { clientOf } from './support/client.ts';
import { eventually } from './support/eventually.ts';
import { useStack } from './support/suite.ts';

const ISSUER = 'https://shop.example';
const PREVIOUS = 'the secret that the shop used until today';
const MAX_BYTES = 12 * 1024;
const nowSeconds = () => Math.floor(Date.now() / 1000);
const claims = (more) => ({ sub: 'buyer-1', exp: nowSeconds() + 600, iss: ISSUER, aud: 'seckill', ...more });
const sign = (key, header, more = {}) => new SignJWT(claims(more)).setProtectedHeader(header).sign(key);

function expectFault(answer, code, params = {}) {
  expectRefusal(answer, 'unauthenticated');
  expect(answer.body.errors).to.have.length(1);
  expect(answer.body.errors[0]).to.include({ field: null, code });
  expect(answer.body.errors[0].params).to.deep.include(params);
}

describe("buyers' tokens", () => {
  const stack = useStack({
    env: {
      SECKILL_JWT_ISSUER: ISSUER,
      SECKILL_JWT_AUDIENCE: 'seckill',
      SECKILL_JWT_PREVIOUS_SECRET: PREVIOUS,
    },
  });

  /** What holds for both ways of checking. `signed(claims)` makes a token, and `ask(token)` uses it. */
  function itChecksClaims(signed, ask) {
    it('takes a good token, also from a clock that is a little off', async () => {
      for (const more of [{}, { aud: ['other', 'seckill'] }, { nbf: nowSeconds() + 5 }]) {
        await bodyOf(ask(await signed(more)));
      }
      await bodyOf(ask(await signed({ exp: nowSeconds() - 1 })));
    });

    it('names the claim for which it refuses one', async () => {
      const faults = {
        token_expired: [{ exp: nowSeconds() - 60 }],
        token_without_expiry: [{ exp: undefined }, { exp: String(nowSeconds() + 600) }],
        token_not_yet_valid: [{ nbf: nowSeconds() + 600 }, { nbf: 'soon' }],
        token_issuer: [`${ISSUER}/`, [ISSUER], undefined].map((iss) => ({ iss })),
        token_audience: ['other', 'not-seckill', ['other'], [['seckill']], undefined].map((aud) => ({ aud })),
        bad_subject: [undefined, '', 7, 'x'.repeat(129), '\uD800'].map((sub) => ({ sub })),
      };
      const expected = { token_issuer: { expected: ISSUER }, token_audience: { expected: 'seckill' } };
      for (const [code, cases] of Object.entries(faults))
        for (const fault of cases) expectFault(await ask(await signed(fault)), code, expected[code]);
    });

    it('names a wrong form, algorithm or signature, and then tells nothing of the claims', async () => {
      for (const token of ['opaque', 'a.b.c', 'a.b.c.d.e']) expectFault(await ask(token), 'token_malformed');
      expectFault(await ask(new UnsecuredJWT(claims({})).encode()), 'token_algorithm');
      const [good, foreign] = [await signed({}), await signed({ iss: 'other' })].map((token) =>
        token.split('.'),
      );
      expectFault(await ask(good.with(1, foreign[1]).join('.')), 'token_signature');
    });

    it('takes a token of 12 KiB, and names the size of a larger one', async () => {
      const room = MAX_BYTES - (await signed({ groups: '' })).length;
      const padded = (more) => signed({ groups: 'g'.repeat(Math.floor((room * 3) / 4) + more) });
      expect((await padded(-1)).length).to.be.within(MAX_BYTES - 4, MAX_BYTES);
      await bodyOf(ask(await padded(-1)));
      expectFault(await ask(await padded(3)), 'token_too_large', { maxBytes: MAX_BYTES });
    });
  }

  describe('by a shared secret', () => {
    const ask = (token) => stack.client(token).get('/api/orders');
    const bySecret = (secret, alg, more?) => sign(Buffer.from(secret), { alg }, more);
    itChecksClaims((more) => bySecret(stack.env.SECKILL_JWT_SECRET, 'HS256', more), ask);

    it('takes the previous secret, but no other secret or algorithm', async () => {
      await bodyOf(ask(await bySecret(PREVIOUS, 'HS256')));
      expectFault(await ask(await bySecret(stack.env.SECKILL_SECRET, 'HS256')), 'token_signature');
      expectFault(await ask(await bySecret(stack.env.SECKILL_JWT_SECRET, 'HS512')), 'token_algorithm', {
        algorithms: ['HS256'],
      });
    });

    it("keeps buyers' and operators' tokens apart, and asks for one that is missing", async () => {
      expectRefusal(await ask(stack.env.SECKILL_ADMIN_TOKEN), 'unauthenticated');
      expectRefusal(await stack.buyer('buyer-1').get('/api/admin/sales'), 'unauthenticated');
      expect((await ask(undefined)).headers['www-authenticate']).to.equal('Bearer');
    });

    it('remembers fewer tokens if they are large', async () => {
      const { verify, recall } = await buyerTokens(serverSettings(stack.env), createLog('test'));
      for (const [groups, isKept] of [
        ['', true],
        ['g'.repeat(9000), false],
      ]) {
        const tokens = Array.from({ length: 2000 }, (_, index) => stack.token(`buyer-${index}`, { groups }));
        for (const token of tokens) await verify(token);
        expect([tokens[0], tokens.at(-1)].map((token) => Boolean(recall(token)))).to.eql([isKept, true]);
      }
    });

    it('forgets a token that it has taken before, once that expires', async () => {
      const { verify, recall } = await buyerTokens(serverSettings(stack.env), createLog('test'));
      const token = await bySecret(stack.env.SECKILL_JWT_SECRET, 'HS256', { exp: nowSeconds() + 20 });
      expect(await verify(token)).to.include({ userId: 'buyer-1' });
      const now = Date.now.bind(Date);
      Date.now = () => now() + 40_000;
      try {
        expect(recall(token)).to.equal(undefined);
        expect(await verify(token)).to.include({ code: 'unauthenticated' });
      } finally {
        Date.now = now;
      }
    });
  });

  describe('by published keys', () => {
    const keys = {};
    const published = { kids: ['old', 'edwards'], status: 200 };
    const shop = createServer((_request, response) => {
      response
        .writeHead(published.status)
        .end(JSON.stringify({ keys: published.kids.map((kid) => keys[kid].jwk) }));
    });
    let url;
    const ask = (token, patient = true) => clientOf(url, token, { patient }).get('/api/orders');
    const byKey = (kid, more?) => sign(keys[kid].privateKey, { alg: keys[kid].alg, kid }, more);

    before(async () => {
      for (const [kid, alg] of Object.entries({
        old: 'RS256',
        new: 'ES256',
        next: 'EdDSA',
        edwards: 'Ed25519',
      })) {
        const pair = await generateKeyPair(alg);
        keys[kid] = { ...pair, alg, jwk: { ...(await exportJWK(pair.publicKey)), kid } };
      }
      await once(shop.listen(0, '127.0.0.1'), 'listening');
      const SECKILL_JWKS_URL = `http://127.0.0.1:${shop.address().port}/jwks.json`;
      ({ url } = await stack.startServer({ SECKILL_JWT_SECRET: '', SECKILL_JWKS_URL }));
    });
    after(() => shop.close().closeAllConnections());

    itChecksClaims((more) => byKey('old', more), ask);

    it('refuses a token that uses the public key as an HMAC secret', async () => {
      const token = await sign(Buffer.from(await exportSPKI(keys.old.publicKey)), {
        alg: 'HS256',
        kid: 'old',
      });
      expectFault(await ask(token), 'token_algorithm');
    });

    it('takes Ed25519 under that name', async () => {
      await bodyOf(ask(await byKey('edwards')));
    });

    it('follows a rotation without a restart', async () => {
      expectFault(await ask(await byKey('new')), 'token_key');
      published.kids = ['new'];
      const token = await byKey('new');
      await eventually(() => bodyOf(ask(token)));
      expectRefusal(await ask(await byKey('old', { sub: 'buyer-2' })), 'unauthenticated');
      await orderOf(clientOf(url, token, { patient: true }), (await stack.createSale()).id);
    });

    it('is unavailable for an unknown key while the key server is down, and goes on with known ones', async () => {
      Object.assign(published, { kids: ['new', 'next'], status: 500 });
      const token = await byKey('next');
      await eventually(async () => expectRefusal(await ask(token, false), 'unavailable'));
      await bodyOf(ask(await byKey('new', { sub: 'buyer-3' })));
      published.status = 200;
      await bodyOf(ask(token));
    });
  });
});
