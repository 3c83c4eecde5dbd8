// One line serves a waiting list, a raffle and a queue. No unit is free while someone waits who would take it, unless
// a queue is paced or paused. Nobody gets past those who wait even then.
import type { Claim, EntryClaim, Holder, PlaceClaim, Rejection } from '../../core/claim.ts';
import { groupBy } from '../../core/collections.ts';
import { type Drop, hasWorkDue, reservesUnits, type SaleDrop, withoutKind } from '../../core/drop.ts';
import { hasDraw, hasLine, isLineStopped, isQueue, isRaffle, ordersAllowed } from '../../core/line.ts';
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

/** Tells the shop of someone whom a draw has given nothing. With `waiting` they may still get a unit that comes back. */
function tellOfLoss(book: Book, sale: SaleDrop, claim: PlaceClaim | Rejection): void {
  book.addEvent(sale, 'entry.lost', () => ({
    saleId: withoutKind(sale.id),
    userId: claim.userId,
    ticketId: claim.id,
    rank: claim.position,
    waiting: claim.status === 'waiting',
  }));
}

/**
 * Serves these in turn: an order while `units` last and the pace allows, and otherwise a place in line if the sale has
 * one. An entry gets its position here. Gives the units that are left.
 */
export function serveInTurn(
  book: Book,
  sale: SaleDrop,
  claims: (EntryClaim | PlaceClaim)[],
  known: BuyerFacts,
  units: number,
): number {
  const { counts } = sale;
  let left = units;
  for (const before of claims) {
    const { id, dropId, userId, name, quantity, vouched, chances, createdAt } = before;
    const isPlace = before.status !== 'entered';
    const hasTurn = left >= (isPlace ? before.minQuantity : 1) && ordersAllowed(sale, book.now) > 0;
    if (isPlace && !hasTurn) continue;
    const position = isPlace ? before.position : ++counts.positions;
    const claim = { id, dropId, userId, name, quantity, vouched, chances, position, createdAt };
    const refusal = decide(
      sale,
      { userId, step: 'serve', quantity, vouched },
      known.about(sale, userId),
      book.now,
    );
    if (hasTurn) counts.serving = Math.max(counts.serving, position);

    if (hasTurn && !refusal) {
      const order = placeOrder(
        book,
        sale,
        { ...claim, quantity: Math.min(quantity, left) },
        { position, before },
      );
      left -= order.quantity;
      known.addHolding(sale, order);
      continue;
    }
    const outcome = book.saveClaim<PlaceClaim | Rejection>(
      sale,
      !refusal && hasLine(sale)
        ? { ...claim, status: 'waiting', minQuantity: 1 }
        : { ...claim, status: 'rejected', reason: refusal?.code ?? 'sold_out' },
      before,
    );
    if (isRaffle(sale) && !refusal) tellOfLoss(book, sale, outcome);
  }
  return left;
}

export const factsAbout = (book: Book, claims: Holder[]): Promise<BuyerFacts> =>
  BuyerFacts.read(
    book,
    claims.map(({ dropId, userId }) => ({ drop: book.drops.get(dropId) as Drop, userId })),
  );

/** The free units that a line may have. Beside buyers who hold out for more, some are on open sale, and may be queued for. */
async function unitsForLine(gate: Gate, book: Book, sale: SaleDrop, freeBefore: number): Promise<number> {
  const queue = freeBefore > 0 && reservesUnits(sale) && (await withholding(gate, book, sale, ALL_UNITS));
  if (!queue) return sale.remaining;
  const claims = [...book.markChanged(sale).claims.values()];
  const rejected = claims.reduce(
    (units, claim) => units + (claim.status === 'rejected' ? claim.quantity : 0),
    0,
  );
  return sale.remaining - Math.max(queue.queuedUnits - rejected, 0);
}

/** Whether this transaction may have left a free unit that someone in line would take. */
function isOwed(sale: SaleDrop, freeBefore: number, claims: Map<string, Claim>): boolean {
  if (sale.counts.waiting === 0 || sale.remaining === 0 || isLineStopped(sale)) return false;
  if (hasDraw(sale)) return true;
  // A ticket that is rejected gives up units that were free in the ledger, and that the line had to leave to it.
  const hasRejected = (): boolean => [...claims.values()].some(({ status }) => status === 'rejected');
  return hasGate(sale) && (sale.remaining > freeBefore || hasWorkDue(sale) || hasRejected());
}

/** Straight away, or when the pace next allows. */
const nextTurnAt = (sale: SaleDrop, now: number): number =>
  ordersAllowed(sale, now) > 0 ? now : Math.ceil(sale.counts.nextOrderAt);

/**
 * Runs at the end of every transaction, so whatever freed a unit also hands it to the line. For a long or paced line it
 * takes the first step, and leaves the sale with work due: its free units are then the line's, until that has been through.
 */
export async function serveLines(gate: Gate, book: Book): Promise<void> {
  const owing = [...book.changes.values()].flatMap(({ drop: sale, before, claims }) => {
    if (sale.kind !== 'sale' || !before || sale.terms.calledOff || sale.phase === 'deleted') return [];
    sale.workDueAt = isOwed(sale, before.remaining, claims) ? nextTurnAt(sale, book.now) : null;
    return sale.workDueAt === book.now ? { sale, freeBefore: before.remaining } : [];
  });
  if (owing.length === 0) return;

  const share = Math.ceil(CLAIMS_PER_STEP / owing.length);
  const wanted = await Promise.all(
    owing.map(async ({ sale, freeBefore }) => {
      const units = await unitsForLine(gate, book, sale, freeBefore);
      const orders = Math.min(Math.max(units, 0), ordersAllowed(sale, book.now));
      return { sale, dropId: sale.id, units, limit: Math.min(orders + SPARE_CLAIMS, share) };
    }),
  );
  await book.writeClaims();
  const heads = await firstInTurn(book.trx, 'waiting', wanted);
  const known = await factsAbout(book, heads);
  const bySale = groupBy(heads, ({ dropId }) => dropId);
  for (const { sale, units, limit } of wanted) {
    const own = (bySale.get(sale.id) ?? []).sort((a, b) => a.position - b.position);
    const left = serveInTurn(book, sale, own, known, units);
    const mayHaveMore = own.length === limit || ordersAllowed(sale, book.now) === 0;
    sale.workDueAt = left > 0 && sale.counts.waiting > 0 && mayHaveMore ? nextTurnAt(sale, book.now) : null;
  }
}

export const turnAway = (
  book: Book,
  sale: SaleDrop,
  claim: EntryClaim | PlaceClaim,
  reason: RefusalCode,
): Rejection =>
  book.saveClaim<Rejection>(sale, { position: null, ...claim, status: 'rejected', reason }, claim);

/** Tells up to `limit` of those who wait, or have entered, that they will get nothing. Gives how many it told. */
export async function dismiss(
  book: Book,
  sale: SaleDrop,
  status: 'waiting' | 'entered',
  reason: RefusalCode,
  limit: number,
): Promise<number> {
  const claims = await firstInTurn(book.trx, status, [{ dropId: sale.id, limit }]);
  for (const claim of claims) {
    const rejection = turnAway(book, sale, claim, reason);
    if (isQueue(sale) && reason === 'sold_out') tellOfLoss(book, sale, rejection);
  }
  return claims.length;
}
