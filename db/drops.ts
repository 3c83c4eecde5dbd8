import type { Knex } from 'knex';
import {
  type Drop,
  isPaused,
  type Kind,
  listedAt,
  noCounts,
  type SaleDrop,
  withDefaults,
} from '../core/drop.ts';
import { remindsAt, wakesAt } from '../core/due.ts';
import { gatedPhases, type Phase } from '../core/phases.ts';
import type { Db } from './connect.ts';
import type { Fields } from './input-table.ts';
import { locked, type Locking, Table } from './table.ts';

export type DropRow = Omit<SaleDrop, 'kind' | 'paused' | 'terms' | 'counts'> & {
  kind: Kind;
  paused: number;
  senderId: string | null;
  groupPeriod: string;
  terms: string;
  counts: string;
  listedAt: number | null;
  dueAt: number | null;
  remindAt: number | null;
  sku: string | null;
  listPosition: number;
};

/** Above any position, so that an index gives the sales without one last. */
export const NO_POSITION = 9_999_999;

const fields: Fields<DropRow> = {
  id: 'id',
  kind: 'id',
  version: 'number',
  stamps: 'text',
  phase: 'id',
  stock: 'number',
  remaining: 'number',
  paused: 'number',
  startsAt: 'number',
  endsAt: 'number',
  listedAt: 'number',
  dueAt: 'number',
  remindAt: 'number',
  sku: 'text',
  listPosition: 'number',
  payDueAt: 'number',
  workDueAt: 'number',
  groupId: 'id',
  groupPeriod: 'id',
  senderId: 'text',
  terms: 'json',
  counts: 'text',
  createdAt: 'number',
  updatedAt: 'number',
};
export const drops = new Table<DropRow>('drops', fields);

/** Release 0.1.0 keeps these for both kinds, and reads our rows during an upgrade. */
const RELEASED_COUNTS = { ...noCounts.envelope, waiting: 0, unpaidUnits: 0, paidUnits: 0 };

/** Both kinds share the table, and a row has a value for every column of either. */
const toRow = (drop: Drop): DropRow => ({
  payDueAt: null,
  workDueAt: null,
  senderId: null,
  ...drop,
  paused: Number(isPaused(drop)),
  groupPeriod: (drop.kind === 'envelope' && drop.groupPeriod) || '',
  terms: JSON.stringify(drop.terms),
  counts: JSON.stringify({ ...RELEASED_COUNTS, ...drop.counts }),
  listedAt: listedAt(drop),
  dueAt: wakesAt(drop),
  remindAt: remindsAt(drop),
  sku: drop.kind === 'sale' ? drop.terms.sku : null,
  listPosition: (drop.kind === 'sale' ? drop.terms.position : null) ?? NO_POSITION,
});

/** Throws for a row that is not a drop, as after an edit by hand. */
export function toDrop({
  listedAt: _listedAt,
  dueAt: _dueAt,
  remindAt: _remindAt,
  sku: _sku,
  listPosition: _listPosition,
  paused,
  payDueAt,
  workDueAt,
  senderId,
  groupPeriod,
  ...row
}: DropRow): Drop {
  const own =
    row.kind === 'sale'
      ? { paused: paused === 1, payDueAt, workDueAt }
      : { senderId, groupPeriod: groupPeriod || null };
  const drop = { ...row, ...own, terms: JSON.parse(row.terms), counts: JSON.parse(row.counts) } as Drop;
  if (typeof drop.terms.currency !== 'string' || typeof drop.counts.claims !== 'number') {
    throw new Error(`The row of ${row.id} lacks its terms or its counts`);
  }
  return withDefaults(drop);
}

/** For a list or a loop, which one bad row must not stop. The audit names such rows. */
export const readable = (rows: DropRow[]): Drop[] =>
  rows.flatMap((row) => {
    try {
      return toDrop(row);
    } catch {
      return [];
    }
  });

const withIds = (db: Db, ids: string[]): Knex.QueryBuilder<Record<string, unknown>, DropRow[]> =>
  drops.select(db, 'PRIMARY').whereIn('id', ids).orderBy('id');

export const readDropRows = (db: Db, ids: string[]): Promise<DropRow[]> => withIds(db, ids);

export const readDrops = async (db: Db, ids: string[]): Promise<Drop[]> =>
  (await withIds(db, ids)).map(toDrop);

/** In id order, the one order in which every transaction takes these locks. */
export const lockDrops = async (trx: Db, ids: string[], locking: Locking): Promise<Drop[]> =>
  (await locked(withIds(trx, ids), locking)).map(toDrop);

export const insertDrops = (trx: Db, created: Drop[]): Promise<void> => drops.insert(trx, created.map(toRow));

const written = (Object.keys(fields) as (keyof DropRow)[]).filter(
  (field) => !['id', 'kind', 'remaining'].includes(field),
);

/** The conditional UPDATE: whatever the caller believes, MySQL gives out no unit that it does not have. */
export function updateDrops(trx: Db, changed: { drop: Drop; taken: number; was: number }[]): Promise<void> {
  return drops.update<{ taken: number; was: number }>(
    trx,
    changed.map(({ drop, taken, was }) => ({ ...toRow(drop), taken, was })),
    {
      set: written,
      extra: { taken: 'number', was: 'number' },
      also: 'drops.remaining = drops.remaining - input.taken',
      where: 'drops.remaining >= input.taken AND drops.version = input.was',
    },
  );
}

export async function dueDrops(db: Db, phase: Phase, now: number, limit: number): Promise<Drop[]> {
  const due = drops.select(db, 'by_phase').where('phase', phase).where('due_at', '<=', now);
  return readable(await due.limit(limit));
}

/** One query where nothing is due, as is usual. */
export const phasesDue = (db: Db, phases: readonly Phase[], now: number): Promise<Phase[]> =>
  db('drops').distinct().whereIn('phase', phases).where('due_at', '<=', now).pluck('phase');

export const idsWithPaymentsDue = (db: Db, now: number, limit: number): Promise<string[]> =>
  db('drops').where('pay_due_at', '<=', now).orderBy('pay_due_at').limit(limit).pluck('id');

export const idsWithWorkDue = (db: Db, now: number, limit: number): Promise<string[]> =>
  db('drops').where('work_due_at', '<=', now).orderBy('work_due_at').limit(limit).pluck('id');

export const idsWithRemindersDue = (db: Db, now: number, limit: number): Promise<string[]> =>
  db('drops').where('remind_at', '<=', now).orderBy('remind_at').limit(limit).pluck('id');

/** What a gate must agree with. */
export type DropVersion = Pick<Drop, 'id' | 'version' | 'stamps' | 'phase' | 'remaining' | 'updatedAt'>;
const versions = (db: Db): Knex.QueryBuilder =>
  db('drops').select('id', 'version', 'stamps', 'phase', 'remaining', 'updated_at as updatedAt');

export const versionsOf = (db: Db, ids: string[]): Promise<DropVersion[]> => versions(db).whereIn('id', ids);

/** Whoever follows changes looks back this much further: one is stamped before it commits, by another's clock. */
export const OVERLAP_MS = 3000;

export const idsChangedSince = (db: Db, since: number): Promise<string[]> =>
  db('drops').where('updated_at', '>=', since).pluck('id');

export const idsWithGates = (db: Db): Promise<string[]> =>
  db('drops').whereIn('phase', gatedPhases).pluck('id');

export async function eraseDrop(db: Db, { id, version }: Drop): Promise<void> {
  await db('drops').where({ id, version }).delete();
}
