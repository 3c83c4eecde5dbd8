import { byId } from '../../core/collections.ts';
import { readProgress, reportProgress } from '../../db/consumers.ts';
import { readShop } from '../../db/shop.ts';
import type { Engine } from '../engine.ts';
import type { Consumer } from './consumer.ts';
import type { Publisher } from './publisher.ts';

/** A message that has left the queue reaches its worker within this time. */
const DELIVERY_MS = 100;
/**
 * A consumer that does not report has lost its messages by then: a worker without MySQL hands them back, and the broker
 * drops a frozen one. What the broker still counts after that was on a node that has died.
 */
const PHANTOM_MS = 7000;

/** Gives a time on MySQL's clock before which every queued ticket has been settled or deferred, by whichever worker. */
export type QueueProgress = () => Promise<number>;

/**
 * An empty queue is not enough, since the broker does not count what it has handed to workers. So one worker notes when
 * the queue was empty and who was consuming, and waits for each of those to report that it has got past that moment.
 * If one of them goes, its messages return to the queue, and this starts again.
 *
 * Every worker calls this twice a second, and more often while it waits for the answer. It never waits: each call takes the next step.
 */
export function queueProgress({ db }: Engine, publisher: Publisher, consumer: Consumer): QueueProgress {
  let settledUntil = 0;
  let probe: { dryAt: number; deliveredAt: number; sessions: string[] } | undefined;
  let own = { session: consumer.session, doneUntil: 0, next: { onOurClock: 0, onMysqls: 0 } };

  let unheard = { count: 0, since: 0 };

  /** Whether every consumer that could have messages has reported. */
  function areAllHeard(count: number): boolean {
    unheard = { count, since: count > unheard.count ? performance.now() : unheard.since };
    return count === 0 || (count > 0 && performance.now() - unheard.since > PHANTOM_MS);
  }

  async function report(now: number): Promise<void> {
    const { session } = consumer;
    const next = { onOurClock: Date.now(), onMysqls: now };
    if (session !== own.session) own = { session, doneUntil: 0, next };
    else if (consumer.isDoneBefore(own.next.onOurClock))
      own = { session, doneUntil: own.next.onMysqls, next };
    if (session) await reportProgress(db, session, own.doneUntil);
  }

  async function step(): Promise<number> {
    const { now } = await readShop(db);
    await report(now);
    const reports = byId(await readProgress(db));
    if (probe) {
      const { dryAt, deliveredAt, sessions } = probe;
      const isPast = sessions.every((id) => (reports.get(id)?.doneUntil ?? 0) >= deliveredAt);
      if (isPast) settledUntil = dryAt;
      if (isPast || !sessions.every((id) => reports.has(id))) probe = undefined;
    }
    const consumers = probe ? undefined : await publisher.consumersIfDry();
    if (consumers !== undefined && areAllHeard(consumers - reports.size)) {
      probe = {
        dryAt: now,
        deliveredAt: (await readShop(db)).now + DELIVERY_MS,
        sessions: [...reports.keys()],
      };
    }
    return settledUntil;
  }

  let running: Promise<number> | undefined;
  return () => (running ??= step().finally(() => (running = undefined)));
}
