import { setTimeout as sleep } from 'node:timers/promises';
import type { JoinInput } from '../../core/api/claims.ts';
import { Batcher } from '../../core/batcher.ts';
import {
  awaitsTurn,
  type Buyer,
  type Claim,
  type EntryClaim,
  type Holder,
  holderKey,
  isLive,
  type PlaceClaim,
  type Withdrawal,
} from '../../core/claim.ts';
import { available, reservesUnits, type SaleDrop, type Snapshot } from '../../core/drop.ts';
import { newId } from '../../core/ids.ts';
import { noSuch, Refusal, refuse } from '../../core/refusal.ts';
import { lastEndedClaimsOf, liveClaimsOf } from '../../db/claims.ts';
import type { Admission } from '../admission/admission.ts';
import { type Applicant, decide, isVouchedFor } from '../admission/policy.ts';
import { isBeingRanked } from '../draws/entering.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';
import { Lanes } from '../ledger/lanes.ts';
import { factsAbout, turnAway } from './line.ts';

/** How often, and how far apart, a buyer tries again while the last units are still in the queue. */
const JOIN_ATTEMPTS = 10;
const JOIN_PAUSE_MS = 100;

type Move = Holder &
  (
    | { type: 'join'; name: string | null; wish: Applicant & { quantity: number; minQuantity: number } }
    | { type: 'leave' }
    | { type: 'remove'; operator: string }
  );

const byHolder = (claims: Claim[]): Map<string, Claim> =>
  new Map(claims.map((claim) => [holderKey(claim), claim]));

/** Gives up a place or an entry, for its buyer or for an operator. */
function giveUp(
  book: Book,
  sale: SaleDrop,
  claim: EntryClaim | PlaceClaim,
  operator?: string,
): Claim | Refusal {
  if (isBeingRanked(sale, claim)) return refuse('conflict', null, 'being_drawn');
  if (!operator) return book.saveClaim<Withdrawal>(sale, { position: null, ...claim, status: 'left' }, claim);
  const fields = { entrant: { from: claim.userId, to: null } };
  book.addHistory({ operator, action: 'remove_entry', subject: sale.id, fields });
  return turnAway(book, sale, claim, 'removed');
}

async function applyMoves(book: Book, moves: Move[]): Promise<(Refusal | undefined)[]> {
  const joins = moves.filter(({ type, dropId }) => type === 'join' && book.drops.has(dropId));
  const ended = joins.length > 0 ? await lastEndedClaimsOf(book.trx, joins) : [];
  const claims = byHolder([...ended, ...(await liveClaimsOf(book.trx, moves))]);
  const known = await factsAbout(book, joins);

  return moves.map((move) => {
    const { dropId, userId } = move;
    const sale = book.drops.get(dropId) as SaleDrop | undefined;
    if (!sale || sale.phase === 'deleted') return noSuch('sale');
    const key = holderKey(move);
    const last = claims.get(key);
    if (move.type !== 'join') {
      if (!last || !awaitsTurn(last)) return undefined;
      const ended = giveUp(book, sale, last, move.type === 'remove' ? move.operator : undefined);
      if (ended instanceof Refusal) return ended;
      claims.set(key, ended);
      return undefined;
    }
    if (last && isLive(last)) return undefined;
    const refusal = decide(sale, { ...move.wish, step: 'enlist' }, known.about(sale, userId), book.now);
    if (refusal) return refusal;
    // A place that was given up is used again, at the back. So joining and leaving all day leaves one row.
    const before = last?.status === 'left' ? last : undefined;
    const { quantity, minQuantity } = move.wish;
    const place = {
      id: before?.id ?? newId(book.now),
      dropId,
      userId,
      name: move.name,
      vouched: isVouchedFor(sale, move.wish, book.now),
      quantity,
      minQuantity,
      createdAt: book.now,
    };
    claims.set(
      key,
      book.saveClaim(sale, { ...place, status: 'waiting', position: ++sale.counts.positions }, before),
    );
    return undefined;
  });
}

/** Joining a sold-out sale's line, and leaving any line or draw. All of it is safe to repeat. */
export class Waitlist {
  readonly #engine: Engine;
  readonly #admission: Admission;
  readonly #moves: Batcher<Move, Refusal | undefined>;

  constructor(engine: Engine, admission: Admission) {
    const lanes = new Lanes(engine.ledger, 'waitlist', applyMoves);
    this.#engine = engine;
    this.#admission = admission;
    this.#moves = new Batcher((moves) => lanes.run(moves));
  }

  async join(
    sale: Snapshot<SaleDrop>,
    { userId, name, audiences }: Buyer,
    { altcha, acceptFewer, ...asked }: JoinInput,
  ): Promise<Refusal | undefined> {
    const wish = {
      ...asked,
      userId,
      audiences,
      step: 'join',
      minQuantity: acceptFewer ? 1 : asked.quantity,
    } as const;
    const early = await this.#admission.check(sale, wish, altcha);
    if (early) return early;
    for (let attempt = 0; attempt < JOIN_ATTEMPTS; attempt++) {
      const refusal = await this.#moves.add({ userId, name, dropId: sale.drop.id, type: 'join', wish });
      if (refusal?.faults[0]?.code !== 'not_sold_out') return refusal;
      // If those units belong to tickets in the queue, joining now would take one from its winner.
      const snapshot = await this.#engine.gate.snapshot(sale.drop.id);
      if (snapshot && (!reservesUnits(snapshot.drop) || available(snapshot) >= wish.minQuantity))
        return refusal;
      await sleep(JOIN_PAUSE_MS);
    }
    return new Refusal('unavailable');
  }

  leave(sale: SaleDrop, userId: string): Promise<Refusal | undefined> {
    return this.#moves.add({ userId, dropId: sale.id, type: 'leave' });
  }

  remove(sale: SaleDrop, userId: string, operator: string): Promise<Refusal | undefined> {
    return this.#moves.add({ userId, dropId: sale.id, type: 'remove', operator });
  }
}
