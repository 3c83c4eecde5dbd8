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
  type Spending,
  spendingOf,
} from '../../db/groups.ts';
import { currentCampaignIds } from '../../db/own.ts';
import type { Engine } from '../engine.ts';
import { envelopeView } from '../envelopes/views.ts';
import type { Book } from '../ledger/book.ts';
import { etagOf, type Precondition, unlessAsSeen } from '../operators/edits.ts';

/** More than a page has room to show. */
const MAX_ANNOUNCED = 10;

export const groupIdOf = (campaignId: string): string => withKind('envelope', campaignId);

/** A campaign that was stored without a currency has that of its envelopes. */
const termsOf = ({ campaign }: Group, spent: Spending | undefined): CampaignInput => ({
  ...(campaign as CampaignInput),
  currency: campaign?.currency ?? spent?.currency ?? null,
});

async function campaignViews(db: Db, groups: Group[]): Promise<AdminCampaign[]> {
  const ids = groups.map(({ id }) => id);
  const spending = new Map((await spendingOf(db, ids)).map((spent) => [spent.groupId, spent]));
  return groups.map((group) => {
    const spent = spending.get(group.id);
    const terms = termsOf(group, spent);
    return {
      id: withoutKind(group.id),
      ...terms,
      currency: terms.currency ?? null,
      committedMinor: spent?.committedMinor ?? 0,
      etag: etagOf(terms),
    };
  });
}

export async function findCampaign(engine: Engine, id: string): Promise<AdminCampaign | Refusal> {
  const [campaign] = await campaignViews(engine.db, await readGroups(engine.db, [groupIdOf(id)]));
  return campaign ?? noSuch('campaign');
}

export async function findCampaigns({ db }: Engine, after?: string): Promise<Page<AdminCampaign>> {
  const { items, next } = await listCampaigns(db, after && groupIdOf(after));
  return { items: await campaignViews(db, items), next: next && withoutKind(next) };
}

/** A campaign's envelopes that have not ended, as far as the first that is still hidden. */
async function envelopesAhead(db: Db, groupId: string, now: number): Promise<EnvelopeDrop[]> {
  const ahead: EnvelopeDrop[] = [];
  for (;;) {
    const next = await nextInCampaign(db, groupId, ahead.at(-1)?.endsAt ?? now);
    ahead.push(...next);
    if (next.length < 2 || ahead.length >= MAX_ANNOUNCED || !next.every((drop) => isVisible(drop, now)))
      return ahead;
  }
}

function withoutEnvelopes(group: Group): Campaign {
  const { budgetMinor: _budget, currency: _currency, ...terms } = group.campaign as CampaignInput;
  return { id: withoutKind(group.id), ...terms, envelope: null, announced: [] };
}

/** A campaign as everyone may see it, with its announced and open envelopes. */
export async function publicCampaign(
  { db, reads, catalog }: Engine,
  id: string,
): Promise<Campaign | Refusal> {
  const groupId = groupIdOf(id);
  const found = await reads.get(`campaign ${id}`, async () => {
    const [group] = await readGroups(db, [groupId]);
    return group?.campaign && { group, ahead: await envelopesAhead(db, groupId, Date.now()) };
  });
  if (!found) return noSuch('campaign');
  const now = Date.now();
  const snapshots = await Promise.all(
    found.ahead
      .filter((drop) => isVisible(drop, now) && now < drop.endsAt)
      .map((drop) => catalog.find('envelope', withoutKind(drop.id))),
  );
  const announced = snapshots.flatMap((one) => (one instanceof Refusal ? [] : envelopeView(one, now)));
  // One that is empty is shown until its time is up, unless the next is announced by then.
  const envelope = announced.find(({ state }) => state !== 'sold_out') ?? announced[0] ?? null;
  return { ...withoutEnvelopes(found.group), envelope, announced };
}

/** The campaigns that are not over. Their envelopes are left out. */
export const currentCampaigns = ({ db, reads }: Engine): Promise<Campaign[]> =>
  reads.get('current campaigns', async () =>
    (await readGroups(db, await currentCampaignIds(db, Date.now()))).map(withoutEnvelopes),
  );

/** A new notice or opening time applies to envelopes made afterwards. */
export function saveCampaign(
  engine: Engine,
  operator: string,
  id: string,
  precondition: Precondition,
  apply: (stored: CampaignInput | undefined) => CampaignInput | Refusal,
): Promise<'created' | 'replaced' | Refusal> {
  return transact(engine.db, async (trx) => {
    const [group] = await lockGroups(trx, [groupIdOf(id)]);
    const [spent] = await spendingOf(trx, [groupIdOf(id)]);
    const stored = group && termsOf(group, spent);
    const input = unlessAsSeen(precondition, () => stored && etagOf(stored)) ?? apply(stored);
    if (input instanceof Refusal) return input;
    const campaign = { ...input, currency: input.currency ?? stored?.currency ?? null };
    const fields = changedFields(stored, campaign);
    // While its envelopes hold nothing and have paid nothing out, any term can be corrected.
    const committedMinor = spent?.committedMinor ?? 0;
    const fixed = committedMinor > 0 && ['currency', 'timeZone'].find((field) => field in fields);
    if (fixed) return refuse('conflict', fixed, 'fixed_by_envelopes');
    if (committedMinor > (campaign.budgetMinor ?? Infinity)) {
      return refuse('conflict', 'budgetMinor', 'below_committed', {
        committedMinor,
        currency: campaign.currency as string,
      });
    }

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
  const currency = campaign.currency ?? spent?.currency ?? terms.currency;
  if (currency !== terms.currency) return refuse('conflict', 'currency', 'campaign_currency', { currency });
  const leftMinor = (campaign.budgetMinor ?? Infinity) - (spent?.committedMinor ?? 0);
  if (terms.amountMinor > leftMinor)
    return refuse('conflict', 'amountMinor', 'over_budget', { leftMinor, currency });

  const day = new Intl.DateTimeFormat('sv', { timeZone: campaign.timeZone }).format(startsAt);
  Object.assign(envelope, { phase: 'scheduled', endsAt, groupPeriod: day });
  terms.visibleAt = visibleAt;
  return undefined;
}
