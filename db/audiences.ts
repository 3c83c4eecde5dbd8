// Audiences, their members and their codes. A campaign is an audience too, whose members are stored under its group's id.
import type { Audience } from '../core/api/audiences.ts';
import type { Page } from '../core/api/fields.ts';
import { gatedPhases } from '../core/phases.ts';
import type { Db } from './connect.ts';
import { inputTable } from './input-table.ts';
import { page, Table, valueIn } from './table.ts';

export type Member = { audience: string; userId: string };

/** An audience's id holds no space, so the pair cannot be read two ways. */
export const memberKey = ({ audience, userId }: Member): string => `${audience} ${userId}`;

export const storedId = (audience: string): string =>
  audience.startsWith('campaign:') ? audience.replace('campaign:', 'envelope:') : `audience:${audience}`;

type MemberRow = { groupId: string; userId: string };
const members = new Table<MemberRow>('members', { groupId: 'id', userId: 'text' });
const toRow = ({ audience, userId }: Member): MemberRow => ({ groupId: storedId(audience), userId });

const ALL = `(SELECT id, title FROM audiences UNION ALL
  SELECT CONCAT('campaign:', SUBSTRING_INDEX(id, ':', -1)), ${valueIn('campaign', 'title')} FROM drop_groups
  WHERE id LIKE 'envelope:%') AS named`;

export const readAudiences = (db: Db, ids: string[]): Promise<Audience[]> =>
  db.select('id', 'title').fromRaw(ALL).whereIn('id', ids);

export const listAudiences = (db: Db, after = ''): Promise<Page<Audience>> =>
  page<Audience>(db.select('id', 'title').fromRaw(ALL).where('id', '>', after).orderBy('id'), ({ id }) => id);

export const lockAudience = (trx: Db, id: string): Promise<Audience | undefined> =>
  trx('audiences').where({ id }).forUpdate().first();

export async function saveAudience(trx: Db, audience: Audience): Promise<void> {
  await trx('audiences').insert(audience).onConflict('id').merge(['title']);
}

export async function eraseAudience(trx: Db, id: string): Promise<void> {
  await trx('audiences').where({ id }).delete();
}

/** A sale that is not over and names the audience. A title that looked like this would have its quotes escaped. */
export async function saleNaming(db: Db, audience: string): Promise<string | undefined> {
  const [id] = await db('drops')
    .whereIn('phase', gatedPhases)
    .whereRaw('LOCATE(?, terms) > 0', [`"audience":"${audience}"`])
    .limit(1)
    .pluck('id');
  return id;
}

/** The `memberKey` of each candidate who is one. */
export async function membersAmong(db: Db, candidates: Member[]): Promise<Set<string>> {
  if (candidates.length === 0) return new Set();
  const rows = await members.matching(db, 'PRIMARY', ['groupId', 'userId'], candidates.map(toRow));
  return new Set(
    rows.map(({ groupId, userId }) =>
      memberKey({ audience: groupId.replace('audience:', '').replace('envelope:', 'campaign:'), userId }),
    ),
  );
}

/** In the order of the key, so that two such statements cannot deadlock. */
export async function addMembers(trx: Db, added: Member[]): Promise<void> {
  if (added.length === 0) return;
  await trx.raw(
    `INSERT INTO members (group_id, user_id) SELECT group_id, user_id FROM ? ORDER BY 1, 2
      ON DUPLICATE KEY UPDATE members.user_id = members.user_id`,
    [inputTable<MemberRow>(trx, { userId: 'text', groupId: 'id' }, added.map(toRow))],
  );
}

export const removeMember = (db: Db, { audience, userId }: Member): Promise<number> =>
  db('members')
    .where({ group_id: storedId(audience), user_id: userId })
    .delete();

export const eraseMembers = (db: Db, audience: string, limit: number): Promise<number> =>
  db('members').where('group_id', storedId(audience)).limit(limit).delete();

export function listMembers(
  db: Db,
  audience: string,
  { after = '', userId }: { after?: string; userId?: string },
): Promise<Page<{ userId: string }>> {
  const query = db('members')
    .select<{ userId: string }[]>('user_id as userId')
    .where({ group_id: storedId(audience), ...(userId && { user_id: userId }) })
    .where('user_id', '>', after);
  return page(query.orderBy('user_id'), (member) => member.userId);
}

export const sizeOf = (db: Db, audience: string): Promise<{ members: number; codes: number }> =>
  db.first({
    members: db('members').where('group_id', storedId(audience)).count(),
    codes: db('codes').where('audience_id', audience).where('uses_left', '>', 0).count(),
  });

/** `id` is the code's hash. */
export type Code = { id: string; audienceId: string; usesLeft: number };
const codes = new Table<Code>('codes', { id: 'id', audienceId: 'id', usesLeft: 'number' });

export const insertCodes = (trx: Db, made: Code[]): Promise<void> => codes.insert(trx, made);

export const lockCodes = (trx: Db, ids: string[]): Promise<Code[]> =>
  codes.select(trx, 'PRIMARY').whereIn('id', ids).orderBy('id').forUpdate();

export const saveUses = (trx: Db, used: Code[]): Promise<void> =>
  codes.update(trx, used, { set: ['usesLeft'] });

export const eraseCodes = (db: Db, audience: string, limit: number): Promise<number> =>
  db('codes').where('audience_id', audience).limit(limit).delete();
