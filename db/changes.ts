import type { Page } from '../core/api/fields.ts';
import type { Change } from '../core/api/operations.ts';
import { chunks } from '../core/collections.ts';
import { iso } from '../core/time.ts';
import type { Db } from './connect.ts';
import { page } from './table.ts';

export type NewChange = Omit<Change, 'id' | 'at'>;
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

/** Newest first. */
export async function listChanges(
  db: Db,
  filter: { subject?: string; after?: string },
): Promise<Page<Change>> {
  const query = db('changes').select<(ChangeRow & { serial: number })[]>();
  if (filter.subject) query.where('subject', filter.subject);
  if (filter.after) query.where('serial', '<', Number(filter.after));
  const { items, next } = await page(query.orderBy('serial', 'desc'), (row) => String(row.serial));
  return {
    items: items.map(({ serial, at, fields, ...row }) => ({
      id: String(serial),
      at: iso(at),
      ...row,
      fields: JSON.parse(fields),
    })),
    next,
  };
}
