// Named sets of buyers, as operators keep them.
import type { AdminAudience, Audience } from '../../core/api/audiences.ts';
import type { Page } from '../../core/api/fields.ts';
import type { Change } from '../../core/api/operations.ts';
import { changedFields } from '../../core/changes.ts';
import { unique } from '../../core/collections.ts';
import { withoutKind } from '../../core/drop.ts';
import { noSuch, Refusal, refuse } from '../../core/refusal.ts';
import * as stored from '../../db/audiences.ts';
import { insertChanges } from '../../db/changes.ts';
import { type Db, transact } from '../../db/connect.ts';
import type { Engine } from '../engine.ts';

const ROWS_PER_STATEMENT = 5000;

export const isCampaigns = (audience: string): boolean => audience.startsWith('campaign:');

export const subjectOf = (audience: string): string =>
  isCampaigns(audience) ? audience : `audience:${audience}`;

export const note = (
  trx: Db,
  operator: string,
  id: string,
  action: string,
  fields: Change['fields'] = {},
): Promise<void> => insertChanges(trx, [{ operator, action, subject: subjectOf(id), fields }], Date.now());

/** Runs `work` if there is such an audience. */
export async function withAudience<Value>(
  db: Db,
  id: string,
  work: (audience: Audience) => Promise<Value>,
): Promise<Value | Refusal> {
  const [audience] = await stored.readAudiences(db, [id]);
  return audience ? work(audience) : noSuch(isCampaigns(id) ? 'campaign' : 'audience');
}

/** In steps, so that no statement holds its locks for long. Gives how many rows went. */
export async function eraseAll(erase: (limit: number) => Promise<number>): Promise<number> {
  for (let total = 0; ; ) {
    const erased = await erase(ROWS_PER_STATEMENT);
    total += erased;
    if (erased < ROWS_PER_STATEMENT) return total;
  }
}

export const findAudiences = ({ db }: Engine, after?: string): Promise<Page<Audience>> =>
  stored.listAudiences(db, after);

export const findAudience = ({ db }: Engine, id: string): Promise<AdminAudience | Refusal> =>
  withAudience(db, id, async (audience) => ({ ...audience, ...(await stored.sizeOf(db, id)) }));

export function saveAudience(
  engine: Engine,
  operator: string,
  audience: Audience,
  mustBeNew = false,
): Promise<'created' | 'replaced' | Refusal> {
  return transact(engine.db, async (trx) => {
    const before = await stored.lockAudience(trx, audience.id);
    if (before && mustBeNew) return refuse('changed_meanwhile', 'id', 'id_taken');
    await stored.saveAudience(trx, audience);
    if (before?.title !== audience.title)
      await note(
        trx,
        operator,
        audience.id,
        before ? 'update' : 'create',
        changedFields(before, { title: audience.title }),
      );
    return before ? 'replaced' : 'created';
  }).finally(() => engine.reads.clear());
}

/** Its row goes last, so a call that is cut short can be repeated. */
export function deleteAudience({ db }: Engine, operator: string, id: string): Promise<Refusal | undefined> {
  return withAudience(db, id, async () => {
    const dropId = await stored.saleNaming(db, id);
    if (dropId) return refuse('conflict', null, 'audience_in_use', { saleId: withoutKind(dropId) });
    await eraseAll((limit) => stored.eraseCodes(db, id, limit));
    await eraseAll((limit) => stored.eraseMembers(db, id, limit));
    await transact(db, (trx) => stored.eraseAudience(trx, id).then(() => note(trx, operator, id, 'delete')));
    return undefined;
  });
}

export const findMembers = (
  { db }: Engine,
  id: string,
  filter: { after?: string; userId?: string },
): Promise<Page<{ userId: string }> | Refusal> =>
  withAudience(db, id, () => stored.listMembers(db, id, filter));

/** Safe to repeat. Gives how many were new. */
export function addMembers(
  { db }: Engine,
  operator: string,
  audience: string,
  userIds: string[],
): Promise<{ added: number } | Refusal> {
  return withAudience(db, audience, () =>
    transact(db, async (trx) => {
      const all = unique(userIds).map((userId) => ({ audience, userId }));
      const known = await stored.membersAmong(trx, all);
      const added = all.filter((member) => !known.has(stored.memberKey(member)));
      await stored.addMembers(trx, added);
      const [name, to] = added.length === 1 ? ['member', added[0]?.userId] : ['added', added.length];
      if (added.length > 0)
        await note(trx, operator, audience, 'add_members', { [name]: { from: null, to } });
      return { added: added.length };
    }),
  );
}

/** What they hold stands. An entry or a place in line that needed the audience is turned away when its turn comes. */
export function removeMember(
  { db }: Engine,
  operator: string,
  audience: string,
  userId: string,
): Promise<Refusal | undefined> {
  return withAudience(db, audience, () =>
    transact(db, async (trx) => {
      if (await stored.removeMember(trx, { audience, userId }))
        await note(trx, operator, audience, 'remove_member', { member: { from: userId, to: null } });
      return undefined;
    }),
  );
}
