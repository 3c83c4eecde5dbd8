import { setTimeout as sleep } from 'node:timers/promises';
import { Batcher } from '../../core/batcher.ts';
import { blankClaim, type Buyer, type Claim, holderKey, isLive } from '../../core/claim.ts';
import { type SaleDrop, stateOf, withoutQueue } from '../../core/drop.ts';
import { newId } from '../../core/ids.ts';
import { Refusal } from '../../core/refusal.ts';
import { claimsOfBuyers } from '../../db/claims.ts';
import type { Engine } from '../engine.ts';
import { serveInTurn } from '../kinds/line.ts';
import type { Book } from '../ledger/book.ts';

/** How often, and how far apart, a buyer tries again while the last units are still in the queue. */
const JOIN_ATTEMPTS = 10;
const JOIN_PAUSE_MS = 100;

type Step = Buyer & { dropId: string; wants: number | 'to leave' };
type Outcome = Refusal | 'units left' | undefined;

function objection(sale: SaleDrop | undefined, now: number): Outcome {
  if (!sale || sale.phase === 'deleted') return new Refusal('not_found');
  if (!sale.terms.waitlist) return new Refusal('conflict', 'This sale has no waiting list.');
  const state = stateOf(withoutQueue(sale), now);
  if (state === 'open') return 'units left';
  if (state !== 'sold_out') return new Refusal(state === 'upcoming' ? 'not_started' : state);
  return undefined;
}

async function applySteps(book: Book, steps: Step[]): Promise<Outcome[]> {
  const live = new Map(
    (await claimsOfBuyers(book.trx, steps)).filter(isLive).map((claim) => [holderKey(claim), claim]),
  );
  const joining = new Map<string, Claim>();
  const outcomes = steps.map((step): Outcome => {
    const sale = book.drops.get(step.dropId) as SaleDrop | undefined;
    const key = holderKey(step);
    const held = live.get(key);
    if (step.wants === 'to leave') {
      joining.delete(key);
      if (sale && held?.status === 'waiting' && live.delete(key)) book.put(sale, held, { status: 'left' });
      return undefined;
    }
    if (held || joining.has(key)) return undefined;
    const refusal = objection(sale, book.now);
    if (!refusal)
      joining.set(key, blankClaim({ ...step, id: newId(book.now), quantity: step.wants }, book.now));
    return refusal;
  });
  await serveInTurn(book, [...joining.values()]);
  return outcomes;
}

/** Joining and leaving a sold-out sale's line. Both are safe to repeat. */
export class Waitlist {
  readonly #engine: Engine;
  readonly #steps: Batcher<Step, Outcome>;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#steps = new Batcher((steps) =>
      engine.ledger.change(
        steps.map(({ dropId }) => dropId),
        (book) => applySteps(book, steps),
      ),
    );
  }

  async join(sale: SaleDrop, buyer: Buyer, quantity: number): Promise<Refusal | undefined> {
    for (let attempt = 0; attempt < JOIN_ATTEMPTS; attempt++) {
      const outcome = await this.#steps.add({ ...buyer, dropId: sale.id, wants: quantity });
      if (outcome !== 'units left') return outcome;
      // If those units belong to tickets in the queue, joining now would take one from its winner.
      const snapshot = await this.#engine.gate.snapshot(sale.id);
      if (snapshot && stateOf(snapshot, Date.now()) === 'open') {
        return new Refusal('conflict', 'The sale is not sold out. Buy instead.');
      }
      await sleep(JOIN_PAUSE_MS);
    }
    return new Refusal('unavailable');
  }

  async leave(sale: SaleDrop, buyer: Buyer): Promise<void> {
    await this.#steps.add({ ...buyer, dropId: sale.id, wants: 'to leave' });
  }
}
