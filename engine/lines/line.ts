// One line serves a sale's waiting list and a raffle's entries. No unit is free while someone waits who would take it.
import type { EntryClaim, Holder, PlaceClaim } from '../../core/claim.ts';
import { groupBy } from '../../core/collections.ts';
import { type Drop, hasWorkDue, type SaleDrop } from '../../core/drop.ts';
import { hasGate } from '../../core/phases.ts';
import type { RefusalCode } from '../../core/refusal.ts';
import { firstInTurn } from '../../db/claims.ts';
import { BuyerFacts } from '../admission/facts.ts';
import { decide } from '../admission/policy.ts';
import { ALL_UNITS, type Gate } from '../gate/gate.ts';
import type { Book } from '../ledger/book.ts';
import { withholding } from '../ledger/queued.ts';
import { placeOrder } from '../orders/orders.ts';

/** What one transaction serves or dismisses, in all its sales together. It takes about a tenth of a second. */
export const CLAIMS_PER_STEP = 1500;
/** Read beyond what the units need, for the few at the head whom the policy turns away. */
const SPARE_CLAIMS = 20;

/**
 * Serves these in turn: an order while `units` last, and otherwise a place in line if the sale has one.
 * An entry gets its position here. Gives the units that are left.
 */
export function serveInTurn(
  book: Book,
  sale: SaleDrop,
  claims: (EntryClaim | PlaceClaim)[],
  known: BuyerFacts,
  units: number,
): number {
  let left = units;
  for (const before of claims) {
    const { id, dropId, userId, name, quantity, createdAt } = before;
    const isPlace = before.status !== 'entered';
    if (isPlace && before.minQuantity > left) continue;
    const position = isPlace ? before.position : ++sale.counts.positions;
    const claim = { id, dropId, userId, name, quantity, position, createdAt };
    const refusal = decide(sale, { userId, step: 'serve', quantity }, known.about(sale, userId), book.now);

    if (!refusal && left > 0) {
      left -= placeOrder(
        book,
        sale,
        { ...claim, quantity: Math.min(quantity, left) },
        { position, before },
      ).quantity;
      known.addHolding(sale, userId);
    } else if (!refusal && sale.terms.waitlist) {
      book.saveClaim(sale, { ...claim, status: 'waiting', minQuantity: 1 }, before);
    } else {
      book.saveClaim(sale, { ...claim, status: 'rejected', reason: refusal?.code ?? 'sold_out' }, before);
    }
  }
  return left;
}

export const factsAbout = (book: Book, claims: Holder[]): Promise<BuyerFacts> =>
  BuyerFacts.read(
    book.trx,
    book.groups,
    claims.map(({ dropId, userId }) => ({ drop: book.drops.get(dropId) as Drop, userId })),
  );

/** The free units that a line may have. Beside buyers who hold out for more, some are on open sale, and may be queued for. */
async function unitsForLine(gate: Gate, book: Book, sale: SaleDrop, freeBefore: number): Promise<number> {
  const queue = freeBefore > 0 && (await withholding(gate, book, sale, ALL_UNITS));
  if (!queue) return sale.remaining;
  const claims = [...book.markChanged(sale).claims.values()];
  const rejected = claims.reduce(
    (units, claim) => units + (claim.status === 'rejected' ? claim.quantity : 0),
    0,
  );
  return sale.remaining - Math.max(queue.queuedUnits - rejected, 0);
}

/**
 * Runs at the end of every transaction, so whatever freed a unit also hands it to the line. For a long line it takes
 * the first step, and leaves the sale with work due: its free units are then the line's, until that has been through.
 */
export async function serveLines(gate: Gate, book: Book): Promise<void> {
  const owing = [...book.changes.values()].flatMap(({ drop: sale, before, claims }) => {
    if (sale.kind !== 'sale' || !before || sale.terms.calledOff || !hasGate(sale)) return [];
    // A ticket that is rejected gives up units that were free in the ledger, and that the line had to leave to it.
    const isOwed =
      sale.counts.waiting > 0 &&
      sale.remaining > 0 &&
      (sale.remaining > before.remaining ||
        hasWorkDue(sale) ||
        [...claims.values()].some(({ status }) => status === 'rejected'));
    if (!isOwed) sale.workDueAt = null;
    return isOwed ? { sale, freeBefore: before.remaining } : [];
  });
  if (owing.length === 0) return;

  const share = Math.ceil(CLAIMS_PER_STEP / owing.length);
  const wanted = await Promise.all(
    owing.map(async ({ sale, freeBefore }) => {
      const units = await unitsForLine(gate, book, sale, freeBefore);
      return { sale, dropId: sale.id, units, limit: Math.min(Math.max(units, 0) + SPARE_CLAIMS, share) };
    }),
  );
  await book.writeClaims();
  const heads = await firstInTurn(book.trx, 'waiting', wanted);
  const known = await factsAbout(book, heads);
  const bySale = groupBy(heads, ({ dropId }) => dropId);
  for (const { sale, units, limit } of wanted) {
    const own = (bySale.get(sale.id) ?? []).sort((a, b) => a.position - b.position);
    const left = serveInTurn(book, sale, own, known, units);
    sale.workDueAt = left > 0 && own.length === limit && sale.counts.waiting > 0 ? book.now : null;
  }
}

/** Tells up to `limit` of those who wait, or have entered, that they will get nothing. Gives how many it told. */
export async function dismiss(
  book: Book,
  sale: SaleDrop,
  status: 'waiting' | 'entered',
  reason: RefusalCode,
  limit: number,
): Promise<number> {
  const claims = await firstInTurn(book.trx, status, [{ dropId: sale.id, limit }]);
  for (const claim of claims)
    book.saveClaim(sale, { position: null, ...claim, status: 'rejected', reason }, claim);
  return claims.length;
}
