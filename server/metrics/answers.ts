import { refusals } from '../../core/refusal.ts';
import type { Observer } from '../http/dispatcher.ts';
import type { Route } from '../http/route.ts';

/** The upper bounds of the histogram's buckets. One more bucket takes whatever is slower. */
export const BOUNDS_MS = [5, 25, 100, 250, 500, 1000, 2000, 5000];

type Timing = { route: string; buckets: number[]; totalMs: number };
export type AnswerCounts = { outcomes: [outcome: string, calls: number][]; timings: Timing[] };

/** Counts the answers of one process in plain numbers: prom-client would hash labels for each request. */
export class Answers {
  // All start at zero, since Prometheus does not see the rise by which a counter first appears.
  readonly #outcomes = new Map(['ok', ...Object.keys(refusals)].map((outcome) => [outcome, 0]));
  readonly #timings = new Map<Route, Timing>();

  readonly observe: Observer = (route, outcome, ms) => {
    this.#outcomes.set(outcome, (this.#outcomes.get(outcome) ?? 0) + 1);
    const timing = this.#timings.get(route) ?? this.#startTiming(route);
    let bucket = 0;
    while (bucket < BOUNDS_MS.length && ms > (BOUNDS_MS[bucket] as number)) bucket++;
    (timing.buckets[bucket] as number)++;
    timing.totalMs += ms;
  };

  counts(): AnswerCounts {
    return { outcomes: [...this.#outcomes], timings: [...this.#timings.values()] };
  }

  #startTiming(route: Route): Timing {
    const buckets = [...BOUNDS_MS, Infinity].map(() => 0);
    const timing = { route: `${route.method.toUpperCase()} ${route.path}`, buckets, totalMs: 0 };
    this.#timings.set(route, timing);
    return timing;
  }
}
