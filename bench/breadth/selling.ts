import { type Drops, openSales } from '../drops.ts';
import { until } from '../ledger.ts';
import { timeClaims } from '../round.ts';
import type { Shop } from './shop.ts';
import type { Trial } from './trial.ts';

/** A few seconds of buying, the same in every shape so that their rates compare. */
export const BUYERS = 40_000;

/** Verified against the ledger, unlike `Trial.buy`, which only fills a sale. */
export async function sell(
  trial: Trial,
  name: string,
  drops: Drops,
  size: number,
  quantity = 1,
): Promise<void> {
  await trial.record(name, async () => {
    const [round] = await timeClaims(trial.side, drops, trial.planFor(size), { follow: 'wait', quantity });
    return round;
  });
}

export async function plain(trial: Trial): Promise<void> {
  const stock = trial.many(BUYERS);
  await sell(trial, 'buy one unit', await openSales(trial.side, { stock }), stock);
  await sell(
    trial,
    'buy three units',
    await openSales(trial.side, { stock: 3 * stock, maxPerBuyer: 3 }),
    stock,
    3,
  );
}

export async function manySales(trial: Trial): Promise<void> {
  const [sales, stock] = [trial.many(1000), BUYERS / 1000];
  const drops = await openSales(trial.side, { stock }, sales);
  await trial.repeat('read their details', trial.many(BUYERS), (index) => ({
    method: 'GET',
    path: drops.paths[index % sales] as string,
  }));
  await sell(trial, 'buy across them', drops, sales * stock);
}

export async function webhooks(trial: Trial, shop: Shop): Promise<void> {
  const stock = trial.many(BUYERS);
  const drops = await openSales(trial.side, { stock });
  await until(
    'the events of the warm-up',
    async () => !(await trial.db('events').where('status', 'pending').first()),
  );
  shop.eventIds.clear();
  await sell(trial, 'buy', drops, stock);
  await trial.time('deliver the events that are left', stock - shop.eventIds.size, () =>
    until('an event for every order', async () => shop.eventIds.size >= stock),
  );
}

/** Half the usual crowd, because RSA takes the client half a millisecond to sign each token. */
export async function jwks(trial: Trial): Promise<void> {
  const stock = trial.many(BUYERS / 2);
  await sell(trial, 'buy', await openSales(trial.side, { stock }), stock);
}
