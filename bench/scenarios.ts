import * as loads from './loads.ts';
import type { Plan, Round } from './round.ts';
import type { Side, SideName } from './side.ts';
import type { Bound } from './verdict.ts';

export type Sizing = {
  /** Scales a number of buyers, units or connections. */
  many: (count: number) => number;
  /** The time for which buyers arrive, where the crowd has no fixed size. */
  seconds: number;
  /** The product's rate in `orders`, for the scenarios that are measured against it. */
  capacity: number;
};

/** The product's figures in one scenario: its median round, and its rate over the rates it is held against. */
export type Standing = { round: Round; timesBaseline: number; timesCapacity: number };

export type Target = { what: string; of(standing: Standing): number | undefined } & Bound;

export type Scenario = {
  about: string;
  counts: string;
  sides: SideName[];
  rounds: number;
  needsCapacity?: boolean;
  run(side: Side, sizing: Sizing): Promise<Round>;
  targets: Target[];
};

const ALL: SideName[] = ['product', 'baseline', 'bare'];
const ORDERS = 'committed orders';

/** Buyers a second to sign tokens for. A side that takes more only ends its round early. */
const MOST_PER_SECOND = 40_000;

const timed = ({ seconds, many }: Sizing, connections: number): Plan => ({
  size: Math.ceil(MOST_PER_SECOND * seconds),
  seconds,
  connections: many(connections),
});

const timesBaseline = (atLeast: number): Target => ({
  what: 'times the baseline',
  of: (s) => s.timesBaseline,
  atLeast,
});
const percentOfOrders = (atLeast: number): Target => ({
  what: '% of the rate in orders',
  of: (s) => 100 * s.timesCapacity,
  atLeast,
});
const figure = (what: string, bound: Bound): Target => ({
  what,
  of: ({ round }) => round.figures[what],
  ...bound,
});
const memory = ['server', 'worker'].map(
  (name): Target => ({
    what: `${name}'s peak memory, MB`,
    of: ({ round }) => round.usage[name]?.peakMb,
    atMost: 300,
  }),
);

const stampede = (cold: boolean): Omit<Scenario, 'about' | 'sides' | 'rounds'> => ({
  counts: 'buyers answered',
  run: (side, { many }) =>
    loads.stampede(side, { size: many(50_000), seconds: 300, connections: many(5000), cold }, many(1000)),
  targets: [figure(loads.WINNERS_P99, { atMost: 1000 }), figure(loads.OVERTAKEN, { atMost: 0 }), ...memory],
});

/** `orders` comes first, because later ones need its rate. */
export const scenarios = {
  orders: {
    about: 'one item, everyone wins, 500 connections',
    counts: ORDERS,
    sides: ALL,
    rounds: 3,
    run: (side, sizing) => loads.sell(side, timed(sizing, 500)),
    targets: [timesBaseline(20), ...memory],
  },
  fresh: {
    about: 'one item, everyone wins, a new connection for each of 500 buyers at a time',
    counts: ORDERS,
    sides: ALL,
    rounds: 3,
    run: (side, sizing) => loads.sell(side, { ...timed(sizing, 500), fresh: true }),
    targets: [timesBaseline(15), ...memory],
  },
  stampede: {
    ...stampede(false),
    about: '50,000 buyers, 1,000 units, 5,000 open connections',
    sides: ALL,
    rounds: 3,
    targets: [timesBaseline(6), ...stampede(false).targets],
  },
  reads: {
    about: "one sale's details, 200 connections",
    counts: 'requests',
    sides: ALL,
    rounds: 3,
    run: (side, sizing) =>
      loads.read(side, { ...timed(sizing, 200), size: Infinity, seconds: sizing.seconds * 0.75 }),
    targets: [timesBaseline(6), ...memory],
  },
  drain: {
    about: 'the worker alone, on a backlog of a few seconds of work',
    counts: ORDERS,
    sides: ['product', 'baseline'],
    rounds: 3,
    run: (side, { many }) => loads.drain(side, many(side.name === 'product' ? 50_000 : 1200)),
    targets: [timesBaseline(60), ...memory],
  },
  polling: {
    // Each polls first after 250 ms, so 500 at a time could never order more than 2,000 a second.
    about: 'one item, everyone wins, 2,000 buyers at a time who poll and never ask to wait',
    counts: ORDERS,
    sides: ['product', 'baseline'],
    rounds: 1,
    run: (side, sizing) => loads.sell(side, timed(sizing, 2000), { follow: 'poll' }),
    targets: [timesBaseline(10), ...memory],
  },
  cold: {
    ...stampede(true),
    about: 'the stampede, with its 5,000 connections opened in the first instant',
    sides: ['product'],
    rounds: 1,
  },
  steady: {
    about: 'an open loop at half the rate of orders, timed from planned arrival',
    counts: ORDERS,
    sides: ['product'],
    rounds: 1,
    needsCapacity: true,
    run(side, { capacity, seconds }) {
      const perSecond = capacity / 2;
      return loads.sell(side, {
        size: Math.ceil(perSecond * seconds * 2),
        seconds: 300,
        connections: 1000,
        perSecond,
      });
    },
    targets: [{ what: 'p99, ms', of: ({ round }) => round.latency?.p99Ms, atMost: 50 }],
  },
  lone: {
    about: 'one buyer at a time on an idle system',
    counts: ORDERS,
    sides: ['product'],
    rounds: 1,
    run: (side, { many }) =>
      loads.sell(side, { size: many(100), seconds: 300, connections: 1, perSecond: 25 }),
    targets: [{ what: 'p50, ms', of: ({ round }) => round.latency?.p50Ms, atMost: 15 }],
  },
  overload: {
    about: 'an open loop at three times the rate of orders, up to 15,000 connections',
    counts: ORDERS,
    sides: ['product'],
    rounds: 1,
    needsCapacity: true,
    run(side, { capacity, many, seconds }) {
      const plan = { perSecond: 3 * capacity, seconds: 3 * seconds, connections: many(15_000) };
      return loads.overload(side, { ...plan, size: Math.ceil(plan.perSecond * plan.seconds) });
    },
    targets: [
      percentOfOrders(80),
      figure(loads.SHED, { atLeast: 1 }),
      figure(loads.MEMORY_GROWTH, { atMost: 10 }),
    ],
  },
  envelope: {
    about: 'one envelope of 100,000 shares, 500 connections',
    counts: 'committed shares',
    sides: ['product'],
    rounds: 1,
    needsCapacity: true,
    run: (side, { many }) => loads.hotEnvelope(side, many(100_000), many(500)),
    targets: [percentOfOrders(90), ...memory],
  },
  envelopes: {
    about: '5,000 envelopes of 10 shares claimed at once, 500 connections',
    counts: 'committed shares',
    sides: ['product'],
    rounds: 1,
    needsCapacity: true,
    run: (side, { many }) => loads.smallEnvelopes(side, many(5000), many(500)),
    targets: [percentOfOrders(40), figure(loads.KEYS_LEFT, { atMost: 0 }), ...memory],
  },
} satisfies Record<string, Scenario>;

export type ScenarioName = keyof typeof scenarios;
