// Parameters and steps that several groups of routes share.
import type { Request } from 'express';
import { z } from 'zod';
import { asFault } from '../../core/api/faults.ts';
import { DROP_CURSOR, dropId, rowId, timeZone } from '../../core/api/fields.ts';
import { admitsFrom, type Snapshot, stateOf } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Catalog } from '../../engine/catalog.ts';
import type { Precondition } from '../../engine/operators/edits.ts';
import { Reply } from '../http/reply.ts';

export const ByDropId = z.object({ id: dropId });
export const ByRowId = z.object({ id: rowId });

export const cursor = (pattern: RegExp): z.ZodOptional<z.ZodString> =>
  z.string().regex(pattern, asFault('bad_cursor')).optional();
export const afterDrop = cursor(DROP_CURSOR);
export const afterNumber = cursor(/^\d{1,15}$/);
export const afterRow = rowId.optional();

export const exportZone = timeZone
  .optional()
  .describe('Adds columns in major units, and in the times of this zone');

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
  const from = admitsFrom(snapshot.drop);
  const state = stateOf(snapshot, at);
  reply.holds = (now) =>
    catalog.isCurrent(snapshot, now) && stateOf(snapshot, now) === state && (now < from || from <= at);
  return reply;
}

export const Preconditions = z.object({
  'if-match': z
    .string()
    .max(1000)
    .optional()
    .describe('The ETag that you read. If it has changed since, the answer is 412'),
  'if-none-match': z.literal('*').optional().describe('With `*`, only if there is none of this id yet'),
});

/** A proxy that compresses an answer marks its tag as weak. The terms that it stands for are the same. */
export function preconditionOf({ headers }: Request): Precondition {
  const tags = headers['if-match']?.split(',').map((tag) => tag.trim().replace(/^W\//, ''));
  return { tags, mustBeNew: headers['if-none-match'] === '*' };
}

export function withEtag(record: { etag: string }, status = 200): Reply {
  const reply = new Reply(status, record);
  reply.headers.etag = record.etag;
  return reply;
}
