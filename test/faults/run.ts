// `npm run test:faults`: see docs/failures.md.
import { join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { execa } from 'execa';
import { FAULT_COUNT } from './faults.ts';
import { runSeeds } from './seeds.ts';

/** Rounds with two faults, in a run without --seeds. */
const PAIRS = 6;

function seedList(text) {
  return text.split(',').flatMap((range) => {
    const [, first, last = first] = /^([1-9]\d{0,5})(?:-(\d{1,6}))?$/.exec(range) ?? [];
    if (!first || Number(last) < Number(first)) throw new InvalidArgumentError('Write 17, 1-200 or 3,8-12.');
    return Array.from({ length: last - first + 1 }, (_, index) => Number(first) + index);
  });
}

function laneCount(text) {
  if (!/^[1-9]\d?$/.test(text)) throw new InvalidArgumentError('Write a number from 1 to 99.');
  return Number(text);
}

const options = new Command('npm run test:faults --')
  .description(
    'Without --seeds: the exact cases, the controls, one round of each fault, and a few of two in a row.',
  )
  .option('--seeds <list>', 'run only these rounds, such as 17 or 1-200', seedList)
  .option('--lanes <count>', 'deployments that run side by side', laneCount, 2)
  .option('--results <file>', 'add a line of JSON for each round, and skip the seeds that have passed there')
  .parse()
  .opts();

// Unlike dying of the signal, this lets each rig thaw what is frozen.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

if (!options.seeds) {
  // Without the usual hooks: they start shared services, which these tests never use.
  const mocha = ['--no-config', '--node-option', 'import=tsx', '--timeout', '120000', '--exit'];
  const files = ['cases.test.ts', 'buyers.test.ts', 'webhooks.test.ts', 'controls.test.ts'].map((file) =>
    join(import.meta.dirname, file),
  );
  const { failed } = await execa('mocha', [...mocha, ...files], {
    preferLocal: true,
    stdio: 'inherit',
    reject: false,
  });
  if (failed) process.exitCode = 1;
}

const failed = await runSeeds(options.seeds ?? seedList(`1-${FAULT_COUNT + PAIRS}`), options);
if (failed.length > 0) {
  console.log(`\nTo repeat the rounds that failed: npm run test:faults -- --seeds ${failed.join(',')}`);
  process.exitCode = 1;
}
