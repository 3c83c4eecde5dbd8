import { setTimeout as sleep } from 'node:timers/promises';
import type { Result } from '../../core/api/claims.ts';
import { Batcher } from '../../core/batcher.ts';
import { isLive, type Ticket } from '../../core/claim.ts';
import { groupBy } from '../../core/collections.ts';
import { type Drop, reservesUnits } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { resultView } from '../../core/views.ts';
import type { Engine } from '../engine.ts';
import { doubtAfterRestart } from '../gate/doubt.ts';
import type { GateAnswer } from '../gate/gate.ts';
import type { Publisher } from '../queue/publisher.ts';
import { archiveOf } from './archive.ts';
import { type Standing, standingIn } from './standing.ts';
import { type Holder, Waiters } from './waiters.ts';

/** A gate is often half built for a moment only, which a buyer need not hear of. */
const RETRY_PAUSES_MS = [20, 80];

const UNAVAILABLE: GateAnswer = { is: 'refused', code: 'unavailable' };

type Request = Ticket & { drop: Drop; confirm: boolean };
type Answer = GateAnswer | Promise<GateAnswer>;

/** One call for each drop in a batch, and the answers back in the batch's order. */
async function perDrop<Item extends Holder>(
  items: Item[],
  call: (dropId: string, items: Item[]) => Promise<Answer[]>,
): Promise<Answer[]> {
  const calls = [...groupBy(items, ({ dropId }) => dropId)].map(async ([dropId, group]) => {
    const unavailable = (): Answer[] => group.map(() => UNAVAILABLE);
    return [dropId, (await call(dropId, group).catch(unavailable)).values()] as const;
  });
  const answers = new Map(await Promise.all(calls));
  return items.map(({ dropId }) => answers.get(dropId)?.next().value as Answer);
}

const isUnavailable = (answer: GateAnswer): boolean =>
  answer.is === 'refused' && answer.code === 'unavailable';
const holdsSomething = (answer: GateAnswer): boolean =>
  answer.is === 'row' ? isLive(answer.claim) : answer.is === 'pending' || answer.is === 'in_line';

/** The server's half of the pipeline: through the gate, into the queue, and the result back. */
export class Claims {
  readonly waiters: Waiters;
  readonly standing: Standing;
  readonly #engine: Engine;
  readonly #publisher: Publisher;
  readonly #archive: Batcher<Holder, GateAnswer>;
  readonly #isInDoubt: () => boolean;
  readonly #admissions = new Batcher<Request, GateAnswer>(
    (all) => perDrop(all, (id, some) => this.#admit(id, some)),
    { maxRunning: 8 },
  );
  readonly #reads = new Batcher<Holder, GateAnswer>(
    (all) => perDrop(all, (id, some) => this.#read(id, some)),
    { maxRunning: 8 },
  );

  constructor(engine: Engine, publisher: Publisher) {
    this.#engine = engine;
    this.#publisher = publisher;
    this.#archive = archiveOf(engine.db);
    this.#isInDoubt = doubtAfterRestart(engine.redis);
    this.standing = standingIn(engine.db);
    this.waiters = new Waiters((holder) => this.#reads.add(holder));
  }

  /** Safe to repeat: a buyer who holds a ticket or a live row gets that one. */
  async claim(drop: Drop, ticket: Ticket, waitMs: number): Promise<Result | Refusal> {
    const objection = drop.groupId && (await this.standing(drop, ticket.userId));
    const { id, dropId, userId, name, quantity } = ticket;
    const request = { id, dropId, userId, name, quantity, drop, confirm: waitMs === 0 };
    let answer = await (objection ? this.#reads.add(ticket) : this.#admissions.add(request));
    if (objection && !holdsSomething(answer)) return objection;
    if (isUnavailable(answer)) answer = await this.#retry(() => this.#admissions.add(request));
    if (answer.is === 'row' && answer.claim.status === 'waiting') answer = await this.#reads.add(ticket);
    if (waitMs > 0 && 'ticketId' in answer) answer = await this.waiters.wait(ticket, answer, waitMs);
    return this.#resultOf(drop, answer);
  }

  async result(drop: Drop, userId: string, waitMs = 0): Promise<Result | Refusal> {
    const holder = { dropId: drop.id, userId };
    let answer = await this.#reads.add(holder);
    if (isUnavailable(answer)) answer = await this.#retry(() => this.#reads.add(holder));
    if (waitMs > 0 && 'ticketId' in answer) answer = await this.waiters.wait(holder, answer, waitMs);
    return this.#resultOf(drop, answer);
  }

  async #retry(ask: () => Promise<GateAnswer>): Promise<GateAnswer> {
    for (const pauseMs of RETRY_PAUSES_MS) {
      const answer = await sleep(pauseMs).then(ask);
      if (!isUnavailable(answer)) return answer;
    }
    return UNAVAILABLE;
  }

  #resultOf(drop: Drop, answer: GateAnswer): Result | Refusal {
    switch (answer.is) {
      case 'admitted':
      case 'pending':
        return { status: 'queued', ticketId: answer.ticketId };
      case 'row':
        return resultView(drop, answer.claim, this.#engine.settings.SECKILL_CHECKOUT_URL);
      case 'in_line':
        return { status: 'waiting', position: answer.position };
      case 'none':
        return { status: 'none' };
      case 'refused':
        return new Refusal(answer.code);
    }
  }

  async #admit(dropId: string, requests: Request[]): Promise<Answer[]> {
    const { gate, catalog, watchlist, traffic } = this.#engine;
    const { drop } = requests.at(-1) as Request;
    watchlist.addSoon(dropId);
    const reply = await gate.admit(dropId, requests, reservesUnits(drop));
    if (!reply) return requests.map((request) => this.#afterTheEnd(request));

    const admitted = requests.filter((_, index) => reply.answers[index]?.is === 'admitted');
    if (admitted.length === 0) return reply.answers;
    traffic.count(dropId, 'admitted', admitted.length);
    // The rest of the crowd can now be turned away from memory.
    if (reply.left <= 0) catalog.forget(dropId);
    const published = this.#publisher.publish(admitted);
    // A buyer who waits for the outcome has no use for the broker's confirm.
    return reply.answers.map((answer, index) =>
      answer.is === 'admitted' && requests[index]?.confirm ? published.then(() => answer) : answer,
    );
  }

  async #afterTheEnd(request: Request): Promise<GateAnswer> {
    const answer = await this.#archive.add(request);
    const stands = holdsSomething(answer) || (answer.is === 'row' && answer.claim.id === request.id);
    if (stands || answer.is === 'refused') return answer;
    return {
      is: 'refused',
      code: Date.now() < request.drop.endsAt && request.drop.remaining === 0 ? 'sold_out' : 'ended',
    };
  }

  async #read(dropId: string, holders: Holder[]): Promise<Answer[]> {
    const answers = await this.#engine.gate.read(
      dropId,
      holders.map(({ userId }) => userId),
    );
    if (!answers) return holders.map((holder) => this.#archive.add(holder));
    // An old gate would tell a winner that they have nothing.
    return this.#isInDoubt()
      ? answers.map((answer) => (holdsSomething(answer) ? answer : UNAVAILABLE))
      : answers;
  }
}
