import type { Consumer } from './consumer.ts';
import type { Publisher } from './publisher.ts';

/** A message that has left the queue reaches its worker within this time. */
const DELIVERY_MS = 100;

/** Gives a time before which every queued message has been settled here, or handed to another worker. */
export type QueueProgress = () => Promise<number>;

/** It never waits: each call takes the next step, so the time moves on while it is being asked for. */
export function queueProgress(publisher: Publisher, consumer: Consumer): QueueProgress {
  let dryAt = 0;
  let settledUntil = 0;
  return async () => {
    const deliveredAt = dryAt + DELIVERY_MS;
    if (Date.now() >= deliveredAt && consumer.isDoneBefore(deliveredAt)) settledUntil = dryAt;
    if (settledUntil === dryAt && (await publisher.isQueueDry())) dryAt = Date.now();
    return settledUntil;
  };
}
