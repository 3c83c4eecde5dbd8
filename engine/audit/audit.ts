import { setTimeout as sleep } from 'node:timers/promises';
import { DROP_ID } from '../../core/api/fields.ts';
import type { Audit } from '../../core/api/operations.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { type Drop, withKind, withoutKind } from '../../core/drop.ts';
import { noSuch, type Refusal } from '../../core/refusal.ts';
import { groupsWithDoubleEntries, salesWithBlocked } from '../../db/breaches.ts';
import { atOneMoment, connectDb, type Db } from '../../db/connect.ts';
import { dropRowsAfter } from '../../db/drop-lists.ts';
import { type DropRow, readable, readDropRows } from '../../db/drops.ts';
import { readGroups, spendingOf } from '../../db/groups.ts';
import { type LostClaim, lostClaimsOf } from '../../db/lost.ts';
import { readShop } from '../../db/shop.ts';
import { buyerTotals, claimTotals, groupsOverCap, movementTotals } from '../../db/totals.ts';
import { isFairlyDrawn } from '../draws/proof.ts';
import type { Engine } from '../engine.ts';
import type { StuckDrop } from '../ledger/stuck.ts';
import { readReports, stuckDropsIn } from '../monitoring/roster.ts';
import { audienceProblems } from './admission-checks.ts';
import { gateProblems } from './gate-checks.ts';
import { ledgerProblems, type Problem, STUCK_MS, unless } from './ledger-checks.ts';

const DROPS_PER_ROUND = 500;
/** Longer than one wait for a lock, which a busy drop may lose now and then. */
const BLOCKED_MS = 3000;
const REPORTS_LAG_MS = 3500;

type Finding = { drop: Drop; buyers: number; problems: Problem[] };

async function drawProblems(ledger: Db, drop: Drop): Promise<Problem[]> {
  const fair = drop.kind !== 'sale' || (await isFairlyDrawn(ledger, drop));
  return unless(fair, 'draw', 'The entries are not in the order that the seed gives');
}

async function groupProblems(ledger: Db, groupIds: string[]): Promise<Map<string, Problem[]>> {
  const overCap = await groupsOverCap(ledger, groupIds);
  const doubled = await groupsWithDoubleEntries(ledger, groupIds);
  const spending = await spendingOf(ledger, groupIds);
  return new Map(
    (await readGroups(ledger, groupIds)).map(({ id, campaign }) => {
      const spent = spending.find(({ groupId }) => groupId === id)?.committedMinor ?? 0;
      const problems = [
        ...unless(!overCap.includes(id), 'group', `A buyer holds more than ${withoutKind(id)} allows`),
        ...unless(!doubled.includes(id), 'group', `A buyer has more than one entry in ${withoutKind(id)}`),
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

const lostProblem = ({ id, userId, status }: LostClaim): Problem => ({
  check: 'lost',
  detail:
    status === 'unknown'
      ? 'The ledger lost how it ended, and Redis no longer has its claims. It has been stopped as the backup had it'
      : `The ledger lost the ${status} claim ${id} of ${userId}, and has no room to put it back`,
});

async function examine(ledger: Db, rows: DropRow[]): Promise<Finding[]> {
  const { now } = await readShop(ledger);
  const drops = readable(rows);
  const ids = drops.map(({ id }) => id);
  const lost = groupBy(await lostClaimsOf(ledger, ids), ({ dropId }) => dropId);
  const claims = groupBy(await claimTotals(ledger, ids), ({ dropId }) => dropId);
  const movements = groupBy(await movementTotals(ledger, ids), ({ dropId }) => dropId);
  const buyers = groupBy(await buyerTotals(ledger, ids), ({ dropId }) => dropId);
  const groups = await groupProblems(ledger, unique(drops.flatMap(({ groupId }) => groupId ?? [])));

  const withBlocked = await salesWithBlocked(ledger, now - STUCK_MS);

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
      ...(await audienceProblems(ledger, drop)),
      ...unless(
        !withBlocked.includes(drop.id),
        'block',
        'A blocked buyer has an entry, a place or an unpaid order',
      ),
      ...(lost.get(drop.id) ?? []).map(lostProblem),
      ...(groups.get(drop.groupId ?? '') ?? []),
    ];
    findings.push({ drop, buyers: totals.buyers?.buyers ?? 0, problems });
  }
  return findings;
}

/** The processes' reports go on naming a drop for a few seconds after it is free, so one that they name is asked about again. */
async function stuckDrops(engine: Engine): Promise<Map<string, StuckDrop>> {
  const read = async (): Promise<Map<string, StuckDrop>> => stuckDropsIn(await readReports(engine));
  const first = await read();
  const suspects = [...first.values()].filter(({ forMs }) => forMs >= BLOCKED_MS);
  if (suspects.length === 0) return new Map();
  const again = await sleep(REPORTS_LAG_MS).then(read);
  return new Map([...again].filter(([dropId]) => suspects.some((suspect) => suspect.dropId === dropId)));
}

/** Checks the promises for every drop, or for the sale and the envelope of one id. It takes no lock. */
export async function audit(engine: Engine, id?: string): Promise<Audit | Refusal> {
  if (id !== undefined && !DROP_ID.test(id)) return noSuch('sale or envelope');
  const db = connectDb(engine.settings.MYSQL_URL, { patient: true });
  const drops: Audit['drops'] = [];
  try {
    const stuck = await stuckDrops(engine);
    for (let after: string | undefined = ''; after !== undefined; ) {
      const from: string = after;
      const [rows, findings] = await atOneMoment(db, async (ledger) => {
        const all = await (id
          ? readDropRows(ledger, [withKind('sale', id), withKind('envelope', id)])
          : dropRowsAfter(ledger, from, DROPS_PER_ROUND));
        const existing = all.filter(({ phase }) => phase !== 'deleted');
        return [
          existing,
          new Map((await examine(ledger, existing)).map((found) => [found.drop.id, found])),
        ] as const;
      });
      const verdicts = rows.map(async (row) => {
        const found = findings.get(row.id);
        const trouble = stuck.get(row.id);
        const problems = [
          ...unless(
            found !== undefined,
            'stuck',
            'Its row cannot be read: its terms or counts have been damaged',
          ),
          ...(found ? [...found.problems, ...(await gateProblems(engine, found.drop, found.buyers))] : []),
          ...unless(
            !trouble || trouble.forMs < BLOCKED_MS,
            'stuck',
            `It has taken no change for ${Math.floor((trouble?.forMs ?? 0) / 1000)} s. ${trouble?.cause}`,
          ),
        ];
        return { id: withoutKind(row.id), kind: row.kind, ok: problems.length === 0, problems };
      });
      drops.push(...(await Promise.all(verdicts)));
      after = rows.length === DROPS_PER_ROUND ? rows.at(-1)?.id : undefined;
    }
  } finally {
    await db.destroy();
  }
  return id && drops.length === 0 ? noSuch('sale or envelope') : { ok: drops.every(({ ok }) => ok), drops };
}
