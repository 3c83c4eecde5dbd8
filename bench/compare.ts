import type { Rig } from './rig.ts';
import { type Round, rateOf } from './round.ts';
import { type Scenario, type ScenarioName, type Sizing, scenarios } from './scenarios.ts';
import { type Side, type SideName, startSide } from './side.ts';
import { judge, type Verdict } from './verdict.ts';

export type Choices = { sides: SideName[]; rounds?: number; seconds: number; scale: number };

export type SideResult = { side: SideName; perSecond: number; median: Round; rounds: Round[] };

export type Comparison = {
  name: ScenarioName;
  about: string;
  counts: string;
  sides: SideResult[];
  verdicts: Verdict[];
};

/** A warm-up is the scenario itself, this much smaller. */
const WARM_UP = 0.25;

export const perSecondOf = (sides: SideResult[], name: SideName): number =>
  sides.find(({ side }) => side === name)?.perSecond ?? Number.NaN;

function sizingAt(scale: number, seconds: number, capacity: number): Sizing {
  return { many: (count) => Math.ceil(count * scale), seconds: seconds * scale, capacity };
}

/** Of an even number of rounds, the median is the slower of the middle two. */
function summarize(side: SideName, rounds: Round[]): SideResult {
  const median = rounds.toSorted((a, b) => rateOf(a) - rateOf(b))[(rounds.length - 1) >> 1] as Round;
  return { side, perSecond: rateOf(median), median, rounds };
}

/** New processes, a warm-up, then rounds in which the sides take turns, so that a noisy minute hits all alike. */
async function compare(
  rig: Rig,
  name: ScenarioName,
  choices: Choices,
  capacity: number,
): Promise<Comparison> {
  const scenario: Scenario = scenarios[name];
  const { scale, seconds, rounds = scenario.rounds } = choices;
  const names = scenario.sides.filter((side) => choices.sides.includes(side));
  const running = await Promise.all(names.map((side) => startSide(rig, side, name)));
  const taken = new Map<Side, Round[]>(running.map((side) => [side, []]));
  try {
    for (const side of running) await scenario.run(side, sizingAt(scale * WARM_UP, seconds, capacity));
    for (let round = 1; round <= rounds; round++) {
      for (const side of round % 2 === 1 ? running : running.toReversed()) {
        // The ceiling has no target to decide, so one round of it will do.
        if (side.name === 'bare' && round > 1) continue;
        const figures = await scenario.run(side, sizingAt(scale, seconds, capacity));
        taken.get(side)?.push(figures);
        console.error(`${name}, round ${round} of ${rounds}, ${side.name}: ${Math.round(rateOf(figures))}/s`);
      }
    }
  } finally {
    await Promise.all(running.map((side) => side.stop()));
  }

  const sides = [...taken].map(([side, all]) => summarize(side.name, all));
  const product = sides.find(({ side }) => side === 'product');
  const standing = product && {
    round: product.median,
    timesBaseline: product.perSecond / perSecondOf(sides, 'baseline'),
    timesCapacity: product.perSecond / capacity,
  };
  const verdicts = standing
    ? scenario.targets.flatMap((target) => judge(target.what, target.of(standing), target))
    : [];
  return { name, about: scenario.about, counts: scenario.counts, sides, verdicts };
}

/** Runs the product in `orders` unasked where a chosen scenario needs its rate. */
export async function* compareAll(
  rig: Rig,
  chosen: ScenarioName[],
  choices: Choices,
): AsyncGenerator<Comparison> {
  const runnable = (Object.entries(scenarios) as [ScenarioName, Scenario][]).filter(
    ([name, { sides }]) => chosen.includes(name) && sides.some((side) => choices.sides.includes(side)),
  );
  let capacity = Number.NaN;
  for (const [name, { needsCapacity }] of runnable) {
    if (needsCapacity && Number.isNaN(capacity)) {
      const orders = await compare(rig, 'orders', { ...choices, sides: ['product'] }, capacity);
      capacity = perSecondOf(orders.sides, 'product');
      yield orders;
    }
    const comparison = await compare(rig, name, choices, capacity);
    if (name === 'orders') capacity = perSecondOf(comparison.sides, 'product');
    yield comparison;
  }
}
