import { Writable } from 'node:stream';
import { namespaceOf } from '../../core/settings.ts';
import { Gate } from '../../engine/gate/gate.ts';
import { connectRedis } from '../../engine/redis/connect.ts';
import { createLog } from '../../engine/log.ts';
import { clientOf } from '../support/client.ts';
import { undelivered } from './checks/events.ts';
import { openLedger } from './ledger.ts';

/** The loops that apply deadlines come by five times a second, so in good health one is always a little past. */
const OVERDUE_MS = 1000;

/** Looks into the stores of a deployment that has been healed, for what it still owes the crowd. */
export async function openObserver(site, crowd) {
  const unheard = createLog('observer', new Writable({ write: (_line, _encoding, done) => done() }));
  const { redis } = await connectRedis(site.env.REDIS_URL, unheard);
  const gate = new Gate(redis, namespaceOf(site.env));
  const ledger = await openLedger(site.env.MYSQL_URL);
  const read = () => ledger.read(crowd.drops.map(({ id }) => id));

  async function* inTheStores() {
    const now = Date.now();
    const rows = await read();
    for (const { id, version, phase } of rows.drops.filter((row) => row.phase !== 'finished')) {
      const state = await gate.state(id);
      if (state.version !== version || state.heldUntil) yield `the gate of ${id} is shut or behind`;
      if (state.queuedTickets + state.queuedUnits > 0) yield `${id} has pending tickets`;
      const { startsAt, endsAt, mode } = crowd.drops.find((drop) => drop.id === id).terms;
      const hasEntries = rows.claims.some(({ dropId, status }) => dropId === id && status === 'entered');
      if (mode === 'queue' && hasEntries && Date.parse(startsAt) < now - OVERDUE_MS)
        yield `${id} has not been shuffled`;
      if (phase !== 'closed' && Date.parse(endsAt) < now - OVERDUE_MS) yield `${id} has not been closed`;
    }
    // After an outage a sale puts its deadlines off, for the shop's retries.
    const dueAt = ({ dropId, payBy }) => Math.max(payBy, rows.drops.find(({ id }) => id === dropId).payDueAt);
    if (rows.claims.some((row) => row.status === 'unpaid' && dueAt(row) < now - OVERDUE_MS))
      yield 'an order has not expired';
    yield* undelivered({ drops: crowd.drops, ledger: rows, events: site.receiver.events });
  }

  async function* inTheProcesses() {
    for (const url of site.serverUrls) {
      const { body } = await clientOf(url).get('/readyz');
      if (!(body.redis && body.mysql && body.rabbitmq)) yield `${url} reports ${JSON.stringify(body)}`;
    }
    yield* (await site.ailments?.()) ?? [];
  }

  return {
    read,
    /** The first thing that is not settled, if there is one. */
    async unsettled() {
      const [first] = crowd.unanswered;
      const last = first && JSON.stringify(crowd.calls.findLast(({ userId }) => userId === first));
      if (first) return `no final answer for ${[...crowd.unanswered].join(', ')}. The last call: ${last}`;
      return (await inTheStores().next()).value ?? (await inTheProcesses().next()).value;
    },
    /** The first thing that will still change by itself, if there is one. */
    async unfinished() {
      const { drops, claims } = await read();
      if (claims.some(({ status }) => status === 'unpaid')) return 'an order is unpaid';
      const has = (id, wanted) => claims.some(({ dropId, status }) => dropId === id && status === wanted);
      return crowd.drops.find(({ id, name }) => {
        const { phase, remaining } = drops.find((row) => row.id === id);
        if (name === 'queue') return has(id, 'entered') || (remaining > 0 && has(id, 'waiting'));
        return ['raffle', 'envelope'].includes(name) && ['running', 'drawing'].includes(phase);
      })?.id;
    },
    close() {
      redis.disconnect();
      ledger.close();
    },
  };
}
