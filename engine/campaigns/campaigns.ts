import { type AdminCampaign, Campaign, type CampaignInput } from '../../core/api/campaigns.ts';
import type { EnvelopeInput } from '../../core/api/envelopes.ts';
import type { Page } from '../../core/api/fields.ts';
import { changedFields } from '../../core/changes.ts';
import { type EnvelopeDrop, isVisible, withKind, withoutKind } from '../../core/drop.ts';
import { noSuch, Refusal, refuse } from '../../core/refusal.ts';
import { iso } from '../../core/time.ts';
import { insertChanges } from '../../db/changes.ts';
import { type Db, transact } from '../../db/connect.ts';
import { nextInCampaign } from '../../db/drop-lists.ts';
import {
  type Group,
  listCampaigns,
  lockGroups,
  readGroups,
  saveGroups,
  spendingOf,
} from '../../db/groups.ts';
import type { Engine } from '../engine.ts';
import { envelopeView } from '../envelopes/views.ts';
import type { Book } from '../ledger/book.ts';

export const groupIdOf = (campaignId: string): string => withKind('envelope', campaignId);

async function campaignViews(db: Db, groups: Group[]): Promise<AdminCampaign[]> {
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

export async function findCampaigns({ db }: Engine, after?: string): Promise<Page<AdminCampaign>> {
  const { items, next } = await listCampaigns(db, after && groupIdOf(after));
  return { items: await campaignViews(db, items), next: next && withoutKind(next) };
}

/** A campaign as everyone may see it, with its announced or open envelope. */
export async function publicCampaign(
  { db, reads, catalog }: Engine,
  id: string,
): Promise<Campaign | Refusal> {
  const groupId = groupIdOf(id);
  const found = await reads.get(`campaign ${id}`, async () => {
    const terms = (await readGroups(db, [groupId]))[0]?.campaign;
    return terms && { terms, next: await nextInCampaign(db, groupId, Date.now()) };
  });
  if (!found) return noSuch('campaign');
  const now = Date.now();
  const announced = found.next.filter((drop) => isVisible(drop, now) && now < drop.endsAt);
  // One that is empty is shown until its time is up, unless the next is announced by then.
  const shown = announced.find(({ remaining }) => remaining > 0) ?? announced[0];
  const snapshot = shown && (await catalog.find('envelope', withoutKind(shown.id)));
  const { budgetMinor: _private, ...terms } = found.terms;
  return {
    id,
    ...terms,
    envelope: snapshot && !(snapshot instanceof Refusal) ? envelopeView(snapshot, now) : null,
  };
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
      const { committedMinor, currency } = spent;
      return refuse('conflict', 'budgetMinor', 'below_committed', { committedMinor, currency });
    }
    if (spent && 'timeZone' in fields) return refuse('conflict', 'timeZone', 'fixed_by_envelopes');

    const membersOnly = campaign.enrolment !== 'none';
    await saveGroups(trx, [{ id: groupIdOf(id), cap: campaign.dailyLimit, membersOnly, campaign }]);
    if (Object.keys(fields).length > 0) {
      const change = { operator, action: stored ? 'update' : 'create', subject: `campaign:${id}`, fields };
      await insertChanges(trx, [change], Date.now());
    }
    return stored ? 'replaced' : 'created';
  }).finally(() => engine.reads.clear());
}

/** Gives a new envelope its campaign's timetable, if it fits there. Holds the campaign's lock from here on. */
export async function enterCampaign(
  book: Book,
  envelope: EnvelopeDrop,
  input: EnvelopeInput,
): Promise<Refusal | undefined> {
  const groupId = envelope.groupId as string;
  const campaign = (await lockGroups(book.trx, [groupId]))[0]?.campaign;
  if (!campaign) return refuse('invalid', 'campaignId', 'no_such', { kind: 'campaign' });

  const { startsAt, terms } = envelope;
  const endsAt = startsAt + campaign.openSeconds * 1000;
  const visibleAt = startsAt - campaign.noticeSeconds * 1000;
  if (visibleAt < book.now)
    return refuse('invalid', 'startsAt', 'short_notice', { seconds: campaign.noticeSeconds });
  if (input.endsAt && envelope.endsAt !== endsAt) {
    return refuse('invalid', 'endsAt', 'set_by_campaign', { seconds: campaign.openSeconds });
  }
  const [next] = await nextInCampaign(book.trx, groupId, startsAt);
  if (next && next.startsAt < endsAt) {
    const other = {
      envelopeId: withoutKind(next.id),
      startsAt: iso(next.startsAt),
      endsAt: iso(next.endsAt),
    };
    return refuse('conflict', 'startsAt', 'overlaps', other);
  }

  const [spent] = await spendingOf(book.trx, [groupId]);
  const currency = spent?.currency ?? terms.currency;
  if (currency !== terms.currency) return refuse('conflict', 'currency', 'campaign_currency', { currency });
  const leftMinor = (campaign.budgetMinor ?? Infinity) - (spent?.committedMinor ?? 0);
  if (terms.amountMinor > leftMinor)
    return refuse('conflict', 'amountMinor', 'over_budget', { leftMinor, currency });

  const day = new Intl.DateTimeFormat('sv', { timeZone: campaign.timeZone }).format(startsAt);
  Object.assign(envelope, { phase: 'scheduled', endsAt, groupPeriod: day });
  terms.visibleAt = visibleAt;
  return undefined;
}
