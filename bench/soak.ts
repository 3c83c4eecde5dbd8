// Sells at a steady rate for a long time, and fails if anything that should stay level grows.
import assert from 'node:assert/strict';
import { Command } from 'commander';
import type { Audit } from '../core/api/operations.ts';
import { formatCounts } from '../scripts/load/figures.ts';
import { startShop } from './breadth/shop.ts';
import { until } from './ledger.ts';
import { describeMachine, type Rig, withRig } from './rig.ts';
import { type Side, startSide } from './side.ts';
import { formatGrowth, formatLevels, growthOf, type Levels, readLevels } from './soak/levels.ts';
import { runWave, WAVE_SECONDS } from './soak/wave.ts';

const SAMPLE_EVERY_MS = 2000;

async function expectAllSettled(side: Side, delivered: Set<unknown>): Promise<void> {
  const { db } = side;
  assert(db);
  await until(
    'every drop to finish',
    async () => !(await db('drops').whereNot('phase', 'finished').first()),
    60,
  );
  const events: string[] = await db('events').pluck('id');
  await until('every event to arrive', async () => events.every((id) => delivered.has(id)), 60);
  const { ok, drops } = await side.admin<Audit>('GET', '/api/admin/audit');
  assert(ok, JSON.stringify(drops.filter((drop) => !drop.ok)));
  console.log(
    `All ${drops.length} drops finished and passed the audit, and all ${events.length} events arrived.`,
  );
}

async function soak(rig: Rig, minutes: number, perSecond: number): Promise<boolean> {
  console.log(Object.values(await describeMachine(rig)).join(', '));
  const shop = await startShop();
  const side = await startSide(rig, 'product', 'soak', shop.withWebhooks);
  const samples: Promise<Levels>[] = [];
  const sampler = setInterval(() => samples.push(readLevels(side)), SAMPLE_EVERY_MS);
  const outcomes: Record<string, number> = {};
  try {
    for (let seconds = WAVE_SECONDS; seconds <= minutes * 60; seconds += WAVE_SECONDS) {
      for (const outcome of await runWave(side, perSecond)) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
      const latest = await samples.at(-1);
      if (latest && seconds % 60 === 0) console.log(`Minute ${seconds / 60}. ${formatLevels(latest)}`);
    }
    clearInterval(sampler);
    const growth = growthOf(await Promise.all(samples));
    console.log(`\n${formatGrowth(growth)}\n\nOutcomes: ${formatCounts(outcomes)}`);
    // A load that was turned away would leave every level flat.
    for (const outcome of ['paid', 'ordered', 'sold_out', 'claimed', 'streamed'])
      assert(outcomes[outcome], `No visitor ended as ${outcome}`);
    await expectAllSettled(side, shop.eventIds);
    return growth.every(({ level }) => level);
  } finally {
    clearInterval(sampler);
    await side.stop();
    shop.stop();
  }
}

const program = new Command('npm run soak --')
  .option('--minutes <n>', 'how long it runs; under ten, warming up looks like growth', Number, 20)
  .option('--per-second <n>', 'new buyers a second', Number, 200);
const { minutes, perSecond } = program.parse().opts<{ minutes: number; perSecond: number }>();
if (!(minutes >= 1 && perSecond >= 10)) program.error('Give at least 1 minute and 10 buyers a second.');

const level = await withRig(undefined, (rig) => soak(rig, minutes, perSecond));
console.log(level ? 'Nothing grew.' : 'FAILED: something grew.');
process.exitCode = level ? 0 : 1;
