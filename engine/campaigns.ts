import type { AdminCampaign, CampaignInput } from '../core/api/campaigns.ts';
import type { EnvelopeInput } from '../core/api/envelopes.ts';
import { changedFields } from '../core/changes.ts';
import { type EnvelopeDrop, withKind, withoutKind } from '../core/drop.ts';
import { noSuch, Refusal } from '../core/refusal.ts';
import { insertChanges } from '../db/changes.ts';
import { type Db, transact } from '../db/connect.ts';
import { nextInCampaign } from '../db/drop-lists.ts';
import {
  addMembers,
  type Group,
  lockGroups,
  readGroups,
  removeMember,
  saveGroups,
  spendingOf,
} from '../db/groups.ts';
import type { Engine } from './engine.ts';
import type { Book } from './ledger/book.ts';

export const groupIdOf = (campaignId: string): string => withKind('envelope', campaignId);

export async function campaignViews(db: Db, groups: Group[]): Promise<AdminCampaign[]> {
  const ids = groups.map(({ id }) => id);
  const spending = new Map((await spendingOf(db, ids)).map((spent) => [spent.groupId, spent]));
  return groups.map(({ id, campaign }) => ({
    id: withoutKind(id),
    ...(campaign as CampaignInput),
    committedMinor: spending.get(id)?.committedMinor ?? 0,
    currency: spending.get(id)?.currency ?? null,
  }));
}

export async function findCampaign(engine: Engine, id: string): Promise<AdminCampaign | Refusal> {
  const [campaign] = await campaignViews(engine.db, await readGroups(engine.db, [groupIdOf(id)]));
  return campaign ?? noSuch('campaign');
}

/** A new notice or opening time applies to envelopes made afterwards. */
export function saveCampaign(
  engine: Engine,
  operator: string,
  id: string,
  campaign: CampaignInput,
): Promise<'created' | 'replaced' | Refusal> {
  return transact(engine.db, async (trx) => {
    const [stored] = await lockGroups(trx, [groupIdOf(id)]);
    const [spent] = await spendingOf(trx, [groupIdOf(id)]);
    const fields = changedFields(stored?.campaign ?? undefined, campaign);
    if (spent && spent.committedMinor > (campaign.budgetMinor ?? Infinity)) {
      return new Refusal(
        'conflict',
        `budgetMinor: must be at least ${spent.committedMinor}, which its envelopes hold`,
      );
    }
    if (spent && 'timeZone' in fields)
      return new Refusal('conflict', 'timeZone: cannot change once there are envelopes');

    const membersOnly = campaign.enrolment !== 'none';
    await saveGroups(trx, [{ id: groupIdOf(id), cap: campaign.dailyLimit, membersOnly, campaign }]);
    if (Object.keys(fields).length > 0) {
      const change = { operator, action: stored ? 'update' : 'create', subject: `campaign:${id}`, fields };
      await insertChanges(trx, [change], Date.now());
    }
    return stored ? 'replaced' : 'created';
  });
}

/** Gives a new envelope its campaign's timetable, if it fits there. Holds the campaign's lock from here on. */
export async function enterCampaign(
  book: Book,
  envelope: EnvelopeDrop,
  input: EnvelopeInput,
): Promise<Refusal | undefined> {
  const groupId = envelope.groupId as string;
  const campaign = (await lockGroups(book.trx, [groupId]))[0]?.campaign;
  if (!campaign) return new Refusal('invalid', 'campaignId: there is no such campaign');

  const { startsAt, terms } = envelope;
  const endsAt = startsAt + campaign.openSeconds * 1000;
  const visibleAt = startsAt - campaign.noticeSeconds * 1000;
  if (visibleAt < book.now) {
    return new Refusal(
      'invalid',
      `startsAt: must be at least ${campaign.noticeSeconds} seconds ahead in this campaign`,
    );
  }
  if (input.endsAt && envelope.endsAt !== endsAt) {
    return new Refusal(
      'invalid',
      `endsAt: leave it out; it is ${campaign.openSeconds} seconds after the start in this campaign`,
    );
  }
  const [next] = await nextInCampaign(book.trx, groupId, startsAt);
  if (next && next.startsAt < endsAt)
    return new Refusal('conflict', `startsAt: overlaps the envelope ${withoutKind(next.id)}`);

  const [spent] = await spendingOf(book.trx, [groupId]);
  if (spent && spent.currency !== terms.currency) {
    return new Refusal('conflict', `currency: this campaign's envelopes are in ${spent.currency}`);
  }
  const leftMinor = (campaign.budgetMinor ?? Infinity) - (spent?.committedMinor ?? 0);
  if (terms.amountMinor > leftMinor)
    return new Refusal('conflict', `amountMinor: only ${leftMinor} of the budget is left`);

  const day = new Intl.DateTimeFormat('sv', { timeZone: campaign.timeZone }).format(startsAt);
  Object.assign(envelope, { phase: 'scheduled', endsAt, groupPeriod: day });
  terms.visibleAt = visibleAt;
  return undefined;
}

export function setMember(
  engine: Engine,
  operator: string,
  id: string,
  userId: string,
  isMember: boolean,
): Promise<Refusal | undefined> {
  return transact(engine.db, async (trx) => {
    const member = { groupId: groupIdOf(id), userId };
    if ((await readGroups(trx, [member.groupId])).length === 0) return noSuch('campaign');
    await (isMember ? addMembers(trx, [member]) : removeMember(trx, member));
    const fields = { member: isMember ? { from: null, to: userId } : { from: userId, to: null } };
    await insertChanges(trx, [{ operator, action: 'update', subject: `campaign:${id}`, fields }], Date.now());
    return undefined;
  });
}
