import { groupBy, unique } from '../../core/collections.ts';
import type { Drop } from '../../core/drop.ts';
import type { Db } from '../../db/connect.ts';
import {
  type Group,
  type Holding,
  holdingsOf,
  type Member,
  memberKey,
  membersAmong,
} from '../../db/groups.ts';
import type { Facts } from './policy.ts';

export type Wish = { drop: Drop; userId: string };

const periodOf = (drop: Drop): string | null => (drop.kind === 'envelope' ? drop.groupPeriod : null);

/** What the ledger knows of some buyers, for the policy. It binds only when read under their groups' locks. */
export class BuyerFacts {
  readonly #groups: Map<string, Group>;
  readonly #holdings: Map<string, Holding[]>;
  readonly #members: Set<string>;

  private constructor(groups: Map<string, Group>, holdings: Holding[], members: Member[]) {
    this.#groups = groups;
    this.#holdings = groupBy(holdings, memberKey);
    this.#members = new Set(members.map(memberKey));
  }

  /** Costs no query unless the policy needs one. */
  static async read(db: Db, groups: Map<string, Group>, wishes: Wish[]): Promise<BuyerFacts> {
    const buyers = wishes.flatMap(({ drop: { groupId }, userId }) => (groupId ? [{ groupId, userId }] : []));
    if (buyers.length === 0) return new BuyerFacts(groups, [], []);
    const holdings = await holdingsOf(db, [...groups.keys()], unique(buyers.map(({ userId }) => userId)));
    const candidates = buyers.filter(({ groupId }) => groups.get(groupId)?.membersOnly);
    return new BuyerFacts(groups, holdings, candidates.length > 0 ? await membersAmong(db, candidates) : []);
  }

  about(drop: Drop, userId: string): Facts {
    const group = drop.groupId && this.#groups.get(drop.groupId);
    if (!group) return {};
    const key = memberKey({ groupId: group.id, userId });
    const others = this.#holdings
      .get(key)
      ?.filter((held) => held.groupPeriod === periodOf(drop) && held.dropId !== drop.id);
    return {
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
