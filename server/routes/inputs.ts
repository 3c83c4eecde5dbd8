// Parameters and look-ups that several groups of routes share.
import { z } from 'zod';
import { dropId, rowId } from '../../core/api/fields.ts';
import { type Drop, isVisible, type Kind, type Snapshot, withKind } from '../../core/drop.ts';
import { noSuch, Refusal } from '../../core/refusal.ts';
import { DROP_CURSOR } from '../../db/drop-lists.ts';
import type { DropOfKind } from '../../engine/drops.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Parts } from '../parts.ts';

export const ByDropId = z.object({ id: dropId });
export const ByRowId = z.object({ id: rowId });

const cursor = (pattern: RegExp): z.ZodOptional<z.ZodString> =>
  z.string().regex(pattern, 'must be the "next" of an earlier page').optional();
export const afterDrop = cursor(DROP_CURSOR);
export const afterNumber = cursor(/^\d{1,15}$/);
export const afterRow = rowId.optional();

export const tooMany = ({ terms: { maxPerBuyer } }: Drop, quantity: number): Refusal | undefined =>
  quantity > maxPerBuyer ? new Refusal('invalid', `quantity: must be at most ${maxPerBuyer}`) : undefined;

/** What keeps a buyer from trying for a drop, by a path or by its line: its group's rules, or its challenge. */
export async function objectionTo(
  { claims, challenges }: Parts,
  drop: Drop,
  userId: string,
  altcha = '',
): Promise<Refusal | undefined> {
  const refusal = drop.groupId ? await claims.standing(drop, userId) : undefined;
  if (refusal || !drop.terms.challenge) return refusal;
  const solved = await challenges.redeem({ dropId: drop.id, userId }, altcha);
  return solved ? undefined : new Refusal('challenge_required');
}

/**
 * Calls `use` with a drop as buyers see it: from the cache, and not before it is visible.
 * While the cache is fresh, that happens at once and without a promise.
 */
export function withDrop<Of extends Kind, Value>(
  { catalog }: Engine,
  kind: Of,
  id: string,
  use: (snapshot: Snapshot<DropOfKind<Of>>, now: number) => Value,
): Value | Refusal | Promise<Awaited<Value> | Refusal> {
  const ifVisible = (snapshot: Snapshot | undefined): Value | Refusal => {
    const now = Date.now();
    return snapshot && isVisible(snapshot.drop, now)
      ? use(snapshot as Snapshot<DropOfKind<Of>>, now)
      : noSuch(kind);
  };
  const found = catalog.get(withKind(kind, id));
  return found instanceof Promise
    ? (found.then(ifVisible) as Promise<Awaited<Value> | Refusal>)
    : ifVisible(found);
}
