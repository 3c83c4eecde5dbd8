import { type Claim, holdingStatuses } from '../../core/claim.ts';
import { groupBy } from '../../core/collections.ts';
import type { Drop } from '../../core/drop.ts';
import { attemptsOf, scopeOf } from '../../db/attempts.ts';
import { memberKey, membersAmong } from '../../db/audiences.ts';
import { type Holding, holdingsOf, type InGroup } from '../../db/groups.ts';
import type { Book } from '../ledger/book.ts';
import { audiencesOf, countsAttempts, type Facts } from './policy.ts';

export type Wish = { drop: Drop; userId: string };

/** Where the facts come from. A `Book` is one. */
type Source = Pick<Book, 'trx' | 'groups' | 'shop' | 'now'>;

const periodOf = (drop: Drop): string | null => (drop.kind === 'envelope' ? drop.groupPeriod : null);

/** A group id holds no space, so the pair cannot be read two ways. */
const keyOf = ({ groupId, userId }: InGroup): string => `${groupId} ${userId}`;

/** What the ledger knows of some buyers, for the policy. It binds only when read under their groups' locks. */
export class BuyerFacts {
  readonly #source: Source;
  #holdings = new Map<string, Holding[]>();
  #members = new Set<string>();
  #letGo = new Map<string, number>();

  private constructor(source: Source) {
    this.#source = source;
  }

  /** Costs no query unless the policy needs one. */
  static async read(source: Source, wishes: Wish[]): Promise<BuyerFacts> {
    const { trx } = source;
    const facts = new BuyerFacts(source);
    const inGroups = wishes.flatMap(({ drop: { kind, groupId }, userId }) =>
      groupId ? { kind, groupId, userId } : [],
    );
    const holdings: Holding[] = [];
    for (const [kind, buyers] of groupBy(inGroups, (buyer) => buyer.kind))
      holdings.push(...(await holdingsOf(trx, kind, buyers)));
    facts.#holdings = groupBy(holdings, keyOf);
    facts.#members = await membersAmong(
      trx,
      wishes.flatMap(({ drop, userId }) =>
        facts.#audiencesOf(drop).map((audience) => ({ audience, userId })),
      ),
    );
    const triers = wishes.flatMap(({ drop, userId }) =>
      countsAttempts(drop) ? { scope: scopeOf(drop), userId } : [],
    );
    const attempts = triers.length > 0 ? await attemptsOf(trx, triers) : [];
    facts.#letGo = new Map(attempts.map(({ scope, userId, letGo }) => [`${scope} ${userId}`, letGo]));
    return facts;
  }

  /** A campaign that anyone may take part in has no use for its members. */
  #audiencesOf(drop: Drop): string[] {
    const { groups, now } = this.#source;
    return drop.kind === 'sale' || groups.get(drop.groupId ?? '')?.membersOnly ? audiencesOf(drop, now) : [];
  }

  about(drop: Drop, userId: string): Facts {
    const facts: Facts = {
      isBlocked: this.#source.shop.isBlocked(userId),
      letGo: countsAttempts(drop) ? this.#letGo.get(`${scopeOf(drop)} ${userId}`) : undefined,
      audiences:
        this.#members.size === 0
          ? undefined
          : this.#audiencesOf(drop).filter((audience) => this.#members.has(memberKey({ audience, userId }))),
    };
    const group = drop.groupId && this.#source.groups.get(drop.groupId);
    if (!group) return facts;
    const others = (this.#holdings.get(keyOf({ groupId: group.id, userId })) ?? []).filter(
      (held) => held.groupPeriod === periodOf(drop) && held.dropId !== drop.id,
    );
    return {
      ...facts,
      isEnrolled: !group.membersOnly || facts.audiences?.length === 1,
      roomInGroup: group.cap - others.filter(({ status }) => holdingStatuses.includes(status)).length,
      enteredOther: others.find(({ status }) => !holdingStatuses.includes(status))?.dropId,
    };
  }

  /** Counts what the buyer has just been given, for the rest of the batch. */
  addHolding(drop: Drop, { userId, status }: Pick<Claim, 'userId' | 'status'>): void {
    if (!drop.groupId) return;
    const holding = { dropId: drop.id, groupId: drop.groupId, groupPeriod: periodOf(drop), userId, status };
    this.#holdings.set(keyOf(holding), [...(this.#holdings.get(keyOf(holding)) ?? []), holding]);
  }
}
