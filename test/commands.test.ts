import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { expect } from 'chai';
import { createVerifier } from 'fast-jwt';
import { serverSettings } from '../core/settings.ts';
import { freePort } from '../scripts/services/ports.ts';
import { clientOf } from './support/client.ts';
import { seckill, useFolders } from './support/command.ts';
import { eventually } from './support/eventually.ts';
import { freshEnv, saleInput, startStack } from './support/stack.ts';

function expectFailure({ exitCode, stderr }, message) {
  expect(stderr)
    .to.match(message)
    .and.not.match(/^\s+at /m);
  expect(exitCode).to.equal(1);
}

describe('the seckill command', function () {
  this.timeout(120_000);
  const newFolder = useFolders();
  let stack;
  let cwd;
  before(async () => {
    stack = await startStack();
  });
  beforeEach(() => {
    cwd = newFolder();
  });
  after(() => stack.stop());

  const run = (args, env = stack.env) => seckill(args, { cwd, env });
  const claimsOf = (token) => createVerifier({ key: stack.env.SECKILL_JWT_SECRET })(token);

  it('lists its commands, and suggests one for a typo', async () => {
    const [help, typo] = await Promise.all([run(['--help']), run(['sever'])]);
    for (const name of 'dev init migrate doctor server worker preload token key audit rehearse'.split(' ')) {
      expect(help.stdout).to.match(new RegExp(`^  ${name} .*[a-z]`, 'm'));
    }
    expectFailure(typo, /Did you mean server/);
  });

  describe('settings', () => {
    it('init writes secrets that a server accepts, for its owner alone, and never overwrites', async () => {
      await run(['init'], {});
      const written = readFileSync(join(cwd, '.env'), 'utf8');
      const { MYSQL_URL, REDIS_URL, AMQP_URL } = stack.env;
      const settings = serverSettings({ ...parseEnv(written), MYSQL_URL, REDIS_URL, AMQP_URL });
      expect(settings.SECKILL_SECRET).to.not.equal(settings.SECKILL_ADMIN_TOKEN);
      expect(statSync(join(cwd, '.env')).mode & 0o077).to.equal(0);

      expectFailure(await run(['init'], {}), /\.env exists already/);
      expect(readFileSync(join(cwd, '.env'), 'utf8')).to.equal(written);
    });

    it('come from a .env saved on Windows, and the environment wins', async () => {
      const lines = [
        `\uFEFFSECKILL_JWT_SECRET="${stack.env.SECKILL_JWT_SECRET}"`,
        '  ',
        "\tSECKILL_JWT_ISSUER = '商店 #1' # the shop",
        'SECKILL_JWT_AUDIENCE=from-file',
      ];
      writeFileSync(join(cwd, '.env'), lines.join('\r\n'));
      const { stdout } = await run(['token', 'buyer-1'], { SECKILL_JWT_AUDIENCE: 'from-environment' });
      expect(claimsOf(stdout)).to.include({ iss: '商店 #1', aud: 'from-environment' });
    });

    it('are not guessed from a .env with a stray line, or in UTF-16', async () => {
      writeFileSync(join(cwd, '.env'), 'PORT=3000\nSECKILL_SECRET: abc\n');
      expectFailure(await run(['token', 'buyer-1']), /^Line 2 of \.env must be NAME=value/);
      writeFileSync(join(cwd, '.env'), '\uFEFFPORT=3000\n', 'utf16le');
      expectFailure(await run(['token', 'buyer-1']), /not UTF-8/);
    });

    it('that are missing or weak stop a server, which names them and not their values', async () => {
      const result = await run(['server'], { ...stack.env, REDIS_URL: '', SECKILL_SECRET: 'hunter2' });
      expectFailure(result, /REDIS_URL is not set\n.*SECKILL_SECRET must be 32/);
      expect(result.all).to.not.include('hunter2');
    });
  });

  describe('migrate, server and worker', () => {
    it('sell from an empty database, say when they are ready, and end cleanly on either signal', async () => {
      const env = await freshEnv({ PORT: String(await freePort()) });
      expect((await run(['migrate'], env)).stdout).to.match(/^Applied /);
      expect((await run(['migrate'], env)).stdout).to.equal('The database is up to date.');

      const [server, worker] = ['server', 'worker'].map((name) => seckill([name], { cwd, env, ipc: true }));
      const messages = await Promise.all([server.getOneMessage(), worker.getOneMessage()]);
      expect(messages).to.eql(['ready', 'ready']);
      const url = `http://127.0.0.1:${env.PORT}`;
      await clientOf(url, env.SECKILL_ADMIN_TOKEN).put('/api/admin/sales/teapot', saleInput());
      const { stdout: token } = await run(['token', 'buyer-1'], env);
      expect((await clientOf(url, token).buy('teapot')).body.status).to.equal('ordered');

      server.kill('SIGINT');
      worker.kill('SIGTERM');
      for (const { exitCode, stderr } of await Promise.all([server, worker])) {
        expect({ exitCode, stderr }).to.eql({ exitCode: 0, stderr: '' });
      }
    });

    it('name a port that is taken', async () => {
      const { port } = new URL(stack.url);
      expectFailure(
        await run(['server'], { ...stack.env, PORT: port }),
        new RegExp(`^Port ${port} is taken`),
      );
    });
  });

  it('names a service that does not answer, and a database that was never migrated', async () => {
    const nowhere = `127.0.0.1:${await freePort()}`;
    const noMysql = { ...stack.env, MYSQL_URL: `mysql://seckill:hunter2@${nowhere}/seckill` };
    const unmigrated = await freshEnv();
    await stack.createSale();
    const results = await Promise.all([
      run(['migrate'], noMysql),
      run(['key', 'list'], noMysql),
      run(['audit'], { ...stack.env, REDIS_URL: `redis://:hunter2@${nowhere}` }),
      run(['worker'], unmigrated),
    ]);
    for (const [index, message] of [/MYSQL_URL/, /MYSQL_URL/, /REDIS_URL/, /seckill migrate/].entries()) {
      expectFailure(results[index], message);
      expect(results[index].all).to.not.match(/hunter2|\n/);
    }
  });

  describe('token', () => {
    it('signs one token a line for numbered buyers', async () => {
      const { stdout } = await run(['token', 'buyer', '--count', '3', '--hours', '2', '--name', '小店']);
      const claims = stdout.split('\n').map(claimsOf);
      expect(claims.map(({ sub }) => sub)).to.eql(['buyer-1', 'buyer-2', 'buyer-3']);
      expect(claims[0]).to.include({ name: '小店', exp: claims[0].iat + 7200 });
    });

    it('ends quietly when its reader does', async () => {
      const child = seckill(['token', 'buyer', '--count', '100000000'], {
        cwd,
        env: stack.env,
        buffer: { stdout: false },
        all: false,
      });
      await once(child.stdout, 'data');
      child.stdout.destroy();
      expect(await child).to.include({ exitCode: 0, stderr: '' });
    });

    it('refuses a count or a user id that cannot be', async () => {
      expectFailure(await run(['token', 'buyer', '--count', '1.5']), /--count.*whole number/);
      expectFailure(await run(['token', 'x'.repeat(129)]), /1 to 128 characters/);
    });
  });

  it('key creates a key that has its role until it is revoked', async () => {
    const { stdout: secret } = await run(['key', 'create', 'finance', '--role', 'viewer']);
    const me = () => stack.client(secret).get('/api/admin/me');
    expect((await me()).body).to.eql({ name: 'finance', role: 'viewer' });
    expectFailure(await run(['key', 'create', 'finance', '--role', 'admin']), /finance/);

    expect((await run(['key', 'revoke', 'finance'])).exitCode).to.equal(0);
    await eventually(async () => (await me()).status === 401);
    const { stdout } = await run(['key', 'list']);
    expect(stdout)
      .to.match(/^finance +viewer +20\S+Z +20\S+Z$/m)
      .and.not.include(secret);
  });

  it('audit passes a sound sale, and exits with 1 for one whose stock does not add up', async () => {
    const { id } = await stack.createSale();
    await stack.buyer('buyer-1').buy(id);
    expect(await run(['audit', id])).to.include({
      exitCode: 0,
      stdout: 'Sales and envelopes checked: 1. With a broken promise: 0.',
    });

    await stack
      .db('drops')
      .where({ id: `sale:${id}` })
      .update({ remaining: 3 });
    const [text, json, unknown] = await Promise.all([
      run(['audit']),
      run(['audit', '--json']),
      run(['audit', 'nothing']),
    ]);
    expect(text.stdout).to.include(`sale ${id}: stock: `);
    expect(JSON.parse(json.stdout).ok).to.equal(false);
    expect([text.exitCode, json.exitCode, unknown.exitCode]).to.eql([1, 1, 1]);
  });
});
