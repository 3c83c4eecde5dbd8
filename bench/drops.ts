import { randomBytes } from 'node:crypto';
import { Crowd } from '../scripts/load/crowd.ts';
import { request } from '../scripts/load/journey.ts';
import type { Call } from '../scripts/load/visit.ts';
import type { Side } from './side.ts';

/** The drops of one round. Their ids in the ledger start with `prefix`, and no others do. */
export type Drops = { prefix: string; ids: string[]; paths: string[]; json: object };

export const inSeconds = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();

export const PRICE_MINOR = 1990;
export const MEAN_SHARE_MINOR = 100;

/** Makes each call once with the admin token, many at a time. All must succeed. */
export async function callAsAdmin(side: Side, calls: Call[], connections: number): Promise<void> {
  const token = side.rig.secrets.SECKILL_ADMIN_TOKEN;
  const crowd = new Crowd(side.url, { size: calls.length, seconds: 3600, connections });
  const { outcomes } = await crowd.run((visit) => request(visit, { ...(calls[visit.index] as Call), token }));
  if (outcomes.ok !== calls.length) {
    throw new Error(`Calls such as ${calls[0]?.method} ${calls[0]?.path} got ${JSON.stringify(outcomes)}`);
  }
}

async function create(side: Side, kind: string, count: number, json: object): Promise<Drops> {
  const stem = randomBytes(4).toString('hex');
  const ids = Array.from({ length: count }, (_, index) => `${stem}-${index}`);
  const calls = ids.map((id) => ({ method: 'PUT', path: `/api/admin/${kind}s/${id}`, json }));
  await callAsAdmin(side, calls, 16);
  return { json, prefix: `${kind}:${stem}-`, ids, paths: ids.map((id) => `/api/${kind}s/${id}`) };
}

export function openSales(
  side: Side,
  fields: { stock: number; [field: string]: unknown },
  count = 1,
): Promise<Drops> {
  return create(side, 'sale', count, {
    title: 'Wireless headphones',
    description: 'Over-ear, with noise cancelling and forty hours of battery life.',
    priceMinor: PRICE_MINOR,
    currency: 'CNY',
    startsAt: inSeconds(-60),
    endsAt: inSeconds(6 * 3600),
    ...fields,
  });
}

export async function editSale(side: Side, { ids, json }: Drops, fields: object): Promise<void> {
  await side.admin('PUT', `/api/admin/sales/${ids[0]}`, { ...json, ...fields });
}

export function openEnvelopes(side: Side, shares: number, count = 1): Promise<Drops> {
  return create(side, 'envelope', count, {
    senderId: 'sender-1',
    amountMinor: shares * MEAN_SHARE_MINOR,
    currency: 'CNY',
    shares,
  });
}
