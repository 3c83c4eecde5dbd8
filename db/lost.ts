// Claims that a gate knew of and that could not be put back into the ledger, until an operator has seen to them.
import type { Claim } from '../core/claim.ts';
import { chunks } from '../core/collections.ts';
import { newId } from '../core/ids.ts';
import type { Db } from './connect.ts';

/** The status `unknown` stands for whatever happened at the end of a drop whose gate had gone. */
export type LostClaim = Pick<Claim, 'id' | 'dropId' | 'userId'> & { status: Claim['status'] | 'unknown' };

export async function addLostClaims(trx: Db, lost: LostClaim[]): Promise<void> {
  for (const some of chunks(lost, 2000)) {
    const rows = some.map(({ id, dropId, userId, status }) => ({
      id,
      drop_id: dropId,
      user_id: userId,
      status,
    }));
    await trx('lost_claims').insert(rows).onConflict('id').merge(['status']);
  }
}

export const addLostEnd = (trx: Db, dropId: string, now: number): Promise<void> =>
  addLostClaims(trx, [{ id: newId(now), dropId, userId: '', status: 'unknown' }]);

export const lostClaimsOf = (db: Db, dropIds: string[]): Promise<LostClaim[]> =>
  db('lost_claims')
    .select('id', 'drop_id as dropId', 'user_id as userId', 'status')
    .whereIn('drop_id', dropIds)
    .orderBy('id');

export const forgetLostClaims = (trx: Db, dropId: string): Promise<number> =>
  trx('lost_claims').where('drop_id', dropId).delete();
