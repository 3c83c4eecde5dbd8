import { appendFileSync, existsSync, readFileSync } from 'node:fs';

import { problemsIn } from './checker.ts';
import { delayOf, wasOwed } from './checks/answers.ts';
import { faultsOf } from './faults.ts';
import { holdsUnits } from './ledger.ts';
import { randomFor } from './random.ts';
import { startRig } from './rig.ts';
import { runRound } from './round.ts';
import { watchStalls } from './stalls.ts';

/** Solving is the dearest part of a round. */
const CHALLENGE_EVERY = 4;
const PROBLEMS_SHOWN = 10;

function figuresOf({ calls, fault, settling, ledger }) {
  const owed = calls.filter((call) => wasOwed(call, fault));
  return {
    brokenMs: fault.healedAt - fault.struckAt,
    settledMs: settling.afterMs,
    slowestMs: Math.max(...owed.map(delayOf)),
    calls: calls.length,
    unavailable: calls.filter(({ status }) => status === 503).length,
    won: ledger.claims.filter(holdsUnits).length,
  };
}

/** The first seeds have each fault once. Later ones go round them again, each followed by a second of the seed's choice. */
async function drill(rig, seed) {
  const all = faultsOf(rig);
  const [lap, index] = [Math.floor((seed - 1) / all.length), (seed - 1) % all.length];
  const faults = lap === 0 ? [all[index]] : [all[index], randomFor(`${seed} second fault`).pick(all)];
  const challenge = (lap + index + 1) % CHALLENGE_EVERY === 0;
  const worstStalls = watchStalls(rig.services.folder);
  const startedAt = Date.now();
  const outcome = await runRound(rig, seed, faults, { challenge }).then(
    (evidence) => ({ ...figuresOf(evidence), problems: problemsIn(evidence) }),
    (error) => ({ problems: [error.stack] }),
  );

  return {
    seed,
    fault: faults.map(({ name }) => name).join(', then '),
    roundMs: Date.now() - startedAt,
    ...(await worstStalls()),
    ...outcome,
  };
}

function print({ seed, fault, problems, settledMs, slowestMs, stalledMs, diskMs }, logLines) {
  const figures = settledMs ? `: settled in ${settledMs} ms, slowest answer ${slowestMs} ms` : '';
  console.log(`${problems.length > 0 ? 'FAIL' : 'ok  '} seed ${seed}, ${fault}${figures}`);
  if (problems.length === 0) return;
  const lines = [
    ...problems.slice(0, PROBLEMS_SHOWN),
    `${problems.length} problems. The drill's own process stalled for up to ${stalledMs} ms, the disk for ${diskMs}. The logs:`,
    ...logLines.map((line) => (line.length > 400 ? `${line.slice(0, 220)} … ${line.slice(-180)}` : line)),
  ];
  console.log(lines.map((line) => `       ${line}`).join('\n'));
}

/** The seeds whose latest result in the file is a pass. */
function passedIn(file) {
  const lines = file && existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  const latest = new Map(lines.map((line) => JSON.parse(line)).map((result) => [result.seed, result]));
  return new Set(
    [...latest.values()].filter(({ problems }) => problems.length === 0).map(({ seed }) => seed),
  );
}

/**
 * Runs each seed once, and gives those that failed. Most of a round is waiting, so `lanes` rigs run side
 * by side. Each result is added to the file `results`, and a seed that has passed there is skipped.
 */
export async function runSeeds(seeds, { lanes, results }) {
  const passed = passedIn(results);
  const waiting = seeds.filter((seed) => !passed.has(seed));
  const failed = [];

  async function runLane(first) {
    let rig = first;
    try {
      while (waiting.length > 0) {
        const result = await drill(rig, waiting.shift());
        const logLines = [...rig.servers, ...rig.workers].flatMap(({ lines }) => lines.splice(0));
        print(result, logLines);
        if (results) appendFileSync(results, `${JSON.stringify(result)}\n`);
        if (result.problems.length > 0) failed.push(result.seed);
        // A round that was cut short may have left anything broken.
        if (!result.settledMs && waiting.length > 0) rig = await rig.stop().then(startRig);
        else await rig.mend();
      }
    } finally {
      await rig.stop();
    }
  }

  // All start before any drills, since a start takes the processor from a round that is being timed.
  const rigs = await Promise.all(Array.from({ length: Math.min(lanes, waiting.length) }, startRig));
  await Promise.all(rigs.map(runLane));
  return failed;
}
