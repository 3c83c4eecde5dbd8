import { setTimeout as sleep } from 'node:timers/promises';
import type { JoinInput } from '../../core/api/claims.ts';
import { Batcher } from '../../core/batcher.ts';
import { type Buyer, holderKey, isLive, type Ticket } from '../../core/claim.ts';
import { type SaleDrop, type Snapshot, stateOf } from '../../core/drop.ts';
import { newId } from '../../core/ids.ts';
import { noSuch, Refusal } from '../../core/refusal.ts';
import { claimsOfBuyers } from '../../db/claims.ts';
import type { Admission } from '../admission/admission.ts';
import { BuyerFacts } from '../admission/facts.ts';
import { decide } from '../admission/policy.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';
import { Lanes } from '../ledger/lanes.ts';
import { serveInTurn } from './line.ts';

/** How often, and how far apart, a buyer tries again while the last units are still in the queue. */
const JOIN_ATTEMPTS = 10;
const JOIN_PAUSE_MS = 100;

type Move = Buyer & { dropId: string } & ({ type: 'join'; quantity: number } | { type: 'leave' });

async function applyMoves(book: Book, moves: Move[]): Promise<(Refusal | undefined)[]> {
  const live = new Map(
    (await claimsOfBuyers(book.trx, moves)).filter(isLive).map((claim) => [holderKey(claim), claim]),
  );
  const wishes = moves.flatMap(({ dropId, userId, type }) => {
    const drop = book.drops.get(dropId);
    return drop && type === 'join' ? { drop, userId } : [];
  });
  const known = await BuyerFacts.read(book.trx, book.groups, wishes);

  const joining = new Map<string, Ticket>();
  const outcomes = moves.map((move) => {
    const { dropId, userId, name } = move;
    const sale = book.drops.get(dropId);
    if (!sale || sale.phase === 'deleted') return noSuch('sale');
    const key = holderKey(move);
    const held = live.get(key);
    if (move.type === 'leave') {
      joining.delete(key);
      if (held?.status === 'waiting' && live.delete(key))
        book.saveClaim(sale, { ...held, status: 'left' }, held);
      return undefined;
    }
    if (held || joining.has(key)) return undefined;
    const { quantity } = move;
    const refusal = decide(sale, { userId, step: 'enlist', quantity }, known.about(sale, userId), book.now);
    if (!refusal) joining.set(key, { id: newId(book.now), dropId, userId, name, quantity });
    return refusal;
  });
  await serveInTurn(book, [...joining.values()]);
  return outcomes;
}

/** Joining and leaving a sold-out sale's line. Both are safe to repeat. */
export class Waitlist {
  readonly #engine: Engine;
  readonly #admission: Admission;
  readonly #moves: Batcher<Move, Refusal | undefined>;

  constructor(engine: Engine, admission: Admission) {
    const lanes = new Lanes(engine.ledger, applyMoves);
    this.#engine = engine;
    this.#admission = admission;
    this.#moves = new Batcher((moves) => lanes.run(moves));
  }

  async join(
    sale: Snapshot<SaleDrop>,
    { userId, name }: Buyer,
    { quantity, altcha }: JoinInput,
  ): Promise<Refusal | undefined> {
    const early = await this.#admission.check(sale, { userId, step: 'join', quantity }, altcha);
    if (early) return early;
    for (let attempt = 0; attempt < JOIN_ATTEMPTS; attempt++) {
      const refusal = await this.#moves.add({ userId, name, dropId: sale.drop.id, type: 'join', quantity });
      if (refusal?.faults[0]?.code !== 'not_sold_out') return refusal;
      // If those units belong to tickets in the queue, joining now would take one from its winner.
      const snapshot = await this.#engine.gate.snapshot(sale.drop.id);
      if (snapshot && stateOf(snapshot, Date.now()) === 'open') return refusal;
      await sleep(JOIN_PAUSE_MS);
    }
    return new Refusal('unavailable');
  }

  leave(sale: SaleDrop, { userId, name }: Buyer): Promise<Refusal | undefined> {
    return this.#moves.add({ userId, name, dropId: sale.id, type: 'leave' });
  }
}
