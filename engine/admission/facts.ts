import { groupBy } from '../../core/collections.ts';
import type { Drop } from '../../core/drop.ts';
import { type Attempts, attemptsOf, scopeOf } from '../../db/attempts.ts';
import type { Db } from '../../db/connect.ts';
import {
  type Group,
  type Holding,
  holdingsOf,
  type Member,
  memberKey,
  membersAmong,
} from '../../db/groups.ts';
import { countsAttempts, type Facts } from './policy.ts';

export type Wish = { drop: Drop; userId: string };

const periodOf = (drop: Drop): string | null => (drop.kind === 'envelope' ? drop.groupPeriod : null);

/** What the ledger knows of some buyers, for the policy. It binds only when read under their groups' locks. */
export class BuyerFacts {
  readonly #groups: Map<string, Group>;
  readonly #holdings: Map<string, Holding[]>;
  readonly #members: Set<string>;
  readonly #letGo: Map<string, number>;

  private constructor(
    groups: Map<string, Group>,
    holdings: Holding[],
    members: Member[],
    attempts: Attempts[],
  ) {
    this.#groups = groups;
    this.#holdings = groupBy(holdings, memberKey);
    this.#members = new Set(members.map(memberKey));
    this.#letGo = new Map(attempts.map(({ scope, userId, letGo }) => [`${scope} ${userId}`, letGo]));
  }

  /** Costs no query unless the policy needs one. */
  static async read(db: Db, groups: Map<string, Group>, wishes: Wish[]): Promise<BuyerFacts> {
    const inGroups = wishes.flatMap(({ drop: { kind, groupId }, userId }) =>
      groupId ? { kind, groupId, userId } : [],
    );
    const holdings: Holding[] = [];
    for (const [kind, buyers] of groupBy(inGroups, (buyer) => buyer.kind))
      holdings.push(...(await holdingsOf(db, kind, buyers)));
    const candidates = inGroups.filter(({ groupId }) => groups.get(groupId)?.membersOnly);
    const members = candidates.length > 0 ? await membersAmong(db, candidates) : [];
    const triers = wishes.flatMap(({ drop, userId }) =>
      countsAttempts(drop) ? { scope: scopeOf(drop), userId } : [],
    );
    return new BuyerFacts(groups, holdings, members, triers.length > 0 ? await attemptsOf(db, triers) : []);
  }

  about(drop: Drop, userId: string): Facts {
    const letGo = countsAttempts(drop) ? this.#letGo.get(`${scopeOf(drop)} ${userId}`) : undefined;
    const group = drop.groupId && this.#groups.get(drop.groupId);
    if (!group) return { letGo };
    const key = memberKey({ groupId: group.id, userId });
    const others = this.#holdings
      .get(key)
      ?.filter((held) => held.groupPeriod === periodOf(drop) && held.dropId !== drop.id);
    return {
      letGo,
      isMember: !group.membersOnly || this.#members.has(key),
      roomInGroup: group.cap - (others?.length ?? 0),
    };
  }

  /** Counts what the buyer has just been given, for the rest of the batch. */
  addHolding(drop: Drop, userId: string): void {
    if (!drop.groupId) return;
    const holding = { dropId: drop.id, groupId: drop.groupId, groupPeriod: periodOf(drop), userId };
    const key = memberKey(holding);
    this.#holdings.set(key, [...(this.#holdings.get(key) ?? []), holding]);
  }
}
