import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { formatRequest } from '../../scripts/load/visit.ts';
import { editSale, openSales } from '../drops.ts';
import { until } from '../ledger.ts';
import type { Trial } from './trial.ts';

/** A stock that no other event could mention. */
const NEW_STOCK = 987_654_321;

export async function streams(trial: Trial): Promise<void> {
  const { side } = trial;
  const { host, hostname, port } = new URL(side.url);
  const size = trial.many(10_000);
  const drops = await openSales(side, { stock: 100_000 });
  const sockets: Socket[] = [];
  const told = new Set<Socket>();

  async function listen(): Promise<void> {
    const socket = connect(Number(port), hostname);
    sockets.push(socket);
    socket.write(formatRequest(host, { method: 'GET', path: '/api/stream' }));
    const [head] = await once(socket, 'data');
    if (!String(head).startsWith('HTTP/1.1 200')) throw new Error(`A stream was refused: ${head}`);
    socket.on('data', (bytes) => bytes.includes(`"stock":${NEW_STOCK}`) && told.add(socket));
  }

  async function openAll(): Promise<void> {
    while (sockets.length < size)
      await Promise.all(Array.from({ length: Math.min(250, size - sockets.length) }, listen));
  }

  async function tellAll(): Promise<void> {
    await editSale(side, drops, { stock: NEW_STOCK });
    await until('every stream to tell of the change', async () => told.size === size, 30);
  }

  try {
    await trial.time('open them', size, openAll, { megabytes: 400 });
    await trial.buy('buy while they listen', drops, trial.many(20_000));
    await trial.time('tell all of a change', size, tellAll, { megabytes: 400 });
  } finally {
    for (const socket of sockets) socket.destroy();
  }
}
