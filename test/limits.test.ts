import { expect } from 'chai';
import { createKey } from '../engine/operators/keys.ts';
import { bodyOf, expectRefusal, orderOf, tally, times } from './support/answers.ts';
import { clientOf } from './support/client.ts';
import { eventually } from './support/eventually.ts';
import { sideBySide, useStack, withEngineOf } from './support/suite.ts';

const statusOf = ({ status }) => status;

describe('access limits', () => {
  const stack = useStack({ servers: 2, env: { SECKILL_LIMITS: 'path=3/30,read=2/1' } });
  let sale;
  before(async () => {
    sale = await stack.createSale({ stock: 100 });
  });

  describe('by buyer', () => {
    const it = sideBySide();
    const askPath = (userId, server = 0) =>
      stack.buyer(userId, { server }).post(`/api/sales/${sale.id}/path`);

    it('counts a route over all servers, and spares other routes and buyers', async () => {
      const answers = await times(8, (server) => askPath('eager', server));
      expect(tally(answers, statusOf)).to.deep.equal({ 200: 3, 429: 5 });
      const refused = await askPath('eager');
      expectRefusal(refused, 'rate_limited');
      expect(Number(refused.headers['retry-after'])).to.be.within(1, 30);
      await bodyOf(stack.buyer('eager').get(`/api/sales/${sale.id}/result`));
      await bodyOf(askPath('Eager'));
    });

    it('blocks a buyer who keeps flooding for longer than the window', async () => {
      await times(20, (server) => askPath('flooder', server));
      await eventually(async () => Number((await askPath('flooder')).headers['retry-after']) > 30);
    });

    it('ends a counter within its window, even one that has no expiry or a far one', async () => {
      const keyOf = (userId) => `${stack.namespace}:{limits}:read:${userId}`;
      await stack.redis.set(keyOf('for-ever'), 3);
      await stack.redis.set(keyOf('for-a-day'), 3, 'EX', 86_400);
      for (const userId of ['for-ever', 'for-a-day']) {
        const refused = await stack.buyer(userId).get('/api/orders');
        expect(refused.headers['retry-after']).to.equal('1');
        await eventually(async () => !(await stack.redis.exists(keyOf(userId))));
      }
    });

    it('lets a buyer back in after the window, and leaves no key behind', async () => {
      const read = () => stack.buyer('steady').get('/api/orders');
      for (let window = 0; window < 3; window++) {
        expect(tally(await times(3, read), statusOf)[200]).to.be.at.least(2);
        await eventually(async () => (await stack.redisKeys('*limits*steady')).length === 0);
      }
    });
  });

  describe('by address', () => {
    const FAILURES = 100;
    const from = (client, address, path = '/api/orders') => client.get(path, { 'x-forwarded-for': address });
    /** Fails from these addresses in turn until the limit is reached. */
    async function exhaust(client, addressOf, path?) {
      const answers = await times(FAILURES + 1, (index) => from(client, addressOf(index), path));
      expect(tally(answers, statusOf)[429]).to.equal(1);
    }
    let proxied;
    before(async () => {
      const { url } = await stack.startServer({ SECKILL_TRUST_PROXY: 'loopback' });
      proxied = clientOf(url, 'not-a-token');
    });

    it('ignores a forwarded address when no proxy is trusted, and never shuts out a valid buyer', async () => {
      await exhaust(stack.client('not-a-token'), (index) => `198.51.100.${index}`);
      const refused = await stack.client().get('/api/sales/unknown');
      expectRefusal(refused, 'rate_limited');
      expect(refused.headers).to.have.property('retry-after');
      await orderOf(stack.buyer('neighbour'), sale.id);
      await bodyOf(stack.client().get(`/api/sales/${sale.id}`));
      await bodyOf(stack.admin.get('/api/admin/sales'));
    });

    it('takes an IPv4 client behind a proxy as one, mapped or not, whatever it claims itself', async () => {
      await exhaust(proxied, (index) => `198.51.100.${index}, ${index % 2 ? '::ffff:' : ''}203.0.113.1`);
      expectRefusal(await from(proxied, '203.0.113.2'), 'unauthenticated');
      expectRefusal(await from(proxied, '::ffff:203.0.113.3'), 'unauthenticated');
    });

    const spellings = {
      IPv4: [
        '203.0.113.9',
        '203.0.113.9:PORT',
        '203.000.113.009',
        '"203.0.113.9:PORT"',
        '::FFFF:203.0.113.9',
        '::ffff:203.0.113.9:PORT',
        '::ffff:cb00:7109',
        '[::ffff:203.0.113.9]:PORT',
        '0:0:0:0:0:FFFF:CB00:7109',
      ],
      IPv6: [
        '2001:db8:7::1',
        '2001:DB8:7::1',
        '[2001:db8:7::1]',
        '[2001:db8:7::1]:PORT',
        '"[2001:db8:7::1]:PORT"',
        '2001:db8:7::1:PORT',
        '2001:db8:7::1%ethPORT',
        '[2001:db8:7::1%25eth0]:PORT',
        '2001:0db8:0007:0000:0000:0000:0000:0001',
      ],
      'a client behind further trusted proxies': [
        '203.0.113.10',
        '203.0.113.10, 127.0.0.2:PORT',
        '203.0.113.10:PORT, [::1]:PORT,, 127.0.0.3',
      ],
      'whatever is no address': ['unknown', '_hiddenPORT', 'unix:', '203.0.113.PORT'],
    };
    for (const [name, forms] of Object.entries(spellings)) {
      it(`takes ${name} as one, however a proxy writes it`, async () => {
        await exhaust(proxied, (index) => forms[index % forms.length].replaceAll('PORT', 50_000 + index));
        for (const other of ['203.0.113.11:50000', '[2001:db8:8::1]:50000'])
          expectRefusal(await from(proxied, other), 'unauthenticated');
      });
    }

    it('takes an IPv6 subnet as one client', async () => {
      await exhaust(proxied, (index) => `2001:db8:0:100::${index + 1}`);
      expectRefusal(await from(proxied, '2001:db8:0:200::1'), 'unauthenticated');
    });

    it('spares the stores the work of a flood, and lets in a newcomer at the same address', async () => {
      const address = '203.0.113.50';
      const { url } = stack.servers.at(-1);
      const floodFor = async (ms) => {
        const [until, answers] = [Date.now() + ms, []];
        await times(10, async () => {
          while (Date.now() < until)
            answers.push(
              await from(clientOf(url), address, `/api/sales/none-${Math.random().toFixed(12).slice(2)}`),
            );
        });
        return answers;
      };
      await exhaust(proxied, () => address);
      const flood = floodFor(1000);
      await bodyOf(from(clientOf(url, stack.token('newcomer')), address));
      await bodyOf(from(clientOf(url), address, `/api/sales/${sale.id}`));
      // Each of the ten is let go four times a second at most, however fast the machine.
      expect((await flood).length).to.be.within(10, 60);
    });

    it('refuses a token that has failed without reading it again', async () => {
      const address = '203.0.113.51';
      const { url } = stack.servers.at(-1);
      const key = await withEngineOf(stack, (engine) => createKey(engine, 'test', 'flooded', 'viewer'));
      const setRevoked = (at) =>
        stack.db('operator_keys').where('name', 'flooded').update({ revoked_at: at });
      await setRevoked(1);
      await exhaust(clientOf(url, key), () => address, '/api/admin/me');
      await setRevoked(null);
      expectRefusal(await from(clientOf(url, key), address, '/api/admin/me'), 'rate_limited');
      await bodyOf(from(clientOf(url, key), '203.0.113.52', '/api/admin/me'));
    });

    it('counts unknown ids and addresses', async () => {
      const paths = ['/api/sales/unknown', '/api/sales/NOT-AN-ID', '/api/campaigns/unknown', '/api/nothing'];
      for (const [index, path] of paths.entries()) {
        await exhaust(clientOf(stack.servers.at(-1).url), () => `192.0.2.${index}`, path);
      }
    });
  });
});
