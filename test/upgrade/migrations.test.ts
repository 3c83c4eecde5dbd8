import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { expectInHistory, git, today } from './builds.ts';
import { releases } from './releases.ts';

describe('A released migration', () => {
  for (const release of releases) {
    it(`is byte for byte what ${release.name} shipped`, async () => {
      await expectInHistory(release);
      const listing = ['ls-tree', '--name-only', release.commit, 'db/migrations/'];
      const { stdout: files } = await git(listing, { lines: true });
      expect(files).to.include('db/migrations/001-ledger.ts');

      for (const file of files) {
        // Latin-1 gives each byte a character of its own, and a failure a readable diff.
        const options = { encoding: 'latin1', stripFinalNewline: false };
        const { stdout: released } = await git(['cat-file', 'blob', `${release.commit}:${file}`], options);
        const why = `${file} has already run in shops' databases, so put the change in a new migration`;
        expect(readFileSync(join(today.folder, file), 'latin1'), why).to.equal(released);
      }
    });
  }
});
