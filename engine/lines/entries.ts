// A sale's entries and its line, as their buyers and operators see them.
import type { AdminEntry, Entry, EntryOutcome } from '../../core/api/entries.ts';
import type { Page } from '../../core/api/fields.ts';
import type { Claim } from '../../core/claim.ts';
import type { SaleDrop } from '../../core/drop.ts';
import { hasDraw } from '../../core/line.ts';
import { noSuch, type Refusal } from '../../core/refusal.ts';
import { iso } from '../../core/time.ts';
import { toClaimRow } from '../../db/claims.ts';
import { type EntryFilter, listEntries } from '../../db/entries.ts';
import { rowsOf } from '../claims/archive.ts';
import type { Engine } from '../engine.ts';

function entryView(claim: Claim): Entry {
  const { id, quantity, chances, position } = toClaimRow(claim);
  return { ticketId: id, quantity, chances, rank: position || null };
}

export async function ownEntry({ db }: Engine, sale: SaleDrop, userId: string): Promise<Entry | Refusal> {
  const [claim] = hasDraw(sale) ? (await rowsOf(db, [{ dropId: sale.id, userId }])).values() : [];
  const entry = claim && entryView(claim);
  return entry && (entry.rank !== null || claim.status === 'entered') ? entry : noSuch('entry');
}

export async function findEntries(
  { db }: Engine,
  sale: SaleDrop,
  filter: EntryFilter,
  size?: number,
): Promise<Page<AdminEntry>> {
  // Otherwise a million orders would be read to learn that nobody ever waited.
  if (!hasDraw(sale) && sale.counts.positions === 0) return { items: [], next: null };
  const { items, next } = await listEntries(db, sale, filter, size);
  return {
    items: items.map((claim) => ({
      ...entryView(claim),
      userId: claim.userId,
      name: claim.name,
      outcome: claim.status as EntryOutcome,
      reason: claim.status === 'rejected' ? claim.reason : null,
      createdAt: iso(claim.createdAt),
    })),
    next,
  };
}
