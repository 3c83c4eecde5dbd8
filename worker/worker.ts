import { setMaxListeners } from 'node:events';
import { within } from '../core/deadline.ts';
import { type EngineSettings, OFF } from '../core/settings.ts';
import { checkAtStart } from '../engine/checks/services.ts';
import { Settler } from '../engine/claims/settle.ts';
import { openEngine } from '../engine/engine.ts';
import type { Log } from '../engine/log.ts';
import { Roster } from '../engine/monitoring/roster.ts';
import { ifAnsweredIn } from '../engine/outages.ts';
import { Consumer } from '../engine/queue/consumer.ts';
import { queueProgress } from '../engine/queue/progress.ts';
import { Publisher } from '../engine/queue/publisher.ts';
import { advanceDrops } from './advance-drops.ts';
import { CompareVersions } from './compare-versions.ts';
import { DeliverEvents } from './deliver-events.ts';
import { RunDraws } from './run-draws.ts';
import { expireOrders } from './expire-orders.ts';
import { keepRunning, type Loop } from './loop.ts';
import { prune } from './prune.ts';
import { ReopenGates } from './reopen-gates.ts';
import { RepublishTickets } from './republish-tickets.ts';
import { remind } from './send-reminders.ts';
import { settleDeferred } from './settle-deferred.ts';
import { SettleTickets } from './settle-tickets.ts';
import { sweepBlocks } from './sweep-blocks.ts';
import { watchLedger } from './watch-ledger.ts';
import { workOff } from './work-off.ts';

/** What is not done by then is done again by the next worker. */
const DRAIN_MS = 3000;

export async function startWorker(settings: EngineSettings, log: Log): Promise<{ stop(): Promise<void> }> {
  await checkAtStart(settings, log);
  const engine = await openEngine(settings, log);
  // Two connections: a broker that blocks publishers would block acks on the same one too.
  const consumer = new Consumer(engine);
  const publisher = new Publisher(engine);
  const close = async (): Promise<void> => {
    await Promise.all([consumer.link.stop(), publisher.link.stop()]);
    await engine.close();
  };
  await Promise.all([consumer.link.start(), publisher.link.start()]).catch(async (error: unknown) => {
    await close();
    throw error;
  });

  // A MySQL that is down does not hold up the start: the loop that watches it goes on trying.
  await ifAnsweredIn(1000, engine.shop.beat('worker'));

  const stopping = new AbortController();
  // Every loop sleeps on it.
  setMaxListeners(0, stopping.signal);
  const { SECKILL_WEBHOOK_URL: url, SECKILL_WEBHOOK_SECRET: secret } = settings;
  const deliver = url && url !== OFF && secret ? new DeliverEvents(engine, url, settings) : undefined;
  const settler = new Settler(engine);
  const settle = new SettleTickets(engine, consumer, settler, stopping.signal);
  const draw = new RunDraws(engine, stopping.signal);
  const republish = new RepublishTickets(engine, publisher, consumer);
  const progress = queueProgress(engine, publisher, consumer);
  const reopen = new ReopenGates(engine, progress);
  const loops: Loop[] = [
    settle,
    new CompareVersions(engine, (dropId, { heldUntil }) => {
      republish.watch(dropId);
      if (heldUntil !== null) reopen.watch(dropId, heldUntil);
    }),
    republish,
    reopen,
    settleDeferred(engine, settler),
    watchLedger(engine, consumer, progress),
    expireOrders(engine),
    workOff(engine),
    sweepBlocks(engine),
    remind(engine),
    advanceDrops(engine, progress),
    draw,
    prune(engine),
    ...(deliver ? [deliver] : []),
  ];
  const running = Promise.all(loops.map((loop) => keepRunning(loop, log, stopping.signal)));
  const roster = new Roster(engine, 'worker', async () => undefined);
  log.info('The worker is running');

  return {
    async stop(): Promise<void> {
      stopping.abort();
      consumer.wake();
      await within(
        DRAIN_MS,
        running.then(() => Promise.all([settle.finished(), draw.finished()])),
        undefined,
      );
      await Promise.all([deliver?.stop(), roster.leave()]);
      await close();
    },
  };
}
