import type { Campaign } from '../../core/api/campaigns.ts';
import type { Page } from '../../core/api/fields.ts';
import { Batcher } from '../../core/batcher.ts';
import { noSuch, Refusal, refuse } from '../../core/refusal.ts';
import { insertChanges } from '../../db/changes.ts';
import { transact } from '../../db/connect.ts';
import {
  addMembers,
  listMembers,
  type Member,
  memberKey,
  membersAmong,
  readGroups,
  removeMember,
} from '../../db/groups.ts';
import type { Engine } from '../engine.ts';
import { groupIdOf } from './campaigns.ts';

/** Who takes part in campaigns. What users ask and do by themselves is batched, since they come as a crowd. */
export class Members {
  readonly #engine: Engine;
  readonly #enrolments: Batcher<Member, void>;
  readonly #lookUps: Batcher<Member, boolean>;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#enrolments = new Batcher((members) =>
      transact(engine.db, (trx) => addMembers(trx, members)).then(() => []),
    );
    this.#lookUps = new Batcher(async (candidates) => {
      const members = new Set((await membersAmong(engine.db, candidates)).map(memberKey));
      return candidates.map((candidate) => members.has(memberKey(candidate)));
    });
  }

  async isEnrolled({ id, enrolment }: Campaign, userId: string): Promise<boolean> {
    return enrolment === 'none' || this.#lookUps.add({ groupId: groupIdOf(id), userId });
  }

  async enrol({ id, enrolment }: Campaign, userId: string): Promise<Refusal | undefined> {
    if (enrolment === 'operator') return refuse('forbidden', null, 'members_by_operator');
    if (enrolment === 'self') await this.#enrolments.add({ groupId: groupIdOf(id), userId });
    return undefined;
  }

  async list(id: string, after?: string): Promise<Page<{ userId: string }> | Refusal> {
    const { db } = this.#engine;
    if ((await readGroups(db, [groupIdOf(id)])).length === 0) return noSuch('campaign');
    const { items, next } = await listMembers(db, groupIdOf(id), after);
    return { items: items.map(({ userId }) => ({ userId })), next };
  }

  set(operator: string, id: string, userId: string, isMember: boolean): Promise<Refusal | undefined> {
    return transact(this.#engine.db, async (trx) => {
      const member = { groupId: groupIdOf(id), userId };
      if ((await readGroups(trx, [member.groupId])).length === 0) return noSuch('campaign');
      await (isMember ? addMembers(trx, [member]) : removeMember(trx, member));
      const fields = { member: isMember ? { from: null, to: userId } : { from: userId, to: null } };
      await insertChanges(
        trx,
        [{ operator, action: 'update', subject: `campaign:${id}`, fields }],
        Date.now(),
      );
      return undefined;
    });
  }
}
