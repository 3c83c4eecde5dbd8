import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { problemsIn } from './checker.ts';
import { delayOf, wasOwed } from './checks/answers.ts';
import { faultsOf } from './faults.ts';
import { holdsUnits } from './ledger.ts';
import { startRig } from './rig.ts';
import { runRound } from './round.ts';

/** Solving is the dearest part of a round. Four shares no factor with the number of faults, so each gets its turn. */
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

/** The seed chooses the fault, so any run of as many seeds as there are faults has each of them once. */
async function drill(rig, seed) {
  const faults = faultsOf(rig);
  const fault = faults[(seed - 1) % faults.length];
  const stalls = monitorEventLoopDelay();
  stalls.enable();
  const startedAt = Date.now();
  const outcome = await runRound(rig, seed, fault, { challenge: seed % CHALLENGE_EVERY === 0 }).then(
    (evidence) => ({ ...figuresOf(evidence), problems: problemsIn(evidence) }),
    (error) => ({ problems: [error.stack] }),
  );
  stalls.disable();
  const stalledMs = Math.round(stalls.max / 1e6);
  return { seed, fault: fault.name, roundMs: Date.now() - startedAt, stalledMs, ...outcome };
}

function print({ seed, fault, problems, settledMs, slowestMs, stalledMs }, logLines) {
  const figures = settledMs ? `: settled in ${settledMs} ms, slowest answer ${slowestMs} ms` : '';
  console.log(`${problems.length > 0 ? 'FAIL' : 'ok  '} seed ${seed}, ${fault}${figures}`);
  if (problems.length === 0) return;
  const lines = [
    ...problems.slice(0, PROBLEMS_SHOWN),
    `${problems.length} problems. The drill's own process stalled for up to ${stalledMs} ms. The logs:`,
    ...logLines.map((line) => line.slice(0, 300)),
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
