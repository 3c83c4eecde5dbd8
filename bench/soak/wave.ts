import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Crowd, type Journey } from '../../scripts/load/crowd.ts';
import { request } from '../../scripts/load/journey.ts';
import { inSeconds, MEAN_SHARE_MINOR, openSales, PRICE_MINOR } from '../drops.ts';
import { buyersOf } from '../round.ts';
import type { Side } from '../side.ts';

export const WAVE_SECONDS = 20;
const ENVELOPES = 10;
const STREAMS_PER_SECOND = 5;

async function arrive(side: Side, perSecond: number, journey: Journey, fresh = false): Promise<string[]> {
  const plan = { size: Infinity, seconds: WAVE_SECONDS, connections: 100, perSecond, fresh };
  const { visits } = await new Crowd(side.url, plan).run(journey);
  return visits.map(({ outcome }) => outcome);
}

/** Half of the winners pay. The others' units come back and are sold again, until none are left. */
async function sell(side: Side, perSecond: number): Promise<string[]> {
  const stock = Math.ceil((perSecond * WAVE_SECONDS) / 3);
  const sale = await openSales(side, { stock, endsAt: inSeconds(WAVE_SECONDS), payWithinSeconds: 3 });
  const [waiting, polling] = [
    buyersOf(side, sale, { follow: 'wait' }),
    buyersOf(side, sale, { follow: 'poll' }),
  ];
  return arrive(side, perSecond, async (visit) => {
    await request(visit, { method: 'GET', path: sale.paths[0] as string });
    const outcome = await (visit.index % 5 === 0 ? polling : waiting)(visit);
    if (outcome !== 'ordered' || visit.index % 2 === 0) return outcome;
    const payment = await request(visit, {
      method: 'POST',
      path: `/api/admin/orders/${visit.claimId}/pay`,
      token: side.rig.secrets.SECKILL_ADMIN_TOKEN,
      json: { reference: `payment-${visit.claimId}`, amountMinor: PRICE_MINOR },
    });
    return payment === 'ok' ? 'paid' : payment;
  });
}

/** The small envelopes are emptied and the large ones refunded. Each claimer opens a new connection. */
async function handOut(side: Side, perSecond: number): Promise<string[]> {
  const paths: string[] = [];
  for (let size = 1; size <= ENVELOPES; size++) {
    const shares = Math.ceil((2 * size * perSecond * WAVE_SECONDS) / ENVELOPES ** 2);
    const { id } = await side.admin<{ id: string }>('POST', '/api/admin/envelopes', {
      senderId: 'sender-1',
      amountMinor: shares * MEAN_SHARE_MINOR,
      currency: 'CNY',
      shares,
      endsAt: inSeconds(WAVE_SECONDS),
    });
    paths.push(`/api/envelopes/${id}`);
  }
  return arrive(side, perSecond, buyersOf(side, { paths }, { follow: 'wait' }), true);
}

/** Each listener stays for five seconds, and leaves without a goodbye. */
const listen = (side: Side): Promise<string[]> =>
  Promise.all(
    Array.from({ length: STREAMS_PER_SECOND * (WAVE_SECONDS - 5) }, async (_, index) => {
      await sleep((index * 1000) / STREAMS_PER_SECOND);
      const [stream] = (await once(get(`${side.url}/api/stream`), 'response')) as [IncomingMessage];
      let heard = false;
      stream.on('data', (bytes: Buffer) => (heard ||= bytes.includes('event: sale')));
      await sleep(5000);
      stream.destroy();
      return heard ? 'streamed' : 'heard_nothing';
    }),
  );

/** A short sale, some envelopes and some streams, all at once. Gives each visitor's outcome. */
export const runWave = async (side: Side, perSecond: number): Promise<string[]> =>
  (await Promise.all([sell(side, perSecond * 0.8), handOut(side, perSecond * 0.2), listen(side)])).flat();
