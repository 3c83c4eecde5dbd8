import type { EventType } from '../../core/api/operations.ts';
import { type SaleDrop, withoutQueue } from '../../core/drop.ts';
import { isDrawn } from '../../core/line.ts';
import type { Book, DropChange } from '../ledger/book.ts';
import { saleView } from './views.ts';

function milestonesOf(sale: SaleDrop, before: DropChange['before'], now: number): (EventType | false)[] {
  const wasRunning = before?.phase === 'running' || before?.phase === 'drawing';
  const isNew = !before || before.phase === 'deleted';
  return [
    (isNew || sale.counts.awaitsStart === 1) && sale.startsAt <= now && now < sale.endsAt && 'sale.opened',
    before?.phase === 'drawing' && isDrawn(sale) && 'sale.drawn',
    !isNew && before.remaining > 0 && sale.remaining === 0 && sale.stock > 0 && 'sale.sold_out',
    wasRunning && sale.phase === 'closed' && 'sale.ended',
  ];
}

/** Runs at the end of every transaction, and tells the shop what its sales have come to. */
export function tellOfMilestones(book: Book): void {
  for (const { drop: sale, before } of book.changes.values()) {
    if (sale.kind !== 'sale' || sale.phase === 'deleted') continue;
    const data = (): object => saleView(book.shop, withoutQueue(sale), book.now);
    for (const type of milestonesOf(sale, before, book.now)) if (type) book.addEvent(sale, type, data);
    sale.counts.awaitsStart = Number(book.now < sale.startsAt);
  }
}
