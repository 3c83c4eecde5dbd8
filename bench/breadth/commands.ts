import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inSeconds, openSales } from '../drops.ts';
import { runSeckill } from '../side.ts';
import type { Trial } from './trial.ts';

export async function commands(trial: Trial): Promise<void> {
  const { rig, env, server } = trial.side;
  const { ids } = await openSales(trial.side, { stock: 1 });
  for (const line of ['--help', 'token buyer-1', 'migrate', 'key list', `audit ${ids[0]}`]) {
    await trial.time(`seckill ${line}`, 1, () => runSeckill(rig, env, line.split(' ')));
  }
  await trial.record('seckill server, until it answers', async () => {
    await server.stop();
    const startedAt = performance.now();
    await server.start();
    return { count: 1, seconds: (performance.now() - startedAt) / 1000, latency: null, usage: {} };
  });
}

export async function catalogue(trial: Trial): Promise<void> {
  const { rig, env, admin } = trial.side;
  const sales = trial.many(10_000);
  const window = `${inSeconds(-60)},${inSeconds(6 * 3600)}`;
  const rows = Array.from(
    { length: sales },
    (_, index) => `item-${index},Item ${index},19.90,CNY,100,${window}`,
  );
  const file = join(rig.folder, 'catalogue.csv');
  writeFileSync(file, ['id,title,price,currency,stock,starts_at,ends_at', ...rows].join('\n'));

  for (const name of ['preload them', 'preload them again']) {
    await trial.time(name, sales, () => runSeckill(rig, env, ['preload', file]), { seconds: 10 });
  }
  for (const [name, path] of [
    ['read the list', '/api/sales?state=open'],
    ['read the front page', '/'],
  ] as const) {
    await trial.repeat(name, trial.many(10_000), () => ({ method: 'GET', path }));
  }
  await trial.time("read the console's list", 1, () => admin('GET', '/api/admin/sales'));
  const stock = trial.many(40_000);
  await trial.buy('buy in one more', await openSales(trial.side, { stock }), stock);
  await trial.time('audit everything', sales, () => runSeckill(rig, env, ['audit']));
}
