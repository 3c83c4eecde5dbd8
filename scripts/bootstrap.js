// Installs the packages if they are missing or out of date. Plain JavaScript, because nothing is installed yet.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const read = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined);

const { dependencies, devDependencies } = read('package.json');
const locked = read('package-lock.json').packages;
const isInstalled = (name) =>
  read(`node_modules/${name}/package.json`)?.version === locked[`node_modules/${name}`]?.version;

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  // `npm ci` empties node_modules first, which would break whatever runs from it now.
  const verb = existsSync('node_modules') ? 'install' : 'ci';
  const flags = [
    '--include=dev',
    '--global=false',
    '--engine-strict',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ];
  console.error(`Installing packages with npm ${verb}...`);
  process.exitCode = spawnSync('npm', [verb, ...flags], { stdio: ['ignore', 2, 2] }).status ?? 1;
}
