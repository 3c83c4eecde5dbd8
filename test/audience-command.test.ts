import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { seckill, useFolders } from './support/command.ts';
import { useStack } from './support/suite.ts';

describe('seckill audience load', function () {
  this.timeout(120_000);
  const stack = useStack();
  const newFolder = useFolders();

  function load(id, contents, ...options) {
    const cwd = newFolder();
    writeFileSync(join(cwd, 'ids.csv'), contents);
    return seckill(['audience', 'load', id, 'ids.csv', ...options], { cwd, env: stack.env });
  }
  const stored = async (id) => (await stack.admin.get(`/api/admin/audiences/${id}`)).body;

  it('creates the audience, shows its progress, and adds only the new ids the next time', async () => {
    const ids = Array.from({ length: 25_000 }, (_, index) => `buyer-${index}`);
    const first = await load(
      'vip',
      `name,user_id\n${ids.map((id) => `A,${id}`).join('\n')}`,
      '--title',
      '会员',
    );
    expect(first.stdout).to.include('Created the audience vip.').and.include('25,000 added to vip');
    expect(first.stderr).to.match(/0,000 of 25,000 ids/);

    expect((await load('vip', 'buyer-7\n买家\n买家\n')).stdout).to.include(
      '1 added to vip, 1 were members already',
    );
    expect(await stored('vip')).to.include({ title: '会员', members: 25_001 });
    const sale = await stack.createSale({ audience: 'vip' });
    expect((await stack.buyer('买家').buy(sale.id)).body.status).to.equal('ordered');
  });

  it('writes nothing in a dry run, for a file with a fault, or for a campaign that does not exist', async () => {
    const [dry, faulty, unknown] = await Promise.all([
      load('none', 'a\nb', '--dry-run'),
      load('none', 'a\n1.2E+17'),
      load('campaign:none', 'a'),
    ]);
    expect(dry.stdout).to.include('Read 2 ids: "a", "b"');
    expect(faulty.stderr).to.include('ids.csv, row 2: "1.2E+17" has lost digits');
    expect(unknown.stderr).to.include('There is no campaign none.');
    expect([dry, faulty, unknown].map(({ exitCode }) => exitCode)).to.eql([0, 1, 1]);
    expect(await stored('none')).to.include({ code: 'not_found' });
  });
});
