import { expect } from 'chai';
import { defaultLimits, engineSettings, SettingsError, serverSettings } from '../core/settings.ts';
import { createLog } from '../engine/log.ts';
import { newSecrets } from '../scripts/secrets.ts';
import { startServer } from '../server/server.ts';
import { freshEnv } from './support/stack.ts';
import { sideBySide, useStack } from './support/suite.ts';

const urls = { MYSQL_URL: 'mysql://db/seckill', REDIS_URL: 'redis://cache', AMQP_URL: 'amqp://broker' };
const { SECKILL_SECRET, SECKILL_ADMIN_TOKEN, SECKILL_JWT_SECRET } = newSecrets();
const enough = { ...urls, SECKILL_SECRET, SECKILL_ADMIN_TOKEN, SECKILL_JWT_SECRET };

describe('settings', () => {
  it('need the three URLs and three secrets, and default to the safe side', () => {
    expect(serverSettings(enough)).to.deep.include({
      HOST: '127.0.0.1',
      PORT: 3000,
      SECKILL_TRUST_PROXY: undefined,
      SECKILL_CORS_ORIGINS: [],
      SECKILL_USER_ENVELOPE_MAX_MINOR: undefined,
    });
    expect(engineSettings(urls)).to.include(urls);
  });

  it('name everything that is missing at once', () => {
    for (const name of Object.keys(enough)) expect(() => serverSettings({})).to.throw(SettingsError, name);
  });

  it('override only the limits that are named', () => {
    expect(defaultLimits).to.deep.include({
      path: { calls: 10, seconds: 5 },
      buy: { calls: 10, seconds: 5 },
    });
    const { SECKILL_LIMITS } = serverSettings({ ...enough, SECKILL_LIMITS: 'buy=20/2' });
    expect(SECKILL_LIMITS).to.deep.equal({ ...defaultLimits, buy: { calls: 20, seconds: 2 } });
  });

  const faults = [
    ['SECKILL_SECRET', 'hunter2-too-short'],
    ['SECKILL_ADMIN_TOKEN', 'ab'.repeat(20)],
    ['MYSQL_URL', 'mysql://user:hunter2@db'],
    ['REDIS_URL', 'http://:hunter2@cache'],
    ['PORT', 'eighty'],
    ['SECKILL_LIMITS', 'bye=1/1'],
    ['SECKILL_TRUST_PROXY', 'true'],
    ['SECKILL_CORS_ORIGINS', '*'],
    ['SECKILL_LOGIN_URL', 'javascript:alert(1)'],
    ['SECKILL_WEBHOOK_SECRET', 'hunter2'],
    ['SECKILL_WEBHOOK_SECRET', `whsec_${'A'.repeat(33)}`],
    ['SECKILL_WEBHOOK_PREVIOUS_SECRET', 'hunter2'],
    ['SECKILL_WEBHOOK_URL', 'https://shop.example/hook', 'SECKILL_WEBHOOK_SECRET'],
    ['SECKILL_JWKS_URL', 'https://shop.example/jwks', 'SECKILL_JWT_AUDIENCE'],
    ['SECKILL_USER_ENVELOPE_MAX_MINOR', '100', 'SECKILL_CHECKOUT_URL'],
  ];
  for (const [name, value, named = name] of faults) {
    it(`name ${named} for ${name}=${value}, and show no secret`, () => {
      expect(() => serverSettings({ ...enough, [name]: value }))
        .to.throw(SettingsError, named)
        .with.property('message')
        .that.does.not.include('hunter2');
    });
  }

  describe('that only the services can judge', () => {
    const stack = useStack({ workers: 0 });
    const it = sideBySide();
    async function expectNoStart(env, message) {
      const log = createLog('server', { write() {} });
      const error = await startServer(serverSettings(env), log).then(
        (server) => server.stop(),
        (error) => error,
      );
      expect(error).to.be.instanceOf(SettingsError).with.property('message').that.matches(message);
    }

    for (const name of Object.keys(urls)) {
      it(`stop the start on a wrong password in ${name}`, () => {
        const { href } = Object.assign(new URL(stack.env[name]), { password: 'wrong' });
        return expectNoStart({ ...stack.env, [name]: href }, new RegExp(name));
      });
    }
    it('stop the start on a database that is not migrated', async () =>
      expectNoStart(await freshEnv(), /seckill migrate/));
    it('stop the start on a proxy that is no address', () =>
      expectNoStart({ ...stack.env, SECKILL_TRUST_PROXY: 'nginx' }, /SECKILL_TRUST_PROXY/));
  });
});
