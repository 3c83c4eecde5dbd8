import assert from 'node:assert/strict';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Result } from '../../core/api/claims.ts';
import { apiClient } from '../../scripts/load/api-client.ts';
import { Crowd } from '../../scripts/load/crowd.ts';
import { claim } from '../../scripts/load/journey.ts';
import { LOOPBACK } from '../../scripts/services/ports.ts';
import { inSeconds, openSales } from '../drops.ts';
import { unitsSold, until } from '../ledger.ts';
import type { Trial } from './trial.ts';

const ROUND_TRIPS_MS = [10, 150];
/** Of each sale: the buyers on each line, and the units. */
const [BUYERS, STOCK] = [20, 10];

/** A way to the server on which every byte, in each direction, takes half the round trip. */
async function startSlowLine(port: number, roundTripMs: number): Promise<Server> {
  function relay(from: Socket, to: Socket): void {
    from.on('data', (bytes) => setTimeout(() => to.write(bytes), roundTripMs / 2));
    from.on('close', () => setTimeout(() => to.destroy(), roundTripMs / 2)).on('error', () => {});
  }
  const line = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: LOOPBACK, port, noDelay: true });
    relay(client, server);
    relay(server, client);
  });
  await once(line.listen(0, LOOPBACK), 'listening');
  return line;
}

/** All buyers click together as soon as they may. Gives the units that those on each line won. */
async function race({ side, db }: Trial, urls: string[], mode: string): Promise<number[]> {
  const drops = await openSales(side, {
    stock: STOCK,
    mode,
    ...(mode === 'queue' && { startsAt: inSeconds(1) }),
  });
  const drop = drops.paths[0] as string;
  const halves = urls.map((url) => ({
    crowd: new Crowd(url, { size: BUYERS, seconds: 10, connections: BUYERS }),
    tokens: Array.from({ length: BUYERS }, () => side.rig.tokens.take()),
  }));
  await Promise.all(
    halves.map(({ crowd, tokens }) =>
      crowd.run((visit) => claim(visit, { drop, token: tokens[visit.index] as string, follow: 'wait' })),
    ),
  );
  await until('the orders', async () => (await unitsSold(db, drops)) === STOCK);
  // The gate has them a moment after the ledger.
  await sleep(100);
  const resultOf = (token: string): Promise<Result> => apiClient(side.url, token)('GET', `${drop}/result`);
  const results = await Promise.all(halves.map(({ tokens }) => Promise.all(tokens.map(resultOf))));
  return results.map((own) => own.filter(({ status }) => status === 'ordered').length);
}

export async function fairness(trial: Trial): Promise<void> {
  const lines = await Promise.all(ROUND_TRIPS_MS.map((ms) => startSlowLine(trial.side.server.port, ms)));
  const urls = lines.map((line) => `http://${LOOPBACK}:${(line.address() as AddressInfo).port}`);
  try {
    for (const mode of ['first_come', 'queue']) {
      const races: number[][] = [];
      while (races.length < trial.many(20)) races.push(await race(trial, urls, mode));
      assert.equal(
        races.flat().reduce((sum, won) => sum + won),
        STOCK * races.length,
      );
      for (const [line, ms] of ROUND_TRIPS_MS.entries()) {
        const count = races.reduce((sum, won) => sum + (won[line] as number), 0);
        const timing = { count, seconds: Number.NaN, latency: null, usage: {} };
        await trial.record(`${mode}: units won over a round trip of ${ms} ms`, async () => timing);
      }
    }
  } finally {
    for (const line of lines) line.close();
  }
}
