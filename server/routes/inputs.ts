// Parameters and steps that several groups of routes share.
import { z } from 'zod';
import { asFault } from '../../core/api/faults.ts';
import { DROP_CURSOR, dropId, rowId } from '../../core/api/fields.ts';
import { type Snapshot, stateOf } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Catalog } from '../../engine/catalog.ts';
import type { Reply } from '../http/reply.ts';

export const ByDropId = z.object({ id: dropId });
export const ByRowId = z.object({ id: rowId });

const cursor = (pattern: RegExp): z.ZodOptional<z.ZodString> =>
  z.string().regex(pattern, asFault('bad_cursor')).optional();
export const afterDrop = cursor(DROP_CURSOR);
export const afterNumber = cursor(/^\d{1,15}$/);
export const afterRow = rowId.optional();

/** Goes on with what was found, or else passes its refusal on. */
export async function ifFound<Found, Value>(
  lookUp: Promise<Found | Refusal>,
  use: (found: Found) => Value | Promise<Value>,
): Promise<Value | Refusal> {
  const found = await lookUp;
  return found instanceof Refusal ? found : use(found);
}

/** Marks a reply that follows from a drop's state alone, so that the front repeats it until either is outdated. */
export function whileUnchanged(reply: Reply, catalog: Catalog, snapshot: Snapshot, at: number): Reply {
  const state = stateOf(snapshot, at);
  reply.holds = (now) => catalog.isCurrent(snapshot, now) && stateOf(snapshot, now) === state;
  return reply;
}
