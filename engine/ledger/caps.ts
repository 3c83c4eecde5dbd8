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

/** Where some buyers stand in their drops' groups. It binds only when read under those groups' locks. */
export class Caps {
  readonly #groups: Map<string, Group>;
  readonly #holdings: Map<string, Holding[]>;
  readonly #members: Set<string>;

  private constructor(groups: Map<string, Group>, holdings: Holding[], members: Member[]) {
    this.#groups = groups;
    this.#holdings = groupBy(holdings, memberKey);
    this.#members = new Set(members.map(memberKey));
  }

  /** Costs no query when no drop is in a group. */
  static async read(
    db: Db,
    groups: Map<string, Group>,
    wanting: { drop: Drop; userId: string }[],
  ): Promise<Caps> {
    const buyers = wanting.flatMap(({ drop: { groupId }, userId }) => (groupId ? [{ groupId, userId }] : []));
    if (buyers.length === 0) return new Caps(groups, [], []);
    const holdings = await holdingsOf(db, [...groups.keys()], unique(buyers.map(({ userId }) => userId)));
    const candidates = buyers.filter(({ groupId }) => groups.get(groupId)?.membersOnly);
    return new Caps(groups, holdings, candidates.length > 0 ? await membersAmong(db, candidates) : []);
  }

  /** Why the group keeps this buyer from this drop, if it does. */
  objection(
    { id, groupId, groupPeriod }: Drop,
    userId: string,
  ): 'not_enrolled' | 'limit_reached' | undefined {
    const group = groupId && this.#groups.get(groupId);
    if (!group) return undefined;
    const key = memberKey({ groupId: group.id, userId });
    if (group.membersOnly && !this.#members.has(key)) return 'not_enrolled';
    const others = this.#holdings
      .get(key)
      ?.filter((held) => held.groupPeriod === groupPeriod && held.dropId !== id);
    return (others?.length ?? 0) >= group.cap ? 'limit_reached' : undefined;
  }

  /** Counts what the buyer has just been given, for the rest of the batch. */
  take({ id, groupId, groupPeriod }: Drop, userId: string): void {
    if (!groupId) return;
    const holding = { dropId: id, groupId, groupPeriod, userId };
    const key = memberKey(holding);
    this.#holdings.set(key, [...(this.#holdings.get(key) ?? []), holding]);
  }
}
