// A deployment as docs/deploying.md has it: the package installed by npm, and run by pm2.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { bareEnv } from '../support/command.ts';
import { today } from './builds.ts';

const TARBALL = /\S+\.tgz/;
const QUIET_NPM = {
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
  npm_config_prefer_offline: 'true',
  // If the command is missing, npx must fail and not fetch a package of that name.
  npm_config_yes: 'false',
};

/** The commands that follow these words in the manual. They are read from it, so the two cannot differ. */
export function documentedSteps(words) {
  const manual = readFileSync(join(today.folder, 'docs/deploying.md'), 'utf8');
  const [, block] = new RegExp(`^${words}[^]*?\`{3}sh\n([^]*?)\n\`{3}`, 'm').exec(manual) ?? [];
  if (!block) throw new Error(`docs/deploying.md has no commands after "${words}"`);
  return block.split('\n');
}

/** Packs a build in an empty `folder`. Its name goes into its version, since two builds may share a number. */
export async function pack(build, folder) {
  const manifest = JSON.parse(readFileSync(join(build.folder, 'package.json'), 'utf8'));
  for (const file of manifest.files)
    cpSync(join(build.folder, file), join(folder, file), { recursive: true });
  const version = `${manifest.version}-${build.name}`;
  // Without its scripts, which would build it again.
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, version, scripts: {} }));
  const { stdout } = await execa('npm', ['pack', '--json'], { cwd: folder });
  return { ...build, version, tarball: join(folder, JSON.parse(stdout)[0].filename) };
}

/** `home` is an empty folder for a pm2 daemon of this deployment's own. */
export function underPm2({ folder: cwd, url }, home) {
  const env = {
    ...bareEnv,
    ...QUIET_NPM,
    PATH: [join(today.folder, 'node_modules/.bin'), bareEnv.PATH].join(delimiter),
    PM2_HOME: home,
    PM2_DISCRETE_MODE: '1',
    PM2_DISABLE_VERSION_CHECK: '1',
  };
  // Only npm gets the user's environment, for their registry. Seckill would take it for settings.
  const run = (line) => execa('sh', ['-c', line], { cwd, env, extendEnv: line.startsWith('npm ') });

  return {
    async start({ folder, tarball }) {
      writeFileSync(join(cwd, 'package.json'), '{}');
      // npm keeps to the versions in a lock file that it finds, so the build runs on those of its day.
      cpSync(join(folder, 'package-lock.json'), join(cwd, 'package-lock.json'));
      await run(`npm install '${tarball}'`);
      await run('npx seckill migrate');
      await run('pm2 start node_modules/seckill/ecosystem.config.cjs');
    },

    /** Runs one of the documented steps, with this tarball and this port in place of the manual's. */
    step: (line, { tarball }) =>
      run(line.replace(TARBALL, () => `'${tarball}'`).replace('http://127.0.0.1:3000', url)),

    /** pm2 reads a process's `version` from the package when it starts that process. */
    async processes() {
      const all = JSON.parse((await run('pm2 jlist')).stdout);
      return all.map(({ name, pid, pm2_env: { status, version } }) => ({ name, pid, status, version }));
    },

    audit: () => run('npx seckill audit'),
    kill: () => run('pm2 kill'),
  };
}
