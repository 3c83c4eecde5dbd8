import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { expect } from 'chai';
import { execa } from 'execa';
import { Redis } from 'ioredis';
import { createConnection } from 'mysql2/promise';
import { Failure } from '../scripts/failure.ts';
import { ensurePrograms } from '../scripts/services/install.ts';
import { writePidFile } from '../scripts/services/pid-file.ts';
import { startServices } from '../scripts/services/services.ts';
import { ended, runScript, useFolders } from './support/command.ts';
import { sharedServices } from './support/services.ts';

const failureOf = (promise) =>
  promise.then(
    () => expect.fail('It succeeded'),
    (error) => error,
  );

async function askRedis(url, ...command) {
  const redis = new Redis(url, { retryStrategy: null }).on('error', () => {});
  try {
    return await redis.call(...command);
  } finally {
    redis.disconnect();
  }
}

describe('private services', () => {
  const newFolder = useFolders();
  let urls;
  /** Leaves only Redis to be started, which takes no time. */
  let given;
  before(async () => {
    ({ urls } = await sharedServices());
    given = { MYSQL_URL: urls.MYSQL_URL, AMQP_URL: urls.AMQP_URL };
  });

  it('let nobody in without the generated password', async () => {
    const as = (url, username, password) =>
      Object.assign(new URL(url), { username, password, pathname: '' }).href;
    const refusals = await Promise.all(
      [
        createConnection(as(urls.MYSQL_URL, 'root', '')),
        createConnection(as(urls.MYSQL_URL, 'seckill', '')),
        connect(as(urls.AMQP_URL, 'guest', 'guest')),
        askRedis(as(urls.REDIS_URL, '', ''), 'ping'),
      ].map(failureOf),
    );
    // MySQL turns an unknown account away through a sign-in plugin picked at random, which may not be loaded.
    const refused = /denied|locked|Plugin 'mysql_native_password' is not loaded|ACCESS.REFUSED|NOAUTH/;
    for (const { message } of refusals) expect(message).to.match(refused);
  });

  it('start only what has no URL, and keep its data through a crash and a new run', async () => {
    const folder = join(newFolder(), 'a folder of 商店');
    const first = await startServices({ folder, given });
    expect(first.urls).to.include(given);
    expect([first.mysql, first.rabbitmq]).to.eql([undefined, undefined]);
    expect(statSync(folder).mode & 0o077).to.equal(0);

    await askRedis(first.urls.REDIS_URL, 'set', 'stock', '7');
    await first.redis.kill();
    await first.redis.start();
    expect(await askRedis(first.urls.REDIS_URL, 'get', 'stock')).to.equal('7');
    await first.stop();
    expect(first.redis.pid).to.equal(undefined);

    const second = await startServices({ folder, given });
    expect(await askRedis(second.urls.REDIS_URL, 'get', 'stock')).to.equal('7');
    await second.stop();
  });

  it('refuse a folder that is in use, and leave its services running', async () => {
    const folder = newFolder();
    const services = await startServices({ folder, given });
    const { message } = await failureOf(startServices({ folder, given }));
    expect(message).to.include(`in use by process ${process.pid}`);
    expect(await askRedis(services.urls.REDIS_URL, 'ping')).to.equal('PONG');
    await services.stop();
  });

  it('stop a leftover of an earlier run, but not a stranger that has its process id', async () => {
    const folder = newFolder();
    const [leftover, stranger] = [1, 2].map(() => execa('sleep', ['60'], { detached: true, reject: false }));
    for (const name of ['redis', 'mysql']) mkdirSync(join(folder, name));
    await writePidFile(join(folder, 'redis/redis.pid'), leftover.pid);
    writeFileSync(join(folder, 'mysql/mysql.pid'), `${stranger.pid}\nThu Jan 1 00:00:00 2026\n`);

    await (await startServices({ folder, given })).stop();
    await ended([leftover.pid]);
    stranger.kill('SIGUSR2');
    expect((await stranger).signal).to.equal('SIGUSR2');
  });

  it('show the log of a service that cannot start', async () => {
    const folder = newFolder();
    mkdirSync(join(folder, 'redis'));
    writeFileSync(join(folder, 'redis/dump.rdb'), '');
    writeFileSync(join(folder, 'redis/appendonlydir'), 'not a folder');
    const failure = await failureOf(startServices({ folder, given }));
    expect(failure).to.be.instanceOf(Failure);
    expect(failure.message).to.match(/^redis did not start[^]*appendonlydir/);
  });

  describe('when their programs are missing', () => {
    function machineWith(managers) {
      const folder = newFolder();
      for (const [name, exitCode] of Object.entries(managers)) {
        const script = `#!/bin/sh\necho "$@" > "${folder}/${name}.args"\nexit ${String(exitCode)}\n`;
        writeFileSync(join(folder, name), script, { mode: 0o755 });
      }
      return { folder, env: { PATH: folder, XDG_CACHE_HOME: folder } };
    }

    it('install them from conda-forge into the cache folder, with the first manager there is', async () => {
      const { folder, env } = machineWith({ mamba: 0, conda: 0 });
      await ensurePrograms(['redis', 'mysql'], env, 'conda');
      expect(readFileSync(join(folder, 'mamba.args'), 'utf8')).to.equal(
        `create --yes --prefix ${folder}/seckill/services --override-channels --channel conda-forge redis-server=8 mysql-server=8.4\n`,
      );
      expect(existsSync(join(folder, 'conda.args'))).to.equal(false);
    });

    it('install them with apt-get as root, and never run sudo without a yes', async () => {
      const { folder, env } = machineWith({ 'apt-get': 0, brew: 0, sudo: 0 });
      const install = 'install --yes --no-remove --no-install-recommends redis-server';
      const script = join(folder, 'install.mts');
      const module = import.meta.resolve('../scripts/services/install.ts');
      writeFileSync(
        script,
        `import { ensurePrograms } from '${module}';
        process.getuid = () => Number(process.argv[2]);
        await ensurePrograms(['redis'], process.env);`,
      );

      expect((await runScript(script, ['1000'], { env })).stderr).to.include(`sudo apt-get ${install}`);
      expect(readdirSync(folder).filter((name) => name.endsWith('.args'))).to.eql([]);
      await runScript(script, ['0'], { env });
      expect(readFileSync(join(folder, 'apt-get.args'), 'utf8')).to.equal(`${install}\n`);
    });

    it('name the command that failed', async () => {
      const { env } = machineWith({ micromamba: 1 });
      const { message } = await failureOf(ensurePrograms(['redis'], env, 'conda'));
      expect(message).to.match(/^"micromamba create .*" failed/);
    });

    it('say what to install, and mention Docker, where there is no manager', async () => {
      const { message } = await failureOf(ensurePrograms(['redis'], machineWith({}).env, 'conda'));
      expect(message).to.include('micromamba').and.include('Redis 7').and.include('Docker');
    });
  });
});
