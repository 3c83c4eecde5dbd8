import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { formatShape } from './breadth/report.ts';
import { runShapes, type ShapeName, shapes } from './breadth/shapes.ts';
import { drawChart } from './chart.ts';
import { type Choices, type Comparison, compareAll } from './compare.ts';
import { formatComparison, formatSummary } from './report.ts';
import { describeMachine, type Machine, type Rig, withRig } from './rig.ts';
import { type ScenarioName, scenarios } from './scenarios.ts';
import { sideNames } from './side.ts';

type Common = { scale: number; json?: string; profile?: string };
type Saved<Result> = { at: string; machine: Machine; options: Common; results: Result[] };

const describe = (machine: Machine): string => Object.values(machine).join(', ');

function positive(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

/** Prints each result as it comes, and saves all so far, so that a run which fails late is not wasted. */
function measure<Result>(
  options: Common,
  run: (rig: Rig) => AsyncIterable<Result>,
  format: (result: Result) => string,
): Promise<Result[]> {
  const profileFolder = options.profile && resolve(options.profile);
  if (profileFolder) mkdirSync(profileFolder, { recursive: true });
  return withRig(profileFolder, async (rig) => {
    const machine = await describeMachine(rig);
    const saved: Saved<Result> = { at: new Date().toISOString(), machine, options, results: [] };
    console.log(
      `${describe(machine)}\nThe client, one server, one worker and the services share this machine.`,
    );
    if (options.scale !== 1) console.log(`All sizes are scaled by ${options.scale}.`);
    for await (const result of run(rig)) {
      saved.results.push(result);
      console.log(`\n${format(result)}\n`);
      if (options.json) writeFileSync(options.json, `${JSON.stringify(saved, null, 2)}\n`);
    }
    return saved.results;
  });
}

const program = new Command('npm run bench --');

function benchmark(name: string, parts: Record<string, { about: string }>, isDefault = false): Command {
  const names = Object.keys(parts);
  const list = Object.entries(parts).map(([part, { about }]) => `  ${part.padEnd(12)}${about}`);
  return program
    .command(name, { isDefault })
    .addArgument(new Argument('[scenario...]', 'what to run').choices(names).default(names, 'all'))
    .option('--scale <factor>', 'multiplies sizes and times', positive, 1)
    .option('--json <file>', 'save every figure there')
    .option('--profile <folder>', 'write a CPU profile of each server and worker there')
    .addHelpText('after', `\nScenarios:\n${list.join('\n')}`);
}

benchmark('compare', scenarios, true)
  .description('the product against the textbook design and a bare server (the default)')
  .addOption(new Option('--sides <side...>', 'which to run').choices(sideNames).default(sideNames, 'all'))
  .option('--rounds <count>', 'rounds for each side (default: 3 for the first five, else 1)', (text) =>
    Math.ceil(positive(text)),
  )
  .option('--seconds <seconds>', 'length of a round that has no fixed crowd', positive, 3)
  .action(async (chosen: ScenarioName[], options: Common & Choices) => {
    console.log(
      formatSummary(await measure(options, (rig) => compareAll(rig, chosen, options), formatComparison)),
    );
  });

benchmark('breadth', shapes)
  .description('the product alone, on other features and at large sizes')
  .action(async (chosen: ShapeName[], options: Common) => {
    await measure(options, (rig) => runShapes(rig, chosen, options.scale), formatShape);
  });

program
  .command('chart')
  .description('draw the figures that compare saved')
  .argument('<json>', 'from compare --json')
  .argument('<svg>', 'the file to write')
  .action((json: string, svg: string) => {
    const { machine, results } = JSON.parse(readFileSync(json, 'utf8')) as Saved<Comparison>;
    writeFileSync(svg, drawChart(results, describe(machine)));
  });

await program.parseAsync();
