import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { migrate } from '../../db/migrate.ts';
import { condaPrefix, Programs } from '../../scripts/services/programs.ts';
import { allOf, bodyOf, expectRefusal, orderOf, times, untilShown } from '../support/answers.ts';
import { bareEnv, useFolders } from '../support/command.ts';
import { useStack } from '../support/suite.ts';

const manual = readFileSync(join(import.meta.dirname, '../../docs/deploying.md'), 'utf8');

/** Where the client that goes with the test's server is. conda-forge packs it apart, so it is installed once. */
async function clientFolder(db) {
  const [[{ base }]] = await db.raw('SELECT @@basedir AS base');
  if (!base.startsWith(condaPrefix(process.env))) return join(base, 'bin');
  const prefix = `${condaPrefix(process.env)}-mysql-client`;
  if (!existsSync(join(prefix, 'bin/mysqldump'))) {
    const conda = new Programs('system', process.env).path('micromamba', 'mamba', 'conda');
    await execa(conda, [
      'create',
      '--yes',
      '--prefix',
      prefix,
      '--override-channels',
      '--channel',
      'conda-forge',
      'mysql-client=8.4',
    ]);
  }
  return join(prefix, 'bin');
}

describe("The manual's backup and restore", () => {
  const stack = useStack();
  const newFolder = useFolders();
  let PATH;
  before(async function () {
    this.timeout(600_000);
    PATH = [await clientFolder(stack.db), bareEnv.PATH].join(delimiter);
  });
  const pay = ({ id }) =>
    bodyOf(stack.admin.post(`/api/admin/orders/${id}/pay`, { reference: `pay-${id}`, amountMinor: 1990 }));

  /** Runs the manual's line that starts with this program, on the stack's database. */
  function run(program, home) {
    const { hostname, port, username, password } = new URL(stack.env.MYSQL_URL);
    writeFileSync(
      join(home, '.my.cnf'),
      `[client]\nhost=${hostname}\nport=${port}\nuser=${username}\npassword=${password}\n`,
    );
    const [line] = new RegExp(`^${program} .*backup\\.sql$`, 'm').exec(manual);
    const env = { PATH, HOME: home };
    return execa('sh', ['-c', line.replace(/\bseckill\b/, stack.namespace)], {
      cwd: home,
      env,
      extendEnv: false,
    });
  }

  it('bring back all that was backed up, and what Redis knows of since', async () => {
    const home = newFolder();
    const sale = await stack.createSale({ stock: 5, payWithinSeconds: 600, title: '茶壶 🫖' });
    await pay(await orderOf(stack.buyer('buyer-0'), sale.id));
    await run('mysqldump', home);
    await times(4, async (index) => pay(await orderOf(stack.buyer(`buyer-${index + 1}`), sale.id)));
    const orders = await allOf(stack.admin, '/api/admin/orders');

    await Promise.all([stack.stopServers(), stack.stopWorkers()]);
    await run('mysql', home);
    expect(await stack.db('claims')).to.have.length(1);
    await migrate(stack.env.MYSQL_URL);
    await Promise.all([stack.startServer(), stack.startWorker()]);

    expectRefusal(await stack.buyer('buyer-9').buy(sale.id), 'sold_out');
    await untilShown(stack.admin, `/api/admin/sales/${sale.id}`, { title: '茶壶 🫖', paid: 5, remaining: 0 });
    const unversioned = (all) => all.map(({ version: _version, ...order }) => order);
    expect(unversioned(await allOf(stack.admin, '/api/admin/orders'))).to.deep.equal(unversioned(orders));
  });
});
