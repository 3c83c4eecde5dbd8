import { Crowd } from '../../scripts/load/crowd.ts';
import { latencyOf } from '../../scripts/load/latency.ts';
import { openSales } from '../drops.ts';
import { buyersOf } from '../round.ts';
import type { Trial } from './trial.ts';

/** Sends 50 buyers a second to another sale while `work` runs, and records how they fared. */
export async function withPassersBy(trial: Trial, work: () => Promise<void>): Promise<void> {
  const { side } = trial;
  const other = await openSales(side, { stock: 100_000 });
  const passersBy = new Crowd(side.url, { size: 100_000, seconds: 600, connections: 200, perSecond: 50 });
  const passing = passersBy.run(buyersOf(side, other, { follow: 'wait' }));
  await work().finally(() => passersBy.stop());

  // Those still waiting at the end count with the time that they had waited.
  const { visits, seconds } = await passing;
  const timing = { count: visits.length, seconds, latency: latencyOf(visits), usage: {} };
  await trial.record('buy in another sale meanwhile', async () => timing, { p99Ms: 100 });
}
