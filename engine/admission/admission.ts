import type { Access } from '../../core/api/audiences.ts';
import { Batcher } from '../../core/batcher.ts';
import type { Buyer } from '../../core/claim.ts';
import { byId, unique } from '../../core/collections.ts';
import type { Drop, Snapshot } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { iso, isoOrNull } from '../../core/time.ts';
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
  async access(drop: Drop, buyer: Buyer | undefined): Promise<Access> {
    const audiences = await this.#audiencesNamedBy(drop);
    if (!buyer) return { startsAt: iso(drop.startsAt), audiences, refusal: null };
    const applicant = { ...buyer, step: 'ask' } as const;
    const facts = await this.#facts.add({ drop, userId: buyer.userId });
    const refusal = decide(drop, applicant, facts, this.#engine.shop.now());
    return {
      startsAt: iso(ownStart(drop, applicant, facts)),
      audiences,
      refusal: refusal ? { code: refusal.code, errors: refusal.faults } : null,
    };
  }

  async #audiencesNamedBy(drop: Drop): Promise<Access['audiences']> {
    if (drop.kind === 'envelope') return [];
    const { db, reads } = this.#engine;
    const { audience, earlyAccess } = drop.terms;
    const named = [...(audience ? [{ audience, startsAt: null }] : []), ...earlyAccess];
    const ids = named.map((one) => one.audience);
    if (ids.length === 0) return [];
    const stored = byId(await reads.get(`audiences ${ids.join()}`, async () => readAudiences(db, ids)));
    return named.map(({ audience: id, startsAt }) => ({
      id,
      title: stored.get(id)?.title ?? id,
      startsAt: isoOrNull(startsAt),
    }));
  }
}
