// Who was let in and who was kept out.
import { groupBy, unique } from '../../../core/collections.ts';
import { isLive } from '../ledger.ts';

const wasTold = ({ answer }, code) => answer?.code === code || answer?.reason === code;

export function* audiences({ drops, calls, ledger, audience: { members } }) {
  const { id } = drops.find(({ name }) => name === 'members');
  const holders = ledger.claims.filter((row) => row.dropId === id && isLive(row)).map(({ userId }) => userId);
  for (const userId of holders.filter((holder) => !members.includes(holder)))
    yield `audience: ${userId} is no member, and holds an order`;
  for (const { userId, dropId } of calls.filter((call) => wasTold(call, 'not_eligible')))
    if (dropId !== id || members.includes(userId)) yield `audience: ${userId} was told not_eligible`;
}

export function* codes({ calls }) {
  const tries = calls.filter(({ kind }) => kind === 'redeem');
  for (const [code, own] of groupBy(tries, (call) => call.code)) {
    const winners = unique(own.filter(({ status }) => status === 200).map(({ userId }) => userId));
    if (winners.length !== 1) yield `audience: the one-use code ${code} let in ${winners.length}`;
  }
}

/** The scalpers never pay, so a block leaves them nothing. */
export function* blocks({ calls, ledger }) {
  const blocked = calls.filter(({ kind }) => kind === 'block').map(({ userId }) => userId);
  for (const row of ledger.claims.filter((claim) => isLive(claim) && blocked.includes(claim.userId)))
    yield `block: ${row.userId} is blocked, and holds ${JSON.stringify(row)}`;
  for (const { userId } of calls.filter((call) => wasTold(call, 'blocked')))
    if (!blocked.includes(userId)) yield `block: ${userId} was told blocked`;
}
