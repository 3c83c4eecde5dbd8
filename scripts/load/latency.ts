import type { Visit } from './visit.ts';

export type Latency = { p50Ms: number; p99Ms: number; maxMs: number };

/** From arrival to the final answer, by nearest rank. Null for nobody. */
export function latencyOf(visits: Visit[]): Latency | null {
  if (visits.length === 0) return null;
  const sorted = Float64Array.from(visits, (visit) => visit.endedAt - visit.arrivedAt).sort();
  const at = (share: number): number => Number(sorted[Math.ceil(share * sorted.length) - 1]?.toFixed(1));
  return { p50Ms: at(0.5), p99Ms: at(0.99), maxMs: at(1) };
}
