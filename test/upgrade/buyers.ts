import { setTimeout as sleep } from 'node:timers/promises';
import { times } from '../support/answers.ts';
import { eventually } from '../support/eventually.ts';
import { pay } from './calls.ts';

const AT_ONCE = 8;
/** Leaves the processor to the upgrade itself. */
const PAUSE_MS = 80;
/** Should a test hang, the buyers go home by themselves. */
const LONGEST_MS = 300_000;
/** While both versions run, each try may meet the other one. */
const MAX_TRIES = 30;

/**
 * Buyers who keep coming until `stop()`. Of the sale `plenty` they pay for, cancel or keep their orders, and
 * of `scarce` they cancel each, so that its few units change hands all the time. No call is repeated except
 * after `bad_path` while `mixed` is set. Any other surprise is one of the `mishaps`.
 */
export function startBuyers(deployment) {
  const shop = deployment.client(deployment.env.SECKILL_ADMIN_TOKEN, { patient: false });
  let until = Date.now() + LONGEST_MS;
  let visits = 0;

  function accept({ status, body }) {
    if (status >= 300) throw new Error(JSON.stringify(body));
    return body;
  }

  /** Undefined if the sale is sold out. */
  async function claim(buyer, saleId, headers) {
    for (let tries = 1; ; tries++, await sleep(PAUSE_MS)) {
      const wasMixed = crowd.mixed;
      let answer = await buyer.post(`/api/sales/${saleId}/path`, undefined, headers);
      if (answer.status === 200) answer = await buyer.post(answer.body.path, undefined, headers);
      const { code } = answer.body;
      if (code === 'sold_out' && saleId === 'scarce') return undefined;
      if (code !== 'bad_path' || !(wasMixed || crowd.mixed) || tries === MAX_TRIES) return accept(answer);
      crowd.badPaths++;
    }
  }

  async function visit(userId, index) {
    const buyer = deployment.buyer(userId, { patient: false });
    const saleId = index % 4 === 3 ? 'scarce' : 'plenty';
    const waiting = { prefer: 'wait=10' };
    // A new connection may reach either version, and a buyer who does not wait is told a ticket's id.
    const headers = { ...(index % 3 === 0 && { connection: 'close' }), ...(index % 5 < 3 && waiting) };
    let result = await claim(buyer, saleId, headers);
    if (!result) return;

    const id = result.ticketId ?? result.order?.id;
    for (let tries = 0; result.status === 'queued' && tries < MAX_TRIES; tries++)
      result = accept(await buyer.get(`/api/sales/${saleId}/result`, waiting));
    if (!id || result.order?.id !== id) throw new Error(`Ticket ${id} became ${JSON.stringify(result)}`);

    let { order } = result;
    if (index % 4 === 0) order = accept(await pay(shop, order));
    if (index % 2 === 1) order = accept(await buyer.post(`/api/orders/${id}/cancel`));
    crowd.orders.set(id, order);
  }

  const crowd = {
    /** Whether servers of two versions may be running. */
    mixed: false,
    badPaths: 0,
    mishaps: [],
    /** The last that each buyer heard of their order, by its id. */
    orders: new Map(),
    /** Waits until trade has gone on for a while, or something has gone wrong. */
    more(from = crowd.orders.size) {
      const isDone = () => crowd.orders.size >= from + 40 || crowd.mishaps.length > 0;
      return eventually(isDone, { withinMs: 60_000 });
    },
    async stop() {
      until = 0;
      await running;
    },
  };

  const running = times(AT_ONCE, async () => {
    for (; Date.now() < until; await sleep(PAUSE_MS)) {
      const index = visits++;
      await visit(`buyer-${index}`, index).catch(({ message, cause }) =>
        crowd.mishaps.push(`buyer-${index}: ${message} ${cause ?? ''}`),
      );
    }
  });
  return crowd;
}
