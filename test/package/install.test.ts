import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { execa } from 'execa';
import { freePort } from '../../scripts/services/ports.ts';
import { clientOf } from '../support/client.ts';
import { bareEnv, printed, useFolders } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { freshEnv, saleInput } from '../support/stack.ts';

const checkout = join(import.meta.dirname, '../..');

/** Each way starts from the last commit, so it also shows that nothing needed is missing from git. */
const ways = {
  async 'the tarball'(folder) {
    await execa('git', ['clone', '--quiet', checkout, folder]);
    const { stdout } = await execa('npm', ['pack', '--json'], { cwd: folder });
    return join(folder, JSON.parse(stdout)[0].filename);
  },
  'a git URL': async () => `git+${pathToFileURL(checkout).href}`,
};

for (const [way, prepare] of Object.entries(ways)) {
  describe(`installed from ${way}`, function () {
    this.timeout(600_000);
    const newFolder = useFolders();
    let cwd;
    let installed;
    const run = (program, args, env, options = {}) =>
      execa(program, args, { cwd, env: { ...bareEnv, ...env }, extendEnv: false, all: true, ...options });
    const seckill = (args, env?, options?) => run(join(cwd, 'node_modules/.bin/seckill'), args, env, options);

    before(async () => {
      cwd = newFolder();
      installed = join(cwd, 'node_modules/seckill');
      writeFileSync(join(cwd, 'package.json'), '{}');
      await execa('npm', ['install', '--no-audit', '--no-fund', await prepare(newFolder())], { cwd });
    });

    it('uses every runtime dependency, and imports no other package', async () => {
      const { dependencies } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
      const pattern = `(from |import\\(|resolve\\()'[a-z@][^':]*'`;
      const { stdout } = await execa(
        'grep',
        ['-rhoE', '--include=*.js', '--exclude-dir=web', pattern, 'dist'],
        { cwd: installed },
      );
      const names = stdout.split('\n').map((line) => /'((?:@[^/]+\/)?[^/']+)/.exec(line)[1]);
      expect([...new Set(names)].sort()).to.eql(Object.keys(dependencies).sort());
    });

    it('dev sells the sample, serves the pages and preloads a file', async () => {
      const dev = seckill(['dev'], { PORT: '0' }, { reject: false });
      try {
        const [, url] = await printed(dev, /Sales +(\S+)\n/);
        const buyer = clientOf(url, (await seckill(['token', 'buyer-1'])).stdout);
        expect((await buyer.buy('sample')).body.status).to.equal('ordered');

        for (const page of ['/sales/sample', '/admin', '/docs/']) {
          const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url + page)).text());
          expect((await buyer.get(new URL(script, url + page))).status, script).to.equal(200);
        }
        expect((await buyer.get((await buyer.get('/api/sales/sample')).body.imageUrl)).status).to.equal(200);

        const rows = [
          'id,title,price,currency,stock,starts_at,ends_at',
          'cup,Cup,9.90,CNY,5,2099-01-01T00:00:00Z,2099-01-02T00:00:00Z',
        ];
        writeFileSync(join(cwd, 'sales.csv'), rows.join('\n'));
        expect((await seckill(['preload', 'sales.csv'])).stdout).to.include('1 created');
      } finally {
        dev.kill('SIGINT');
      }
      expect((await dev).exitCode).to.equal(0);
    });

    it('migrate, server and worker run under pm2 from a .env', async () => {
      const env = await freshEnv({ PORT: await freePort() });
      writeFileSync(
        join(cwd, '.env'),
        Object.entries(env)
          .map(([name, value]) => `${name}=${String(value)}\n`)
          .join(''),
      );
      const offline = { PM2_HOME: newFolder(), PM2_DISCRETE_MODE: '1', PM2_DISABLE_VERSION_CHECK: '1' };
      const pm2 = (...args) => run(join(checkout, 'node_modules/.bin/pm2'), args, offline);
      const script = join(installed, 'dist/scripts/seckill.js');

      await seckill(['migrate']);
      try {
        await pm2('start', script, '--name', 'server', '--instances', '2', '--wait-ready', '--', 'server');
        await pm2('start', script, '--name', 'worker', '--wait-ready', '--', 'worker');
        const url = `http://127.0.0.1:${env.PORT}`;
        const admin = clientOf(url, env.SECKILL_ADMIN_TOKEN);
        await eventually(async () => (await admin.get('/readyz')).status === 200, { withinMs: 30_000 });
        await admin.put('/api/admin/sales/teapot', saleInput());
        const buyer = clientOf(url, (await seckill(['token', 'buyer-1'])).stdout);
        expect((await buyer.buy('teapot')).body.status).to.equal('ordered');

        const processes = JSON.parse((await pm2('jlist')).stdout);
        expect(processes.map(({ pm2_env }) => [pm2_env.status, pm2_env.restart_time])).to.eql(
          Array.from({ length: 3 }, () => ['online', 0]),
        );
      } finally {
        await pm2('kill');
      }
    });
  });
}
