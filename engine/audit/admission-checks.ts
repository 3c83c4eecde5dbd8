import type { Drop, SaleDrop } from '../../core/drop.ts';
import { countOutsiders, lastChangeOf } from '../../db/breaches.ts';
import type { Db } from '../../db/connect.ts';
import { audiencesOf, CLOCK_SLACK_MS } from '../admission/policy.ts';
import { subjectOf } from '../audiences/audiences.ts';
import { type Problem, unless } from './ledger-checks.ts';

/** A change is timed by one process's clock before it commits, so a claim from just after may not have seen it. */
const SETTLED_MS = 2000;

/** Each span of time in which the sale was for some audiences only, with those audiences. */
function spansOf({ startsAt, terms }: SaleDrop): { audiences: string[]; until: number }[] {
  const starts = [...terms.earlyAccess.map((tier) => tier.startsAt), startsAt];
  const early =
    terms.earlyAccess.length === 0
      ? []
      : starts.map((start) => ({
          audiences: terms.earlyAccess
            .filter((tier) => tier.startsAt < start)
            .map(({ audience }) => audience),
          until: start - CLOCK_SLACK_MS - 1,
        }));
  return terms.audience ? [{ audiences: [terms.audience], until: Number.MAX_SAFE_INTEGER }, ...early] : early;
}

/** Claims from before the last change to the sale or its audiences were made under other rules, and are not judged. */
export async function audienceProblems(ledger: Db, drop: Drop): Promise<Problem[]> {
  if (drop.kind !== 'sale' || audiencesOf(drop, 0).length === 0) return [];
  const from = (await lastChangeOf(ledger, [drop.id, ...audiencesOf(drop, 0).map(subjectOf)])) + SETTLED_MS;
  let outsiders = 0;
  for (const { audiences, until } of spansOf(drop))
    outsiders = Math.max(outsiders, await countOutsiders(ledger, drop, audiences, [from, until]));
  return unless(
    outsiders === 0,
    'audience',
    `${outsiders} claims are of buyers who were not in its audience`,
  );
}
