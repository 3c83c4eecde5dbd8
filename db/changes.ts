import type { Page } from '../core/api/fields.ts';
import type { Change } from '../core/api/operations.ts';
import { iso } from '../core/views.ts';
import type { Db } from './connect.ts';
import { page, Table } from './table.ts';

export type NewChange = Omit<Change, 'id' | 'at'>;
type ChangeRow = Omit<NewChange, 'fields'> & { at: number; fields: string };

const changes = new Table<ChangeRow>('changes', {
  at: 'number',
  operator: 'text',
  action: 'id',
  subject: 'text',
  fields: 'json',
});

export function insertChanges(trx: Db, made: NewChange[], at: number): Promise<void> {
  return changes.insert(
    trx,
    made.map((change) => ({ ...change, at, fields: JSON.stringify(change.fields) })),
  );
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
