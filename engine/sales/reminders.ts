// Who wants to hear that a sale is about to start. Both asking and sending hold the sale's lock.
import type { Reminder } from '../../core/api/site.ts';
import { Batcher } from '../../core/batcher.ts';
import { type Holder, holderKey } from '../../core/claim.ts';
import { type SaleDrop, withoutKind } from '../../core/drop.ts';
import { remindsAt } from '../../core/due.ts';
import { noSuch, Refusal, refuse } from '../../core/refusal.ts';
import { iso } from '../../core/time.ts';
import type { Db } from '../../db/connect.ts';
import { type ReminderRow, remindersOf, saveReminders, unsentReminders } from '../../db/reminders.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';
import { Lanes } from '../ledger/lanes.ts';

type Wish = Holder & Reminder;

const storedFor = async (db: Db, buyers: Holder[]): Promise<Map<string, ReminderRow>> =>
  new Map((await remindersOf(db, buyers)).map((row) => [holderKey(row), row]));

function whyNot({ shop, now }: Book, sale: SaleDrop, userId: string): Refusal | undefined {
  if (shop.isBlocked(userId)) return new Refusal('blocked');
  if (sale.terms.calledOff || sale.endsAt <= now) return new Refusal('ended');
  return sale.startsAt <= now ? refuse('conflict', null, 'already_started') : undefined;
}

async function applyWishes(book: Book, wishes: Wish[]): Promise<(Reminder | Refusal)[]> {
  const stored = await storedFor(book.trx, wishes);
  const changed = new Map<string, ReminderRow>();
  const answers = wishes.map(({ dropId, userId, wanted }) => {
    const sale = book.drops.get(dropId) as SaleDrop | undefined;
    if (!sale || sale.phase === 'deleted') return noSuch('sale');
    const key = holderKey({ dropId, userId });
    const row = changed.get(key) ?? stored.get(key) ?? { dropId, userId, wanted: 0, sent: 0 };
    if (row.wanted === Number(wanted)) return { wanted };
    const refusal = wanted && whyNot(book, sale, userId);
    if (refusal) return refusal;
    changed.set(key, { ...row, wanted: Number(wanted) });
    book.markChanged(sale);
    sale.counts.reminders += wanted ? 1 : -1;
    if (wanted && !row.sent) sale.counts.toRemind = 1;
    return { wanted };
  });
  await saveReminders(book.trx, [...changed.values()]);
  return answers;
}

/** Makes the events of up to `limit` buyers, and tells whether the time for that had come. */
export async function sendReminders(book: Book, sale: SaleDrop, limit: number): Promise<boolean> {
  // Even if it is too early: writing the sale puts its `remind_at` right.
  book.markChanged(sale);
  if (book.now < (remindsAt(sale) ?? Infinity)) return false;
  const due = await unsentReminders(book.trx, sale.id, limit);
  const { title, option, sku } = sale.terms;
  const about = { saleId: withoutKind(sale.id), title, option, sku, startsAt: iso(sale.startsAt) };
  for (const { userId } of due)
    if (!book.shop.isBlocked(userId)) book.addEvent(sale, 'sale.reminder', () => ({ ...about, userId }));
  await saveReminders(
    book.trx,
    due.map((row) => ({ ...row, sent: 1 })),
  );
  sale.counts.toRemind = Number(due.length === limit);
  return true;
}

/** A buyer's own side of it. All of it is safe to repeat. */
export class Reminders {
  readonly #wishes: Batcher<Wish, Reminder | Refusal>;
  readonly #reads: Batcher<Holder, Reminder>;

  constructor({ db, ledger }: Engine) {
    const lanes = new Lanes(ledger, 'reminders', applyWishes, { atOnce: false });
    this.#wishes = new Batcher((wishes) => lanes.run(wishes));
    this.#reads = new Batcher(async (buyers) => {
      const stored = await storedFor(db, buyers);
      return buyers.map((buyer) => ({ wanted: stored.get(holderKey(buyer))?.wanted === 1 }));
    });
  }

  get(sale: SaleDrop, userId: string): Promise<Reminder> {
    return this.#reads.add({ dropId: sale.id, userId });
  }

  set(sale: SaleDrop, userId: string, wanted: boolean): Promise<Reminder | Refusal> {
    return this.#wishes.add({ dropId: sale.id, userId, wanted });
  }
}
