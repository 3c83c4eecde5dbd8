import { Counter, Histogram, type MetricObjectWithValues, type MetricValue, Registry } from 'prom-client';
import { refusalStatuses } from '../../core/refusal.ts';
import { nameOf, type Route } from '../http/route.ts';

/** A metric as prom-client passes it between processes. */
export type Metric = MetricObjectWithValues<MetricValue<string>>;

/** Counts and times the answers of one process. */
export class Answers {
  readonly #registry = new Registry();
  readonly #outcomes = new Counter({
    name: 'seckill_answers_total',
    help: 'Calls answered, as ok or with a refusal code',
    labelNames: ['outcome'],
    registers: [this.#registry],
  });
  readonly #seconds = new Histogram({
    name: 'seckill_answer_seconds',
    help: 'Time to answer, any wait included',
    labelNames: ['route'],
    buckets: [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 5],
    registers: [this.#registry],
  });
  readonly #labels = new Map<Route, { route: string }>();

  constructor() {
    // All start at zero, since Prometheus does not see the rise by which a counter first appears.
    for (const outcome of ['ok', ...Object.keys(refusalStatuses)]) this.#outcomes.inc({ outcome }, 0);
  }

  count(route: Route, outcome: string, ms: number): void {
    let labels = this.#labels.get(route);
    if (!labels) this.#labels.set(route, (labels = { route: nameOf(route) }));
    this.#outcomes.inc({ outcome });
    this.#seconds.observe(labels, ms / 1000);
  }

  read(): Promise<Metric[]> {
    return this.#registry.getMetricsAsJSON();
  }
}
