// Parameters and look-ups that several groups of routes share.
import { z } from 'zod';
import { dropId, rowId } from '../../core/api/fields.ts';
import { isVisible, type Kind, type Snapshot, withKind } from '../../core/drop.ts';
import type { Refusal } from '../../core/refusal.ts';
import { DROP_CURSOR } from '../../db/drop-lists.ts';
import type { Engine } from '../../engine/engine.ts';
import { type DropOfKind, noSuch } from '../../engine/snapshots.ts';

export const ByDropId = z.object({ id: dropId });
export const ByRowId = z.object({ id: rowId });

const cursor = (pattern: RegExp): z.ZodOptional<z.ZodString> =>
  z.string().regex(pattern, 'must be the "next" of an earlier page').optional();
export const afterDrop = cursor(DROP_CURSOR);
export const afterNumber = cursor(/^\d{1,15}$/);
export const afterRow = rowId.optional();

/** A drop as buyers see it: from the cache, and not before it is visible. */
export async function visibleDrop<Of extends Kind>(
  { catalog }: Engine,
  kind: Of,
  id: string,
): Promise<Snapshot<DropOfKind<Of>> | Refusal> {
  const snapshot = await catalog.get(withKind(kind, id));
  return snapshot && isVisible(snapshot.drop, Date.now())
    ? (snapshot as Snapshot<DropOfKind<Of>>)
    : noSuch(kind);
}
