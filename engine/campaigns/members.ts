import type { Campaign } from '../../core/api/campaigns.ts';
import { Batcher } from '../../core/batcher.ts';
import type { Buyer } from '../../core/claim.ts';
import { Refusal, refuse } from '../../core/refusal.ts';
import { addMembers, type Member, memberKey, membersAmong } from '../../db/audiences.ts';
import { transact } from '../../db/connect.ts';
import { campaignAudience } from '../admission/policy.ts';
import type { Engine } from '../engine.ts';

/** What users ask and do by themselves about a campaign, whose members are an audience. They come as a crowd, so it is batched. */
export class Members {
  readonly #enrolments: Batcher<Member, void>;
  readonly #lookUps: Batcher<Member, boolean>;

  constructor({ db }: Engine) {
    this.#enrolments = new Batcher((members) =>
      transact(db, (trx) => addMembers(trx, members)).then(() => []),
    );
    this.#lookUps = new Batcher(async (candidates) => {
      const members = await membersAmong(db, candidates);
      return candidates.map((candidate) => members.has(memberKey(candidate)));
    });
  }

  async isEnrolled({ id, enrolment }: Campaign, { userId, audiences }: Buyer): Promise<boolean> {
    const audience = campaignAudience(id);
    return enrolment === 'none' || audiences?.includes(audience) || this.#lookUps.add({ audience, userId });
  }

  async enrol({ id, enrolment }: Campaign, userId: string): Promise<Refusal | undefined> {
    if (enrolment === 'operator') return refuse('forbidden', null, 'members_by_operator');
    if (enrolment === 'self') await this.#enrolments.add({ audience: campaignAudience(id), userId });
    return undefined;
  }
}
