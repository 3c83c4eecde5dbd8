import type { MetricObjectWithValues, MetricValue } from 'prom-client';
import { refusalStatuses } from '../../core/refusal.ts';
import { nameOf, type Route } from '../http/route.ts';

/** A metric as prom-client passes it between processes. */
export type Metric = MetricObjectWithValues<MetricValue<string>>;

const BOUNDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 5, Infinity];
const SECONDS = 'seckill_answer_seconds';

type Times = { counts: number[]; sum: number };

function samplesOf(route: string, { counts, sum }: Times): object[] {
  let total = 0;
  const buckets = BOUNDS.map((bound, index) => ({
    metricName: `${SECONDS}_bucket`,
    labels: { le: bound === Infinity ? '+Inf' : bound, route },
    value: (total += counts[index] as number),
  }));
  return [
    ...buckets,
    { metricName: `${SECONDS}_sum`, labels: { route }, value: sum },
    { metricName: `${SECONDS}_count`, labels: { route }, value: total },
  ];
}

/**
 * Counts and times the answers of one process. prom-client's own counter and histogram hash their labels on every
 * call, which took 2% of a busy server, so it is only given the totals.
 */
export class Answers {
  /** All start at zero, since Prometheus does not see the rise by which a counter first appears. */
  readonly #outcomes = new Map(
    ['ok', ...Object.keys(refusalStatuses)].map((outcome) => [outcome, { count: 0 }]),
  );
  readonly #times = new Map<Route, Times>();

  count(route: Route, outcome: string, ms: number): void {
    (this.#outcomes.get(outcome) as { count: number }).count++;
    let times = this.#times.get(route);
    if (!times) this.#times.set(route, (times = { counts: BOUNDS.map(() => 0), sum: 0 }));
    const seconds = ms / 1000;
    (times.counts[BOUNDS.findIndex((bound) => seconds <= bound)] as number)++;
    times.sum += seconds;
  }

  read(): Metric[] {
    const outcomes = [...this.#outcomes].map(([outcome, { count }]) => ({
      labels: { outcome },
      value: count,
    }));
    const times = [...this.#times].flatMap(([route, own]) => samplesOf(nameOf(route), own));
    return [
      metric('counter', 'answers_total', 'Calls answered, as ok or with a refusal code', outcomes),
      metric('histogram', 'answer_seconds', 'Time to answer, any wait included', times as Metric['values']),
    ];
  }
}

export const metric = (
  type: 'counter' | 'gauge' | 'histogram',
  name: string,
  help: string,
  values: Metric['values'],
): Metric => ({ name: `seckill_${name}`, type, help, values, aggregator: 'first' }) as unknown as Metric;
