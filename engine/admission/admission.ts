import { Batcher } from '../../core/batcher.ts';
import { byId, unique } from '../../core/collections.ts';
import type { Snapshot } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { readGroups } from '../../db/groups.ts';
import type { Engine } from '../engine.ts';
import { ifAnsweredIn } from '../outages.ts';
import { Challenges } from './challenges.ts';
import { BuyerFacts, type Wish } from './facts.ts';
import { type Applicant, decide, type Facts, needsBuyerFacts } from './policy.ts';

const PATIENCE_MS = 500;

/** Asks the policy on a server, ahead of the ledger, so that a buyer who cannot win holds no unit meanwhile. */
export class Admission {
  readonly challenges: Challenges;
  readonly #facts: Batcher<Wish, Facts>;

  constructor(engine: Engine, secret: string) {
    this.challenges = new Challenges(engine, secret);
    this.#facts = new Batcher(async (wishes) => {
      const groupIds = unique(wishes.flatMap(({ drop }) => drop.groupId ?? []));
      const groups = groupIds.length > 0 ? await readGroups(engine.db, groupIds) : [];
      const facts = await BuyerFacts.read(engine.db, byId(groups), wishes);
      return wishes.map(({ drop, userId }) => facts.about(drop, userId));
    });
  }

  /** The ledger asks again, so when MySQL does not answer the buyer goes ahead. */
  async check({ drop, queuedUnits }: Snapshot, buyer: Applicant, altcha = ''): Promise<Refusal | undefined> {
    const { userId } = buyer;
    const known = needsBuyerFacts(drop)
      ? await ifAnsweredIn(PATIENCE_MS, this.#facts.add({ drop, userId }))
      : undefined;
    const facts = { queuedUnits, ...known };
    const refusal = decide(drop, buyer, facts, Date.now());
    if (refusal?.code !== 'challenge_required') return refusal;
    const solvedChallenge = await this.challenges.redeem({ dropId: drop.id, userId }, altcha);
    return decide(drop, buyer, { ...facts, solvedChallenge }, Date.now());
  }
}
