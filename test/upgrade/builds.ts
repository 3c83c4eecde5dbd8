// A build is `{ name, folder }`: a folder with package.json, dist/ and the packages that it needs.
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

/** `npm run test:upgrade` builds it first. */
export const today = { name: 'today', folder: join(import.meta.dirname, '../..') };

const CACHE = join(today.folder, 'node_modules/.cache/seckill/releases');

export const git = (args, options = {}) => execa('git', args, { cwd: today.folder, ...options });

export async function expectInHistory({ name, commit }) {
  const { failed } = await git(['cat-file', '-e', `${commit}^{commit}`], { reject: false });
  if (!failed) return;
  throw new Error(
    `Release ${name} is commit ${commit}, which is not in this folder's git history. ` +
      'The upgrade tests need a full clone: in a shallow one, run "git fetch --unshallow".',
  );
}

/** A release as it was, from its own lock file and by its own build. Only the first call takes time. */
export async function buildOf(release) {
  const folder = join(CACHE, release.commit);
  if (!existsSync(folder)) await buildInto(folder, release);
  return { name: release.name, folder };
}

async function buildInto(folder, release) {
  await expectInHistory(release);
  mkdirSync(CACHE, { recursive: true });
  // Not in the cache itself: under a node_modules folder, esbuild ignores tsconfig.json.
  const cwd = mkdtempSync(join(tmpdir(), 'seckill-release-'));
  const partial = mkdtempSync(`${folder}-`);
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund'];
  try {
    await git(['archive', '--output', join(cwd, 'release.tar'), release.commit]);
    await execa('tar', ['-xf', 'release.tar'], { cwd });
    rmSync(join(cwd, 'release.tar'));
    await execa('npm', ['ci', '--include=dev', ...flags], { cwd });
    await execa('npm', ['run', 'build'], { cwd });
    await execa('npm', ['prune', '--omit=dev', '--no-save', ...flags], { cwd });
    // The folder appears whole or not at all, so a run that is killed leaves nothing that looks built.
    cpSync(cwd, partial, { recursive: true, verbatimSymlinks: true });
    if (!existsSync(folder)) renameSync(partial, folder);
  } finally {
    for (const leftover of [cwd, partial]) rmSync(leftover, { recursive: true, force: true });
  }
}
