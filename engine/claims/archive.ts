import { Batcher } from '../../core/batcher.ts';
import { type Claim, type Holder, holderKey, isLive } from '../../core/claim.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { hasGate } from '../../core/phases.ts';
import { claimsOfBuyers } from '../../db/claims.ts';
import type { Db } from '../../db/connect.ts';
import { versionsOf } from '../../db/drops.ts';
import type { GateAnswer } from '../gate/gate.ts';

/** The row that a gate would show: the live one, or else the one that changed last. */
function answerFrom(claims: Claim[] = []): GateAnswer {
  const claim = claims.find(isLive) ?? claims.toSorted((a, b) => b.version - a.version)[0];
  return claim ? { is: 'row', claim } : { is: 'none' };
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
    const claims = groupBy(finished.length > 0 ? await claimsOfBuyers(db, finished) : [], holderKey);
    return holders.map(
      (holder): GateAnswer =>
        gated.has(holder.dropId)
          ? { is: 'refused', code: 'unavailable' }
          : answerFrom(claims.get(holderKey(holder))),
    );
  });
}
