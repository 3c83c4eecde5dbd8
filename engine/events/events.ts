import type { Page } from '../../core/api/fields.ts';
import type { EventStatus, StoredEvent } from '../../core/api/operations.ts';
import { noSuch, type Refusal } from '../../core/refusal.ts';
import { insertChanges } from '../../db/changes.ts';
import { transact } from '../../db/connect.ts';
import { listEvents, resendEvent } from '../../db/events.ts';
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

export const findEvents = (
  { db }: Engine,
  filter: { status?: EventStatus; after?: string },
): Promise<Page<StoredEvent>> => listEvents(db, filter);
