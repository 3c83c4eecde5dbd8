import type { Audience } from '../../core/api/audiences.ts';
import type { Standing } from '../../core/api/own.ts';
import { Batcher } from '../../core/batcher.ts';
import type { Buyer } from '../../core/claim.ts';
import { byId, unique } from '../../core/collections.ts';
import type { Drop, Snapshot } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { iso } from '../../core/time.ts';
import { readAudiences } from '../../db/audiences.ts';
import { readGroups } from '../../db/groups.ts';
import type { Engine } from '../engine.ts';
import { ifAnsweredIn } from '../outages.ts';
import { Challenges } from './challenges.ts';
import { BuyerFacts, type Wish } from './facts.ts';
import { type Applicant, decide, type Facts, needsBuyerFacts, ownStart } from './policy.ts';

const PATIENCE_MS = 500;

/** Asks the policy on a server, ahead of the ledger, so that a buyer who cannot win holds no unit meanwhile. */
export class Admission {
  readonly challenges: Challenges;
  readonly #engine: Engine;
  readonly #facts: Batcher<Wish, Facts>;

  constructor(engine: Engine, secret: string) {
    const { db, shop } = engine;
    this.challenges = new Challenges(engine, secret);
    this.#engine = engine;
    this.#facts = new Batcher(async (wishes) => {
      const groupIds = unique(wishes.flatMap(({ drop }) => drop.groupId ?? []));
      const groups = byId(groupIds.length > 0 ? await readGroups(db, groupIds) : []);
      const facts = await BuyerFacts.read({ trx: db, groups, shop: shop.state, now: shop.now() }, wishes);
      return wishes.map(({ drop, userId }) => facts.about(drop, userId));
    });
  }

  /** The ledger asks again, so when MySQL does not answer the buyer goes ahead, unless the sale is for an audience. */
  async check({ drop, queuedUnits }: Snapshot, buyer: Applicant, altcha = ''): Promise<Refusal | undefined> {
    const { shop } = this.#engine;
    const { userId, step } = buyer;
    const known = needsBuyerFacts(drop, step, shop.now())
      ? await ifAnsweredIn(PATIENCE_MS, this.#facts.add({ drop, userId }))
      : { isBlocked: false };
    const facts = { queuedUnits, ...known, isBlocked: shop.state.isBlocked(userId) };
    const refusal = decide(drop, buyer, facts, shop.now());
    if (!known && refusal?.code === 'not_eligible') return new Refusal('unavailable');
    if (refusal?.code !== 'challenge_required') return refusal;
    const solvedChallenge = await this.challenges.redeem({ dropId: drop.id, userId }, altcha);
    return decide(drop, buyer, { ...facts, solvedChallenge }, shop.now());
  }

  /** What a page can say before anyone tries: whose turn it is, and what stands in this buyer's way. */
  async ask(drop: Drop, buyer: Buyer): Promise<Pick<Standing, 'obstacle' | 'startsAt' | 'audiences'>> {
    const { shop } = this.#engine;
    const applicant = { ...buyer, step: 'ask' } as const;
    const [audiences, known] = await Promise.all([
      this.#audiencesNamedBy(drop),
      needsBuyerFacts(drop, 'ask', shop.now()) ? this.#facts.add({ drop, userId: buyer.userId }) : {},
    ]);
    const facts = { ...known, isBlocked: shop.state.isBlocked(buyer.userId) };
    const startsAt = ownStart(drop, applicant, facts);
    return {
      obstacle: decide(drop, applicant, facts, shop.now())?.code,
      startsAt: startsAt < drop.startsAt ? iso(startsAt) : undefined,
      audiences,
    };
  }

  async #audiencesNamedBy(drop: Drop): Promise<Audience[] | undefined> {
    if (drop.kind === 'envelope') return undefined;
    const { db, reads } = this.#engine;
    const ids = unique([drop.terms, ...drop.terms.earlyAccess].flatMap(({ audience }) => audience ?? []));
    if (ids.length === 0) return undefined;
    const stored = byId(await reads.get(`audiences ${ids.join()}`, async () => readAudiences(db, ids)));
    return ids.map((id) => ({ id, title: stored.get(id)?.title ?? id }));
  }
}
