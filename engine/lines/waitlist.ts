import { setTimeout as sleep } from 'node:timers/promises';
import type { JoinInput } from '../../core/api/claims.ts';
import { Batcher } from '../../core/batcher.ts';
import { type Buyer, type Claim, holderKey, isLive } from '../../core/claim.ts';
import { available, reservesUnits, type SaleDrop, type Snapshot } from '../../core/drop.ts';
import { newId } from '../../core/ids.ts';
import { noSuch, Refusal } from '../../core/refusal.ts';
import { lastEndedClaimsOf, liveClaimsOf } from '../../db/claims.ts';
import type { Admission } from '../admission/admission.ts';
import { type Applicant, decide } from '../admission/policy.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';
import { Lanes } from '../ledger/lanes.ts';
import { factsAbout } from './line.ts';

/** How often, and how far apart, a buyer tries again while the last units are still in the queue. */
const JOIN_ATTEMPTS = 10;
const JOIN_PAUSE_MS = 100;

type Move = Buyer & { dropId: string } & (
    | { type: 'join'; wish: Applicant & { quantity: number; minQuantity: number } }
    | { type: 'leave' }
  );

const byHolder = (claims: Claim[]): Map<string, Claim> =>
  new Map(claims.map((claim) => [holderKey(claim), claim]));

async function applyMoves(book: Book, moves: Move[]): Promise<(Refusal | undefined)[]> {
  const joins = moves.filter(({ type, dropId }) => type === 'join' && book.drops.has(dropId));
  const ended = joins.length > 0 ? await lastEndedClaimsOf(book.trx, joins) : [];
  const claims = byHolder([...ended, ...(await liveClaimsOf(book.trx, moves))]);
  const known = await factsAbout(book, joins);

  return moves.map((move) => {
    const { dropId, userId, name } = move;
    const sale = book.drops.get(dropId);
    if (!sale || sale.phase === 'deleted') return noSuch('sale');
    const key = holderKey(move);
    const last = claims.get(key);
    if (move.type === 'leave') {
      if (last?.status === 'waiting')
        claims.set(key, book.saveClaim(sale, { ...last, status: 'left' }, last));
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
      name,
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

/** Joining and leaving a sold-out sale's line. Both are safe to repeat. */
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
    { userId, name }: Buyer,
    { altcha, acceptFewer, ...asked }: JoinInput,
  ): Promise<Refusal | undefined> {
    const wish = { ...asked, userId, step: 'join', minQuantity: acceptFewer ? 1 : asked.quantity } as const;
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

  leave(sale: SaleDrop, { userId, name }: Buyer): Promise<Refusal | undefined> {
    return this.#moves.add({ userId, name, dropId: sale.id, type: 'leave' });
  }
}
