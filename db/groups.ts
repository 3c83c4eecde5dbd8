import type { Knex } from 'knex';
import type { CampaignInput } from '../core/api/campaigns.ts';
import type { Page } from '../core/api/fields.ts';
import type { ClaimStatus } from '../core/claim.ts';
import { unique } from '../core/collections.ts';
import type { Kind } from '../core/drop.ts';
import type { Db } from './connect.ts';
import { inputTable } from './input-table.ts';
import { locked, type Locking, page, valueIn } from './table.ts';

/** Drops with one cap per buyer across them: the sizes of a product, or the envelopes of a campaign. */
export type Group = { id: string; cap: number; membersOnly: boolean; campaign: CampaignInput | null };
export type InGroup = { groupId: string; userId: string };

type GroupRow = { id: string; cap: number; membersOnly: number; campaign: string | null };
const groups = (db: Db): Knex.QueryBuilder<Record<string, unknown>, GroupRow[]> =>
  db('drop_groups').select('id', 'cap', 'members_only as membersOnly', 'campaign');

const toGroup = (row: GroupRow): Group => ({
  ...row,
  membersOnly: row.membersOnly === 1,
  campaign: JSON.parse(row.campaign ?? 'null'),
});

export const readGroups = async (db: Db, ids: string[]): Promise<Group[]> =>
  (await groups(db).whereIn('id', ids)).map(toGroup);

/** In id order, and after the locks on drops. */
export const lockGroups = async (trx: Db, ids: string[], locking: Locking = 'wait'): Promise<Group[]> =>
  (
    await locked(
      groups(trx).fromRaw('drop_groups FORCE INDEX (PRIMARY)').whereIn('id', ids).orderBy('id'),
      locking,
    )
  ).map(toGroup);

export async function saveGroups(trx: Db, saved: Group[]): Promise<void> {
  const rows = saved.map(({ id, cap, membersOnly, campaign }) => ({
    id,
    cap,
    highest_cap: cap,
    members_only: membersOnly,
    campaign: campaign && JSON.stringify(campaign),
  }));
  if (rows.length === 0) return;
  await trx.raw(
    `? ON DUPLICATE KEY UPDATE cap = VALUES(cap), highest_cap = GREATEST(highest_cap, VALUES(cap)),
      members_only = VALUES(members_only), campaign = VALUES(campaign)`,
    [trx('drop_groups').insert(rows)],
  );
}

/** The groups of sizes need no settings: a buyer holds one order in each. */
export const saveSizeGroups = (trx: Db, ids: string[]): Promise<void> =>
  saveGroups(
    trx,
    unique(ids)
      .sort()
      .map((id) => ({ id, cap: 1, membersOnly: false, campaign: null })),
  );

export async function listCampaigns(db: Db, after = ''): Promise<Page<Group>> {
  const query = groups(db).whereNotNull('campaign').where('id', '>', after).orderBy('id');
  const { items, next } = await page(query, (row) => row.id);
  return { items: items.map(toGroup), next };
}

export type Spending = { groupId: string; committedMinor: number; currency: string };

/** What the envelopes of each campaign hold or have paid out. */
export function spendingOf(db: Db, groupIds: string[]): Promise<Spending[]> {
  const figure = (json: string, field: string): string => `CAST(${valueIn(json, field)} AS SIGNED)`;
  return db('drops')
    .select(
      'group_id as groupId',
      db.raw(
        `SUM(${figure('terms', 'amountMinor')} - ${figure('counts', 'refundedMinor')}) AS committedMinor`,
      ),
      db.raw(`MIN(${valueIn('terms', 'currency')}) AS currency`),
    )
    .whereIn('group_id', groupIds)
    .groupBy('group_id');
}

/** With `entered` or `waiting` it holds no unit yet. */
export type Holding = InGroup & { dropId: string; groupPeriod: string | null; status: ClaimStatus };

/**
 * A product has a few sizes, so each is looked up for the buyer. A campaign may have thousands of envelopes, so there
 * the buyer's shares are. Either way, no order or place that is over is ever read.
 */
const JOINS: Record<Kind, string> = {
  sale: `STRAIGHT_JOIN drops FORCE INDEX (by_group) ON drops.group_id = input.group_id
    STRAIGHT_JOIN claims FORCE INDEX (one_per_buyer) ON claims.user_id = input.user_id AND claims.drop_id = drops.id`,
  envelope: `STRAIGHT_JOIN claims FORCE INDEX (one_per_buyer) ON claims.user_id = input.user_id AND claims.drop_id LIKE 'envelope:%'
    STRAIGHT_JOIN drops ON drops.id = claims.drop_id AND drops.group_id = input.group_id`,
};

/** What these buyers hold in the groups beside them, which are all of one kind. A place in a sale that has closed is left out. */
export function holdingsOf(db: Db, kind: Kind, buyers: InGroup[]): Promise<Holding[]> {
  return db
    .distinct(
      'claims.user_id as userId',
      'drops.id as dropId',
      'status',
      'drops.group_id as groupId',
      db.raw(`NULLIF(group_period, '') AS groupPeriod`),
    )
    .from(inputTable(db, { groupId: 'id', userId: 'text' }, buyers))
    .joinRaw(JOINS[kind])
    .where('live', 1)
    .whereRaw(`(status <> 'waiting' OR phase IN ('running', 'drawing'))`) as Promise<Holding[]>;
}
