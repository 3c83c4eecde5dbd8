import { setTimeout as sleep } from 'node:timers/promises';
import type { Audit } from '../../core/api/operations.ts';
import type { AdminSale } from '../../core/api/sales.ts';
import type { ApiClient } from '../load/api-client.ts';

/** What the deployment itself says of the sale afterwards. */
export type Books = { sold: number; queued: number; audit: Audit };

/** Time for the connections to open and the last buyers to finish. A killed rehearsal's sale then ends by itself. */
const SPARE_SECONDS = 600;

/** Recovery from any fault is promised within ten seconds. */
const SETTLE_WITHIN_MS = 10_000;

export type MockSale = {
  stock: number;
  /** For how long buyers arrive. */
  seconds: number;
  /** Makes it a queue that starts after so many seconds. */
  queue?: number;
  ordersPerSecond?: number;
};

export const pathOf = (id: string): string => `/api/admin/sales/${id}`;

/** The server's clock may not be this machine's. */
export const serverNow = async (admin: ApiClient): Promise<number> =>
  Date.parse((await admin<{ now: string }>('GET', '/api/time')).now);

export async function openSale(
  admin: ApiClient,
  id: string,
  { stock, seconds, queue, ordersPerSecond }: MockSale,
): Promise<void> {
  const now = await serverNow(admin);
  const servingSeconds = (queue ?? 0) + (ordersPerSecond ? stock / ordersPerSecond : 0);
  await admin('PUT', pathOf(id), {
    title: 'Rehearsal',
    priceMinor: 100,
    currency: 'USD',
    stock,
    startsAt: new Date(now + (queue ?? -60) * 1000),
    endsAt: new Date(now + (seconds + servingSeconds + SPARE_SECONDS) * 1000),
    payWithinSeconds: null,
    rehearsal: true,
    ...(queue && { mode: 'queue', ordersPerSecond }),
  });
}

/** Waits for the last tickets, and for counts that are cached to catch up with the `told` winners. */
export async function closeBooks(admin: ApiClient, id: string, told: number): Promise<Books> {
  const deadline = performance.now() + SETTLE_WITHIN_MS;
  for (;;) {
    const { sold, queued } = await admin<AdminSale>('GET', pathOf(id));
    if ((queued === 0 && sold >= told) || performance.now() > deadline) {
      return { sold, queued, audit: await admin<Audit>('GET', `/api/admin/audit?id=${id}`) };
    }
    await sleep(100);
  }
}

/** A failure here is told apart from the rehearsal's own result, which it must not hide. */
export async function removeSale(admin: ApiClient, id: string): Promise<boolean> {
  try {
    await admin('DELETE', pathOf(id));
    return true;
  } catch (error) {
    console.error(`${(error as Error).message}\nThe mock sale is left. Remove it with DELETE ${pathOf(id)}`);
    return false;
  }
}
