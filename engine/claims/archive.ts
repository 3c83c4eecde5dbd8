import { Batcher } from '../../core/batcher.ts';
import { type Claim, type Holder, holderKey } from '../../core/claim.ts';
import { unique } from '../../core/collections.ts';
import { hasGate } from '../../core/phases.ts';
import { lastEndedClaimsOf, liveClaimsOf } from '../../db/claims.ts';
import type { Db } from '../../db/connect.ts';
import { versionsOf } from '../../db/drops.ts';
import type { GateAnswer } from '../gate/gate.ts';

const answerFrom = (claim: Claim | undefined): GateAnswer => (claim ? { is: 'row', claim } : { is: 'none' });

/** The row that a gate would show each buyer: the live one, or else the last. */
export async function rowsOf(db: Db, holders: Holder[]): Promise<Map<string, Claim>> {
  const claims =
    holders.length > 0
      ? [...(await lastEndedClaimsOf(db, holders)), ...(await liveClaimsOf(db, holders))]
      : [];
  return new Map(claims.map((claim) => [holderKey(claim), claim]));
}

/**
 * Answers for a drop whose gate is not there. A finished drop needs none, and the ledger has the whole
 * story. Any other may have tickets on their way, so nothing can be said until its gate is back.
 */
export function archiveOf(db: Db): Batcher<Holder, GateAnswer> {
  return new Batcher(async (holders) => {
    const drops = await versionsOf(db, unique(holders.map(({ dropId }) => dropId)));
    const gated = new Set(drops.filter(hasGate).map(({ id }) => id));
    const finished = holders.filter(({ dropId }) => !gated.has(dropId));
    const claims = await rowsOf(db, finished);
    return holders.map(
      (holder): GateAnswer =>
        gated.has(holder.dropId)
          ? { is: 'refused', code: 'unavailable' }
          : answerFrom(claims.get(holderKey(holder))),
    );
  });
}
