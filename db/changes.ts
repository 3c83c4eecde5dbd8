import type { Knex } from 'knex';
import type { Page } from '../core/api/fields.ts';
import type { Change } from '../core/api/operations.ts';
import { chunks } from '../core/collections.ts';
import { iso } from '../core/time.ts';
import type { Db } from './connect.ts';
import { page, valueIn } from './table.ts';

export type NewChange = Omit<Change, 'id' | 'at' | 'currency'>;
type ChangeRow = Omit<NewChange, 'fields'> & { at: number; fields: string };

/** A change can hold a long description twice, and this many still fit MariaDB's packet of 16 MiB. */
const ROWS_PER_STATEMENT = 300;

export async function insertChanges(trx: Db, made: NewChange[], at: number): Promise<void> {
  for (const some of chunks(made, ROWS_PER_STATEMENT)) {
    await trx('changes').insert(
      some.map((change) => ({ ...change, at, fields: JSON.stringify(change.fields) })),
    );
  }
}

/** A subject is `kind:id`. */
export type ChangeFilter = { subjects?: string[]; kind?: string; operator?: string; after?: string };

/** No index serves a kind or an operator, so a page ends once this many changes have been looked at. */
const CHANGES_PER_SEARCH = 100_000;

/** Newest first. A page may be short, or empty, although more follow. */
export async function listChanges(
  db: Db,
  { subjects, kind, operator, after }: ChangeFilter,
  reach = CHANGES_PER_SEARCH,
): Promise<Page<Change>> {
  const latest = await db('changes')
    .orderBy('serial', 'desc')
    .first<{ serial: number } | undefined>('serial');
  const below = Math.min(Number(after ?? Infinity), (latest?.serial ?? 0) + 1);
  const lowest = !subjects && (kind || operator) ? below - reach : 0;
  const query = db('changes').select<(ChangeRow & { serial: number })[]>();
  if (subjects) query.whereIn('subject', subjects);
  if (kind) query.whereRaw("SUBSTRING_INDEX(subject, ':', 1) = ?", [kind]);
  if (operator) query.where({ operator });
  query.whereBetween('serial', [lowest, below - 1]).orderBy('serial', 'desc');
  const { items, next } = await page(query, (row) => String(row.serial));
  return {
    items: items.map(({ serial, at, fields, ...row }) => ({
      id: String(serial),
      at: iso(at),
      ...row,
      fields: JSON.parse(fields),
    })),
    next: next ?? (lowest > 1 ? String(lowest) : null),
  };
}

export type CurrencyChange = { serial: number; subject: string; currency: string };

/** A campaign's history has a row for each member, so it may have millions. */
const CHANGES_PER_SUBJECT = 1000;

/** Those of each subject's latest changes that gave it a currency, oldest first. */
export async function currencyChanges(db: Db, subjects: string[]): Promise<CurrencyChange[]> {
  if (subjects.length === 0) return [];
  const columns = db.raw(`serial, subject, ${valueIn('fields', 'currency.to')} AS currency`);
  const latestOf = (subject: string): Knex.QueryBuilder =>
    db
      .select(columns)
      .fromRaw('changes FORCE INDEX (by_subject)')
      .where({ subject })
      .orderBy('serial', 'desc')
      .limit(CHANGES_PER_SUBJECT);
  const latest = db.unionAll(subjects.map(latestOf), true).as('latest');
  return db.from(latest).whereRaw('CHAR_LENGTH(currency) = 3').orderBy('serial');
}
