import type { Readiness } from '../../core/api/operations.ts';
import { unique } from '../../core/collections.ts';
import { within } from '../../core/deadline.ts';
import { type Backlog, idsTakingTickets, readBacklog } from '../../db/backlog.ts';
import { probeWrite } from '../../db/probes.ts';
import type { Engine } from '../engine.ts';
import { parkedQueueOf, queueOf } from '../queue/link.ts';
import type { Publisher } from '../queue/publisher.ts';
import { probeScript } from '../redis/probe.ts';

const PATIENCE_MS = 700;
/** Taken from the ledger and from the watchlist each, so a scrape stays cheap with any number of drops. */
const MAX_GATES = 1000;

/** What the three stores tell of the work in hand. A part is undefined if its store did not answer. */
export type Vitals = {
  queuedTickets: number | undefined;
  messages: Record<'tickets' | 'parked', number> | undefined;
  backlog: Backlog | undefined;
};

export const ifAnswered = <Value>(read: Promise<Value>): Promise<Value | undefined> =>
  within(PATIENCE_MS, read, undefined).catch(() => undefined);

/**
 * With Redis alone a server still admits buyers, whose orders follow when the rest is back. A store counts only if it
 * would take a write: one that has been replaced still answers reads.
 */
export async function readReadiness({ redis, db }: Engine, publisher: Publisher): Promise<Readiness> {
  const [ran, wrote] = await Promise.all([ifAnswered(probeScript(redis)), ifAnswered(probeWrite(db))]);
  const ready = ran !== undefined;
  return { ready, redis: ready, mysql: wrote !== undefined, rabbitmq: publisher.link.channel !== undefined };
}

/** The watchlist names the busy drops while MySQL is away, which is just when tickets pile up. */
async function queuedTickets({ db, gate, watchlist }: Engine): Promise<number | undefined> {
  const lists = [idsTakingTickets(db, Date.now(), MAX_GATES), watchlist.sample(MAX_GATES)];
  const [running = [], watched] = await Promise.all(lists.map(ifAnswered));
  const gates =
    watched && (await ifAnswered(Promise.all(unique([...running, ...watched]).map((id) => gate.state(id)))));
  return gates?.reduce((sum, state) => sum + state.queuedTickets, 0);
}

async function messages(
  { namespace }: Engine,
  { link: { channel } }: Publisher,
): Promise<Vitals['messages']> {
  if (!channel) return undefined;
  return {
    tickets: (await channel.checkQueue(queueOf(namespace))).messageCount,
    parked: (await channel.checkQueue(parkedQueueOf(namespace))).messageCount,
  };
}

export async function readVitals(engine: Engine, publisher: Publisher): Promise<Vitals> {
  const [inGates, inQueues, backlog] = await Promise.all([
    queuedTickets(engine),
    ifAnswered(messages(engine, publisher)),
    ifAnswered(readBacklog(engine.db)),
  ]);
  return { queuedTickets: inGates, messages: inQueues, backlog };
}
