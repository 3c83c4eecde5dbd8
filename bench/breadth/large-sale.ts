import assert from 'node:assert/strict';
import type { Result } from '../../core/api/claims.ts';
import type { Audit } from '../../core/api/operations.ts';
import { apiClient } from '../../scripts/load/api-client.ts';
import { type Drops, inSeconds, openSales } from '../drops.ts';
import { until } from '../ledger.ts';
import { LONG_WINDOW, payAll } from './paying.ts';
import type { Trial } from './trial.ts';

const LINE_FEED = 10;

function download(trial: Trial, name: string, path: string, rows: number): Promise<void> {
  const { url, rig } = trial.side;
  async function countLines(): Promise<void> {
    const { body } = await fetch(url + path, {
      headers: { authorization: `Bearer ${rig.secrets.SECKILL_ADMIN_TOKEN}` },
    });
    let lines = 0;
    for await (const bytes of body as AsyncIterable<Uint8Array>) {
      for (let at = bytes.indexOf(LINE_FEED); at >= 0; at = bytes.indexOf(LINE_FEED, at + 1)) lines += 1;
    }
    assert.equal(lines, rows + 1, `${path} has ${lines} lines for ${rows} rows`);
  }
  return trial.time(name, rows, countLines, { megabytes: 300 });
}

/** Takes the sale's keys out of Redis, and times how long one of its buyers then goes without their order. */
async function rebuildGate(trial: Trial, { ids, paths }: Drops, orders: number): Promise<void> {
  const { url, rig } = trial.side;
  const buyer = apiClient(url, rig.tokens.take());
  await buyer('POST', (await buyer<{ path: string }>('POST', `${paths[0]}/path`)).path);
  const isOrdered = async (): Promise<boolean> =>
    (await buyer<Result>('GET', `${paths[0]}/result`).catch(() => undefined))?.status === 'ordered';
  await until('the order', isOrdered);

  await rig.redis.unlink(await rig.redis.keys(`*${ids[0]}*`));
  await trial.time('rebuild its gate', orders, () => until('the gate', isOrdered, 300, 250), { seconds: 10 });
}

export async function million(trial: Trial): Promise<void> {
  const { side } = trial;
  const [orders, more] = [trial.many(1_000_000), trial.many(40_000)];
  const from = inSeconds(0);
  const drops = await openSales(side, { stock: 2 * orders, ...LONG_WINDOW });
  const sale = `/api/admin/sales/${drops.ids[0]}`;
  const visits = await trial.buy('place the orders', drops, orders);
  await trial.time('list the unpaid ones', 1, () => side.admin('GET', `${sale}/orders?status=unpaid`));
  await payAll(trial, drops, visits);
  await trial.buy('buy on top of them', drops, more);

  for (const view of ['live', 'orders'])
    await trial.time(`its ${view} view`, 1, () => side.admin('GET', `${sale}/${view}`));
  await trial.time('search for its cancelled orders', 1, () =>
    side.admin('GET', `/api/admin/orders?saleId=${drops.ids[0]}&status=cancelled`),
  );
  await download(trial, 'orders.csv', `${sale}/orders.csv`, orders + more);
  await download(trial, 'statement.csv', `/api/admin/statement.csv?from=${from}`, orders);
  await rebuildGate(trial, drops, orders + more);
  await trial.time('audit', orders + more, async () => {
    const audit = await side.admin<Audit>('GET', `/api/admin/audit?id=${drops.ids[0]}`);
    assert(audit.ok, JSON.stringify(audit));
  });
}

/** The one way to make Redis drop a large gate on demand. */
export async function removal(trial: Trial): Promise<void> {
  const stock = trial.many(100_000);
  const drops = await openSales(trial.side, { stock, rehearsal: true });
  await trial.buy('place the orders', drops, stock);
  await trial.time('delete the sale, until its last row is gone', stock, async () => {
    await trial.side.admin('DELETE', `/api/admin/sales/${drops.ids[0]}`);
    const rows = trial.db('claims').where('drop_id', `${drops.prefix}0`);
    await until('its rows to go', async () => !(await rows.clone().first('id')));
  });
}
