// Faults that need a service of their own to break are in faults/clusters/doctor.test.ts.
import { connect } from 'amqplib';
import { expect } from 'chai';
import { queueOf } from '../engine/queue/link.ts';
import { freePort } from '../scripts/services/ports.ts';
import { startProxy } from './faults/proxy.ts';
import { seckill, useFolders } from './support/command.ts';
import { eventually } from './support/eventually.ts';
import { freshEnv } from './support/stack.ts';
import { useStack } from './support/suite.ts';

describe('seckill doctor', function () {
  this.timeout(120_000);
  const stack = useStack({ workers: 0, damaging: true });
  const newFolder = useFolders();
  const run = (command, env = {}) => seckill([command], { cwd: newFolder(), env: { ...stack.env, ...env } });

  async function expectFaults(env, ...patterns) {
    const { exitCode, all } = await run('doctor', env);
    for (const pattern of patterns) expect(all).to.match(pattern);
    expect(all).to.not.match(/hunter2|^\s+at /m);
    expect(exitCode).to.equal(1);
  }

  it('passes a sound deployment, and leaves its queue as it was', async () => {
    const connection = await connect(stack.env.AMQP_URL);
    const channel = await connection.createChannel();
    const queue = queueOf(stack.namespace);
    await stack.buyer('buyer-1').buy((await stack.createSale()).id, undefined, { wait: 0 });
    await eventually(async () => (await channel.checkQueue(queue)).messageCount === 1);

    expect(await run('doctor')).to.include({
      exitCode: 0,
      all: 'Settings: ok\nMySQL: ok\nRedis: ok\nRabbitMQ: ok',
    });
    expect((await channel.get(queue)).fields).to.include({ redelivered: false, messageCount: 0 });
    await connection.close();
  });

  it('names the faults of the settings and of every service in one run', async () => {
    const env = {
      SECKILL_SECRET: 'hunter2',
      MYSQL_URL: (await freshEnv()).MYSQL_URL,
      REDIS_URL: Object.assign(new URL(stack.env.REDIS_URL), { password: 'hunter2' }).href,
      AMQP_URL: `${stack.env.AMQP_URL}/elsewhere`,
    };
    const ofServices = [/Run `seckill migrate`/, /Redis refused the login/, /virtual host "elsewhere"/];
    await expectFaults(env, /SECKILL_SECRET must be/, ...ofServices);
    const worker = await run('worker', env);
    for (const pattern of ofServices) expect(worker.stderr).to.match(pattern);
    expect(worker.exitCode).to.equal(1);
  });

  it('names services that are down, which do not stop a start', async () => {
    const nowhere = `seckill:hunter2@127.0.0.1:${await freePort()}`;
    const env = {
      MYSQL_URL: `mysql://${nowhere}/seckill`,
      REDIS_URL: `redis://${nowhere}`,
      AMQP_URL: `amqp://${nowhere}`,
    };
    await expectFaults(
      env,
      ...Object.keys(env).map((name) => new RegExp(`Cannot reach .*${name}.*ECONNREFUSED`)),
    );
    await stack.startServer(env);
  });

  it('gives up on services that are silent, which do not stop a start either', async () => {
    const names = ['MYSQL_URL', 'REDIS_URL', 'AMQP_URL'];
    const links = await Promise.all(names.map((name) => startProxy(stack.env[name])));
    for (const link of links) link.silence();
    const env = Object.fromEntries(names.map((name, index) => [name, links[index].url]));
    const patterns = names.map((name) => new RegExp(`Cannot reach .*${name}`));
    await Promise.all([expectFaults(env, ...patterns), stack.startServer(env)]);
    await Promise.all(links.map((link) => link.stop()));
  });

  it('names one broker of several that is wrong, which does not stop a start', async () => {
    const env = { AMQP_URL: `${stack.env.AMQP_URL}?heartbeat=60,${stack.env.AMQP_URL}/elsewhere` };
    await expectFaults(env, /virtual host "elsewhere"/, /heartbeat=60/);
    await stack.startServer(env);
  });

  it('names a Redis that says it is version 6', async () => {
    const link = await startProxy(stack.env.REDIS_URL);
    link.tap = (bytes) => {
      const at = bytes.indexOf('redis_version:');
      if (at >= 0) bytes.write('redis_version:6', at);
    };
    await expectFaults({ REDIS_URL: link.url }, /version 6.*Use Redis 7/);
    await link.stop();
  });

  it('names clocks that are out of step', () =>
    expectFaults(
      { NODE_OPTIONS: '--import=data:text/javascript,const{now}=Date;Date.now=()=>now()+60000' },
      /clock of MySQL is [\d.]+ s behind.*NTP/,
      /clock of Redis is [\d.]+ s behind/,
    ));

  it('tries out the published keys, the proxies and the extra authorities', async () => {
    const jwks = {
      SECKILL_JWKS_URL: `${stack.url}/healthz`,
      SECKILL_JWT_ISSUER: 'a',
      SECKILL_JWT_AUDIENCE: 'b',
    };
    await expectFaults({ ...jwks, SECKILL_JWT_SECRET: '' }, /SECKILL_JWKS_URL answers 200 with no keys/);
    await expectFaults(
      { SECKILL_TRUST_PROXY: 'nginx', NODE_EXTRA_CA_CERTS: 'missing.pem' },
      /SECKILL_TRUST_PROXY must/,
      /NODE_EXTRA_CA_CERTS names no certificates/,
    );
  });
});
