// After a restore from a backup, or a failover to a replica that was behind, a gate knows of commits that the ledger
// has lost. Buyers were told of those, so they are put back before anything else may change the drop.
import {
  awaitsTurn,
  type Claim,
  holdsUnits,
  isLive,
  isOrder,
  type OrderClaim,
  type Withdrawal,
} from '../../core/claim.ts';
import { byId, chunks, groupBy } from '../../core/collections.ts';
import { type Drop, type EnvelopeDrop, isRehearsal, noCounts, type SaleDrop } from '../../core/drop.ts';
import { mayTransition } from '../../core/phases.ts';
import { iso } from '../../core/time.ts';
import { listChanges } from '../../db/changes.ts';
import { claimsById, liveClaimsOf, toClaimRow } from '../../db/claims.ts';
import type { Db } from '../../db/connect.ts';
import { saveSizeGroups } from '../../db/groups.ts';
import { addLostClaims, addLostEnd } from '../../db/lost.ts';
import { markRefunded, type MovementRow, movementsFor } from '../../db/movements.ts';
import { saveWentBack } from '../../db/shop.ts';
import type { Engine } from '../engine.ts';
import { closeEnvelope, creditShare, leftMinor } from '../envelopes/shares.ts';
import { GATE_BATCH } from '../gate/gate.ts';
import type { Book } from '../ledger/book.ts';
import { moveOrder, tellOfOrder } from '../orders/orders.ts';
import { refundsIn } from '../payments/refunds.ts';
import { putBackEnvelope, putBackOrderMoney } from './money.ts';

/** How far along a claim is. Of two states of one claim, the further one happened last. */
function stageOf(claim: Claim): number {
  if (claim.status === 'cancelled' && claim.paidAt !== null) return 6;
  return {
    entered: 0,
    waiting: 1,
    left: 2,
    rejected: 2,
    unpaid: 3,
    confirmed: 3,
    expired: 4,
    cancelled: 4,
    paid: 5,
    claimed: 5,
  }[claim.status];
}

function isFurther(known: Claim, stored: Claim | undefined): boolean {
  if (!stored) return true;
  const [a, b] = [toClaimRow(known), toClaimRow(stored)];
  // A buyer who left a line and joined it again has the same claim at a later position.
  const differences = [
    a.position - b.position,
    stageOf(known) - stageOf(stored),
    a.chances - b.chances,
    a.extensions - b.extensions,
    a.refundDoneMinor - b.refundDoneMinor,
    a.refundDueMinor - b.refundDueMinor,
  ];
  return (differences.find((difference) => difference !== 0) ?? 0) > 0;
}

/** Those of a gate's rows that the ledger lacks, each with what the ledger has in its place. */
async function missingFrom(db: Db, rows: Claim[]): Promise<{ known: Claim; stored: Claim | undefined }[]> {
  const stored = byId(
    await claimsById(
      db,
      rows.map(({ id }) => id),
    ),
  );
  return rows
    .map((known) => ({ known, stored: stored.get(known.id) }))
    .filter((pair) => isFurther(pair.known, pair.stored));
}

/** Takes the terms and the phase from the gate if it has the later ones, and gives the drop as the book then has it. */
async function putBackDrop(book: Book, known: Drop): Promise<Drop> {
  let drop = book.drops.get(known.id);
  const isLater = !drop || known.version > drop.version;
  if (drop) {
    book.markChanged(drop);
  } else {
    drop = {
      ...known,
      version: 0,
      stamps: '',
      stock: 0,
      remaining: 0,
      counts: { ...noCounts[known.kind] },
    } as Drop;
    book.addDrop(drop);
  }
  const stock = Math.max(known.stock, isLater ? drop.stock - drop.remaining : drop.stock);
  const own = {
    stamps: drop.stamps,
    counts: drop.counts,
    updatedAt: book.now,
    version: Math.max(drop.version, known.version + 1),
  };
  Object.assign(drop, isLater && known, own, { stock, remaining: drop.remaining + stock - drop.stock });
  drop.counts.positions = Math.max(drop.counts.positions, known.counts.positions);
  if (drop.kind === 'sale' && known.kind === 'sale') {
    for (const cursor of ['serving', 'weighed'] as const)
      drop.counts[cursor] = Math.max(drop.counts[cursor], known.counts[cursor]);
  }
  if (drop.kind === 'sale' && drop.groupId) await saveSizeGroups(book.trx, [drop.groupId]);
  return drop;
}

/** The shop may not have heard of what was lost. If it has, it knows those that matter by their ids. */
function tellAgain(book: Book, sale: SaleDrop, order: OrderClaim, stored: Claim | undefined): void {
  const before = stored && isOrder(stored) ? stored : undefined;
  if (!before) tellOfOrder(book, sale, order, 'created');
  if (order.paidAt !== null && !before?.paidAt) tellOfOrder(book, sale, order, 'paid');
  const { status } = order;
  if ((status === 'expired' || status === 'cancelled') && status !== before?.status)
    tellOfOrder(book, sale, order, status);
}

/** What a buyer held before a later claim must have ended. How a paid order did, only an operator can say. */
function endEarlier(book: Book, drop: Drop, earlier: Claim): boolean {
  if (earlier.status === 'unpaid') moveOrder(book, drop as SaleDrop, earlier, { status: 'expired' });
  else if (awaitsTurn(earlier))
    book.saveClaim<Withdrawal>(drop, { position: null, ...earlier, status: 'left' }, earlier);
  else return false;
  return true;
}

/** Gives the claims for which there is no room any more. */
async function putBackClaims(book: Book, drop: Drop, rows: Claim[]): Promise<Claim[]> {
  const missing = await missingFrom(book.trx, rows);
  const held = new Map((await liveClaimsOf(book.trx, rows)).map((claim) => [claim.userId, claim]));
  const lines = groupBy(
    await movementsFor(
      book.trx,
      rows.map(({ id, dropId }) => ({ dropId, claimId: id })),
    ),
    ({ claimId }) => claimId,
  );
  const hasOther = missing.map(({ known }) => {
    const other = held.get(known.userId);
    return (
      other !== undefined &&
      other.id !== known.id &&
      !(other.createdAt < known.createdAt && endEarlier(book, drop, other))
    );
  });

  const refunded: MovementRow[] = [];
  const lost = missing.filter(({ known, stored }, index) => {
    const needed =
      (holdsUnits(known) ? known.quantity : 0) - (stored && holdsUnits(stored) ? stored.quantity : 0);
    if ((isLive(known) && hasOther[index]) || needed > drop.remaining || !isCovered(drop, known)) return true;
    const own = lines.get(known.id) ?? [];
    if (isOrder(known)) refunded.push(...putBackOrderMoney(book, drop, known, own));
    const kept = stored && { name: stored.name, metadata: toClaimRow(stored).metadata };
    const claim = book.saveClaim(drop, { ...known, ...kept, ...refundsIn(own) }, stored);
    if (drop.kind === 'envelope' && claim.status === 'claimed') creditShare(book, drop, claim);
    if (drop.kind === 'sale' && isOrder(claim)) {
      tellAgain(book, drop, claim, stored);
      if (claim.status === 'unpaid')
        drop.payDueAt = Math.min(drop.payDueAt ?? Infinity, claim.payBy as number);
    }
    return false;
  });
  await book.writeClaims();
  await markRefunded(book.trx, refunded);
  return lost.map(({ known }) => known);
}

/** A share needs its money as well as its place, and must leave something for each share after it. */
const isCovered = (drop: Drop, claim: Claim): boolean =>
  drop.kind !== 'envelope' ||
  claim.status !== 'claimed' ||
  leftMinor(drop) - claim.amountMinor >= drop.remaining - 1;

/** Whether the gate is of an earlier drop of this id, or of one that was deleted, and so has nothing to put back. */
async function isLeftOver(book: Book, known: Drop): Promise<boolean> {
  const stored = book.drops.get(known.id);
  if (stored || isRehearsal(known)) return !stored || known.createdAt < stored.createdAt;
  const [last] = (await listChanges(book.trx, { subjects: [known.id] })).items;
  return last?.action === 'delete' && Date.parse(last.at) >= known.createdAt;
}

/** Stock was left as it was stored while the claims needed it. A cut that came later can now be made again. */
function putBackStock(drop: Drop, known: Drop): void {
  const cut = Math.min(drop.stock - known.stock, drop.remaining);
  drop.stock -= cut;
  drop.remaining -= cut;
}

/**
 * Nothing is left of a drop that had finished but the time. It must not be sold, drawn, served or refunded again from
 * its older rows, so it is finished as it stands, and an operator is told.
 */
async function finishAsItStands(book: Book, drop: Drop, finishedAt: number): Promise<void> {
  book.markChanged(drop);
  Object.assign(drop, {
    phase: 'finished',
    endsAt: Math.min(drop.endsAt, finishedAt),
    updatedAt: Math.max(book.now, finishedAt),
  });
  if (drop.kind === 'sale') Object.assign(drop, { paused: true, payDueAt: null, workDueAt: null });
  await addLostEnd(book.trx, drop.id, book.now);
  const fields = { finishedAt: { from: null, to: iso(finishedAt) } };
  book.addHistory({ operator: 'seckill', action: 'put_back', subject: drop.id, fields });
}

export async function putBack({ db, gate, ledger, log }: Engine, dropId: string): Promise<void> {
  const [known, { finishedAt = 0 }] = await Promise.all([gate.lastDrop(dropId), gate.mark(dropId)]);
  const rows: Claim[] = [];
  for await (const some of gate.rows(dropId))
    rows.push(...(await missingFrom(db, some)).map((pair) => pair.known));
  // What gave units back goes first, since later claims may have taken them.
  const inOrder = [...byId(rows).values()].sort(
    (a, b) => Number(holdsUnits(a)) - Number(holdsUnits(b)) || a.version - b.version,
  );

  const work = async (book: Book): Promise<Claim[] | undefined> => {
    const stored = book.drops.get(dropId);
    if (stored && finishedAt > stored.updatedAt)
      return finishAsItStands(book, stored, finishedAt).then(() => []);
    if (!known || (await isLeftOver(book, known))) return undefined;
    const [wasClosed, isLater] = [stored?.phase === 'closed', known.version > (stored?.version ?? 0)];
    const drop = await putBackDrop(book, known);
    const lost: Claim[] = [];
    for (const some of chunks(inOrder, GATE_BATCH)) lost.push(...(await putBackClaims(book, drop, some)));
    if (isLater) putBackStock(drop, known);
    if (drop.kind === 'envelope') await putBackEnvelope(book, drop, known as EnvelopeDrop, wasClosed);
    if (lost.length > 0 && drop.kind === 'sale') drop.paused = true;
    if (lost.length > 0 && drop.kind === 'envelope' && mayTransition(drop, 'close'))
      closeEnvelope(book, drop);
    await addLostClaims(book.trx, lost);
    const fields = {
      claimsPutBack: { from: null, to: inOrder.length - lost.length },
      claimsLost: { from: null, to: lost.length },
    };
    book.addHistory({ operator: 'seckill', action: 'put_back', subject: dropId, fields });
    return lost;
  };
  const { value: lost } = await ledger.commit([dropId], 'wait', work, { puttingBack: true });
  if (lost) {
    const about = {
      dropId,
      putBack: inOrder.length - lost.length,
      lost: lost.slice(0, 100).map(({ id }) => id),
    };
    log.error(about, 'The ledger had lost commits of a drop. What its gate still knew has been put back');
    await saveWentBack(db);
  }
  await gate.unmark(dropId);
}
