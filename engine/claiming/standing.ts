import { Batcher } from '../../core/batcher.ts';
import { byId, unique } from '../../core/collections.ts';
import { within } from '../../core/deadline.ts';
import type { Drop } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Db } from '../../db/connect.ts';
import { readGroups } from '../../db/groups.ts';
import { Caps } from '../ledger/caps.ts';

const PATIENCE_MS = 500;

export type Standing = (drop: Drop, userId: string) => Promise<Refusal | undefined>;

/**
 * Checks a group's rules ahead of time, so that a buyer who cannot win holds no unit meanwhile.
 * Settling enforces them, so when MySQL does not answer the buyer goes ahead.
 */
export function standingIn(db: Db): Standing {
  const batcher = new Batcher(async (wanting: { drop: Drop; userId: string }[]) => {
    const groups = await readGroups(db, unique(wanting.map(({ drop }) => drop.groupId as string)));
    const caps = await Caps.read(db, byId(groups), wanting);
    return wanting.map(({ drop, userId }) => caps.objection(drop, userId));
  });
  return async (drop, userId) => {
    const objection = await within(PATIENCE_MS, batcher.add({ drop, userId }), undefined).catch(
      () => undefined,
    );
    return objection && new Refusal(objection);
  };
}
