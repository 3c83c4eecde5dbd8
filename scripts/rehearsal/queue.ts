// What happens between the crowd's arrival at a queue and its reading of the results.
import { setTimeout as sleep } from 'node:timers/promises';
import type { AdminSale } from '../../core/api/sales.ts';
import type { ApiClient } from '../load/api-client.ts';
import { pathOf, serverNow } from './mock-sale.ts';

/** The times count from the start, and are null if the queue never got so far. */
export type QueueFigures = {
  /** Those who came before the start. */
  shuffled: number;
  shuffledAfterSeconds: number | null;
  servedAfterSeconds: number | null;
};

const POLL_MS = 100;
/** A million entries are shuffled within a minute. */
const STANDSTILL_MS = 120_000;

/**
 * Follows the queue until the crowd has `arrived` and nobody who waits can be served, or until it stands still or
 * the rehearsal is `stopped`.
 */
export async function followQueue(
  admin: ApiClient,
  id: string,
  arrived: Promise<unknown>,
  stopped: Promise<void>,
): Promise<QueueFigures> {
  const is = { arriving: true, stopped: false };
  void Promise.allSettled([arrived]).then(() => (is.arriving = false));
  void stopped.then(() => (is.stopped = true));
  const { startsAt } = await admin<AdminSale>('GET', pathOf(id));
  const startAt = performance.now() + Date.parse(startsAt) - (await serverNow(admin));
  const figures: QueueFigures = { shuffled: 0, shuffledAfterSeconds: null, servedAfterSeconds: null };
  let last = { counts: '', at: startAt };
  let sold = 0;
  let soldAfterSeconds = 0;

  for (; !is.stopped && performance.now() - last.at < STANDSTILL_MS; await sleep(POLL_MS)) {
    if (performance.now() < startAt) continue;
    const wasArriving = is.arriving;
    const sale = await admin<AdminSale>('GET', pathOf(id));
    const seconds = Math.ceil(performance.now() - startAt) / 1000;
    const counts = [sale.entered, sale.queued, sale.waiting, sale.sold].join();
    if (counts !== last.counts || wasArriving) last = { counts, at: performance.now() };
    if (sale.sold > sold) [sold, soldAfterSeconds] = [sale.sold, seconds];
    if (sale.drawn === null || sale.entered > 0) continue;

    figures.shuffled = sale.drawn;
    figures.shuffledAfterSeconds ??= seconds;
    if (!wasArriving && sale.queued === 0 && (sale.remaining === 0 || sale.waiting === 0))
      return { ...figures, servedAfterSeconds: soldAfterSeconds };
  }
  return figures;
}
