import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { useFolders } from './support/command.ts';

const mayImport = {
  core: [],
  db: ['core'],
  engine: ['core', 'db'],
  server: ['core', 'engine'],
  worker: ['core', 'db', 'engine'],
  scripts: ['core', 'db', 'engine', 'server', 'worker'],
  web: ['core'],
};

describe('the linter', () => {
  const newFolder = useFolders();

  it('refuses exactly the imports that run against the layers', async () => {
    const cwd = newFolder();
    const layers = Object.keys(mayImport);
    const pairs = layers.flatMap((from) => layers.filter((to) => to !== from).map((to) => [from, to]));
    for (const [from, to] of pairs) {
      mkdirSync(join(cwd, from, 'deep'), { recursive: true });
      writeFileSync(join(cwd, from, 'deep', `${to}.ts`), `export { x } from '../../${to}/x.ts';\n`);
    }
    copyFileSync('.oxlintrc.json', join(cwd, '.oxlintrc.json'));

    const { stdout } = await execa('oxlint', ['--format', 'json'], {
      cwd,
      preferLocal: true,
      localDir: '.',
      reject: false,
    });
    const refused = JSON.parse(stdout).diagnostics.map(({ filename }) => filename);
    const wrong = pairs.filter(([from, to]) => !mayImport[from].includes(to));
    expect(refused).to.have.members(wrong.map(([from, to]) => `${from}/deep/${to}.ts`));
  });
});
