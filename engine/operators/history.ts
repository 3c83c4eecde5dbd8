import type { Page } from '../../core/api/fields.ts';
import { type Change, SubjectKind } from '../../core/api/operations.ts';
import { unique } from '../../core/collections.ts';
import { type ChangeFilter, currencyChanges, listChanges } from '../../db/changes.ts';
import type { Engine } from '../engine.ts';

export type HistorySearch = Omit<ChangeFilter, 'subjects'> & { subject?: string; id?: string };

const hasAmounts = ({ fields }: Change): boolean =>
  Object.keys(fields).some((name) => name.endsWith('Minor'));

/** Who changed what and when, newest first. Each change is written by the transaction that makes it. */
export async function readHistory(
  { db }: Engine,
  { subject, id, ...filter }: HistorySearch,
): Promise<Page<Change>> {
  const subjects = subject ? [subject] : id ? SubjectKind.options.map((kind) => `${kind}:${id}`) : undefined;
  const { items, next } = await listChanges(db, { ...filter, subjects });
  // A change of price does not say in which currency, and its sale may have another by now, or be gone.
  const known = await currencyChanges(db, unique(items.filter(hasAmounts).map((change) => change.subject)));
  const currencyOf = (change: Change): string | undefined =>
    known.findLast((earlier) => earlier.subject === change.subject && earlier.serial <= Number(change.id))
      ?.currency;
  return {
    items: items.map((change) => (hasAmounts(change) ? { ...change, currency: currencyOf(change) } : change)),
    next,
  };
}
