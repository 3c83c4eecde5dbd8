import { DROP_ID } from '../../core/api/fields.ts';
import type { Audit } from '../../core/api/operations.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { type Drop, withKind, withoutKind } from '../../core/drop.ts';
import { noSuch, type Refusal } from '../../core/refusal.ts';
import { atOneMoment, connectDb, type Db } from '../../db/connect.ts';
import { dropsAfter } from '../../db/drop-lists.ts';
import { readDrops } from '../../db/drops.ts';
import { readGroups, spendingOf } from '../../db/groups.ts';
import { buyerTotals, claimTotals, groupsOverCap, movementTotals } from '../../db/totals.ts';
import { isFairlyDrawn } from '../draws/proof.ts';
import type { Engine } from '../engine.ts';
import { gateProblems } from './gate-checks.ts';
import { ledgerProblems, type Problem, unless } from './ledger-checks.ts';

const DROPS_PER_ROUND = 500;

type Finding = { drop: Drop; buyers: number; problems: Problem[] };

async function drawProblems(ledger: Db, drop: Drop): Promise<Problem[]> {
  const fair = drop.kind !== 'sale' || (await isFairlyDrawn(ledger, drop));
  return unless(fair, 'draw', 'The entries are not in the order that the seed gives');
}

async function groupProblems(ledger: Db, groupIds: string[]): Promise<Map<string, Problem[]>> {
  const overCap = await groupsOverCap(ledger, groupIds);
  const spending = await spendingOf(ledger, groupIds);
  return new Map(
    (await readGroups(ledger, groupIds)).map(({ id, campaign }) => {
      const spent = spending.find(({ groupId }) => groupId === id)?.committedMinor ?? 0;
      const problems = [
        ...unless(!overCap.includes(id), 'group', `A buyer holds more than ${withoutKind(id)} allows`),
        ...unless(
          spent <= (campaign?.budgetMinor ?? Infinity),
          'group',
          `${withoutKind(id)} is over its budget`,
        ),
      ];
      return [id, problems];
    }),
  );
}

async function examine(ledger: Db, read: (ledger: Db) => Promise<Drop[]>): Promise<Finding[]> {
  const now = Date.now();
  const drops = (await read(ledger)).filter(({ phase }) => phase !== 'deleted');
  const ids = drops.map(({ id }) => id);
  const claims = groupBy(await claimTotals(ledger, ids), ({ dropId }) => dropId);
  const movements = groupBy(await movementTotals(ledger, ids), ({ dropId }) => dropId);
  const buyers = groupBy(await buyerTotals(ledger, ids), ({ dropId }) => dropId);
  const groups = await groupProblems(ledger, unique(drops.flatMap(({ groupId }) => groupId ?? [])));

  const findings: Finding[] = [];
  for (const drop of drops) {
    const totals = {
      claims: claims.get(drop.id) ?? [],
      movements: movements.get(drop.id) ?? [],
      buyers: buyers.get(drop.id)?.[0],
    };
    const problems = [
      ...ledgerProblems(drop, totals, now),
      ...(await drawProblems(ledger, drop)),
      ...(groups.get(drop.groupId ?? '') ?? []),
    ];
    findings.push({ drop, buyers: totals.buyers?.buyers ?? 0, problems });
  }
  return findings;
}

/** Checks the promises for every drop, or for the sale and the envelope of one id. It takes no lock. */
export async function audit(engine: Engine, id?: string): Promise<Audit | Refusal> {
  if (id !== undefined && !DROP_ID.test(id)) return noSuch('sale or envelope');
  const db = connectDb(engine.settings.MYSQL_URL, { patient: true });
  const drops: Audit['drops'] = [];
  try {
    for (let after: string | undefined = ''; after !== undefined; ) {
      const from: string = after;
      const read = (ledger: Db): Promise<Drop[]> =>
        id
          ? readDrops(ledger, [withKind('sale', id), withKind('envelope', id)])
          : dropsAfter(ledger, from, DROPS_PER_ROUND);
      const findings = await atOneMoment(db, (ledger) => examine(ledger, read));
      const verdicts = findings.map(async ({ drop, buyers, problems }) => {
        problems.push(...(await gateProblems(engine, drop, buyers)));
        return { id: withoutKind(drop.id), kind: drop.kind, ok: problems.length === 0, problems };
      });
      drops.push(...(await Promise.all(verdicts)));
      after = findings.length === DROPS_PER_ROUND ? findings.at(-1)?.drop.id : undefined;
    }
  } finally {
    await db.destroy();
  }
  return id && drops.length === 0 ? noSuch('sale or envelope') : { ok: drops.every(({ ok }) => ok), drops };
}
