import type { Page } from '../../core/api/fields.ts';
import type { Undelivered, EventStatus, Replayed, StoredEvent } from '../../core/api/operations.ts';
import { noSuch, type Refusal } from '../../core/refusal.ts';
import { insertChanges } from '../../db/changes.ts';
import { transact } from '../../db/connect.ts';
import {
  countEvents,
  type EventFilter,
  eventIdsAfter,
  listEvents,
  resendEvent,
  resendEvents,
} from '../../db/events.ts';
import type { Engine } from '../engine.ts';

/** Sends an event again under the same id, with a fresh three days of retries. */
export function replayEvent(engine: Engine, operator: string, id: string): Promise<StoredEvent | Refusal> {
  return transact(engine.db, async (trx) => {
    const now = Date.now();
    const event = await resendEvent(trx, id, now);
    if (event)
      await insertChanges(trx, [{ operator, action: 'replay', subject: `event:${id}`, fields: {} }], now);
    return event ?? noSuch('event');
  });
}

/** Few enough that a worker never waits long for their locks. */
const EVENTS_PER_REPLAY = 1000;

/** Replays each event of these statuses once, however soon it fails again. */
export async function replayEvents(
  { db }: Engine,
  operator: string,
  statuses: EventStatus[],
): Promise<Replayed> {
  let replayed = 0;
  for (const status of statuses) {
    let ids = await eventIdsAfter(db, status, '', EVENTS_PER_REPLAY);
    for (; ids.length > 0; ids = await eventIdsAfter(db, status, ids.at(-1) as string, EVENTS_PER_REPLAY))
      replayed += await resendEvents(db, ids, status, Date.now());
  }
  const fields = { replayed: { from: null, to: replayed } };
  if (replayed > 0)
    await insertChanges(db, [{ operator, action: 'replay', subject: 'event:*', fields }], Date.now());
  return { replayed };
}

export const undeliveredEvents = ({ db }: Engine): Promise<Undelivered> => countEvents(db);

export const findEvents = ({ db }: Engine, filter: EventFilter): Promise<Page<StoredEvent>> =>
  listEvents(db, filter);
