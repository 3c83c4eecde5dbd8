// Writes a long past straight into the ledger, since selling it would take an hour.
import type { Claim } from '../../core/claim.ts';
import { chunks } from '../../core/collections.ts';
import { type Drop, withKind } from '../../core/drop.ts';
import { newId } from '../../core/ids.ts';
import { insertChanges } from '../../db/changes.ts';
import { insertClaims } from '../../db/claims.ts';
import type { Db } from '../../db/connect.ts';
import { insertDrops } from '../../db/drops.ts';
import { insertEvents } from '../../db/events.ts';
import { insertMovements } from '../../db/movements.ts';

const DAY_MS = 86_400_000;
const BUYERS = 50_000;

export const pastId = (index: number): string => `past-${index}`;

function endedCopy(model: Drop, index: number, startsAt: number): Drop {
  const id = withKind(model.kind, pastId(index));
  const endsAt = startsAt + 60_000;
  return {
    ...model,
    id,
    phase: 'finished',
    remaining: 0,
    startsAt,
    endsAt,
    createdAt: startsAt,
    updatedAt: endsAt,
  };
}

/** One order in ten has expired, and none is cancelled. */
function claimsOf(drop: Drop, firstBuyer: number): Claim[] {
  return Array.from({ length: drop.stock }, (_, index) => {
    const userId = `buyer-${(firstBuyer + index) % BUYERS}`;
    const ticket = { id: newId(drop.startsAt), dropId: drop.id, userId, name: null, quantity: 1 };
    const claim = { ...ticket, amountMinor: 100, version: 1, createdAt: drop.startsAt };
    if (drop.kind === 'envelope') return { ...claim, status: 'claimed', position: index + 1 };
    const order = {
      ...claim,
      payBy: null,
      extensions: 0,
      paidAt: null,
      reference: null,
      position: null,
      waited: false,
      chargedMinor: null,
      metadata: null,
      refundDueMinor: 0,
      refundDoneMinor: 0,
    };
    return { ...order, status: index % 10 === 0 ? 'expired' : 'paid' };
  });
}

async function store(db: Db, drops: Drop[], claims: Claim[]): Promise<void> {
  const now = Date.now();
  await insertDrops(db, drops);
  await insertClaims(db, claims);
  await insertMovements(
    db,
    claims.map(({ id, dropId, userId, status, createdAt }) => ({
      id: newId(createdAt),
      type: status === 'claimed' ? 'share' : 'payment',
      dropId,
      claimId: id,
      userId,
      amountMinor: 100,
      currency: 'CNY',
      reference: null,
      reason: null,
      billedMinor: null,
      refundedAt: null,
      refundReference: null,
    })),
  );
  const body = JSON.stringify({ type: 'order.created', timestamp: new Date(now), data: {} });
  const event = { body, status: 'delivered', attempts: 1, nextAttemptAt: null, lastError: null } as const;
  await insertEvents(
    db,
    claims.map(() => ({ id: newId(now), type: 'order.created', ...event })),
  );
  await insertChanges(
    db,
    drops.map(({ id }) => ({ operator: 'admin', action: 'create', subject: id, fields: {} })),
    now,
  );
}

/** Sold-out copies of `model` over a hundred days, each with its claims, their money, their events and a change. */
export async function writePast(db: Db, model: Drop, count: number, daysAgo: number): Promise<void> {
  const since = Date.now() - daysAgo * DAY_MS;
  const drops = Array.from({ length: count }, (_, index) =>
    endedCopy(model, index, since + Math.floor((100 * DAY_MS * index) / count)),
  );
  let buyers = 0;
  for (const some of chunks(drops, 500)) {
    const claims = some.flatMap((drop) => claimsOf(drop, (buyers += drop.stock)));
    await db.transaction((trx) => store(trx, some, claims));
  }
}
