import { setTimeout as sleep } from 'node:timers/promises';
import type { PathInput, Result } from '../../core/api/claims.ts';
import { Batcher } from '../../core/batcher.ts';
import { type Buyer, type Holder, isLive, type Ticket } from '../../core/claim.ts';
import { type Drop, repricingsOf, type Snapshot, stateOf, withoutQueue } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Admission } from '../admission/admission.ts';
import { isVouchedFor } from '../admission/policy.ts';
import type { Engine } from '../engine.ts';
import type { GateAnswer } from '../gate/gate.ts';
import type { Publisher } from '../queue/publisher.ts';
import { archiveOf } from './archive.ts';
import { type Answer, perDrop, UNAVAILABLE } from './per-drop.ts';
import { tell } from './result.ts';
import { leastVersions } from './stale-gates.ts';
import { PATH_LIFETIME_MS, VerifyCodes } from './verify-code.ts';
import { Waiters } from './waiters.ts';

/** A gate is often half built for a moment only, which a buyer need not hear of. */
const RETRY_PAUSES_MS = [20, 80];

type Request = Ticket & { drop: Drop; confirm: boolean };

const isUnavailable = (answer: GateAnswer): boolean =>
  answer.is === 'refused' && answer.code === 'unavailable';
const holdsSomething = (answer: GateAnswer): boolean =>
  answer.is === 'row' ? isLive(answer.claim) : answer.is === 'pending' || answer.is === 'in_line';

/** The server's half of a claim: the path, then through the gate, into the queue, and the result back. */
export class Claims {
  readonly waiters: Waiters;
  readonly #engine: Engine;
  readonly #admission: Admission;
  readonly #codes: VerifyCodes;
  readonly #publisher: Publisher;
  readonly #archive: Batcher<Holder, GateAnswer>;
  readonly #leastVersionOf: (dropId: string) => Promise<number | undefined>;
  readonly #admissions = new Batcher<Request, GateAnswer>(
    // By the drop as each buyer saw it, since the gate holds them to that price.
    (all) =>
      perDrop(
        all,
        ({ drop }) => drop,
        (drop, some) => this.#admit(drop, some),
      ),
    { maxRunning: 8 },
  );
  readonly #reads = new Batcher<Holder, GateAnswer>(
    (all) =>
      perDrop(
        all,
        ({ dropId }) => dropId,
        (id, some) => this.#read(id, some),
      ),
    { maxRunning: 8 },
  );

  constructor(engine: Engine, publisher: Publisher, admission: Admission, secret: string) {
    this.#engine = engine;
    this.#publisher = publisher;
    this.#admission = admission;
    this.#codes = new VerifyCodes(secret);
    this.#archive = archiveOf(engine.db);
    this.#leastVersionOf = leastVersions(engine);
    this.waiters = new Waiters((holder) => this.#reads.add(holder));
  }

  /** The verify code that ends this buyer's path, and when it expires. */
  async issueCode(
    snapshot: Snapshot,
    { userId, audiences }: Buyer,
    { altcha, priceMinor, currency }: PathInput,
  ): Promise<{ code: string; expiresAt: number } | Refusal> {
    const { drop } = snapshot;
    const applicant = { userId, audiences, step: 'path', priceMinor, currency } as const;
    const refusal = await this.#admission.check(snapshot, applicant, altcha);
    // A second tap on an envelope shows the share again, also once the first has emptied it.
    if (
      refusal &&
      !(drop.kind === 'envelope' && holdsSomething(await this.#reads.add({ dropId: drop.id, userId })))
    )
      return refusal;
    // On the one clock, since a queue tells its latecomers by their tickets' ids.
    const now = this.#engine.shop.now();
    return {
      code: this.#codes.issue(drop.id, userId, now, repricingsOf(drop)),
      expiresAt: now + PATH_LIFETIME_MS,
    };
  }

  /** Safe to repeat: a buyer who holds a ticket or a live row gets that one. */
  async claim(
    snapshot: Snapshot,
    { userId, name, audiences }: Buyer,
    code: string,
    quantity: number,
    waitMs: number,
  ): Promise<Result | Refusal> {
    const { drop } = snapshot;
    const now = this.#engine.shop.now();
    const pass = this.#codes.check(code, drop.id, userId, now);
    if (!pass) return new Refusal('bad_path');
    const { id, repricings } = pass;
    const refusal = await this.#admission.check(snapshot, {
      userId,
      audiences,
      step: 'buy',
      quantity,
      repricings,
    });
    if (refusal?.code === 'invalid') return refusal;

    const vouched = isVouchedFor(drop, { audiences }, now);
    const request = { id, dropId: drop.id, userId, name, quantity, vouched, drop, confirm: waitMs === 0 };
    let answer = await (refusal ? this.#reads.add(request) : this.#admissions.add(request));
    if (refusal && !holdsSomething(answer)) return refusal;
    if (isUnavailable(answer)) answer = await this.#retry(() => this.#admissions.add(request));
    if (answer.is === 'row' && answer.claim.status === 'waiting') answer = await this.#reads.add(request);
    if (waitMs > 0 && 'ticketId' in answer) answer = await this.waiters.wait(request, answer, waitMs);
    return tell(this.#engine, drop, answer);
  }

  async result(drop: Drop, userId: string, waitMs = 0): Promise<Result | Refusal> {
    const holder = { dropId: drop.id, userId };
    let answer = await this.#reads.add(holder);
    if (isUnavailable(answer)) answer = await this.#retry(() => this.#reads.add(holder));
    if (waitMs > 0 && 'ticketId' in answer) answer = await this.waiters.wait(holder, answer, waitMs);
    return tell(this.#engine, drop, answer);
  }

  async #retry(ask: () => Promise<GateAnswer>): Promise<GateAnswer> {
    for (const pauseMs of RETRY_PAUSES_MS) {
      const answer = await sleep(pauseMs).then(ask);
      if (!isUnavailable(answer)) return answer;
    }
    return UNAVAILABLE;
  }

  async #admit(drop: Drop, requests: Request[]): Promise<Answer[]> {
    const { gate, catalog, watchlist, traffic, sync } = this.#engine;
    const dropId = drop.id;
    watchlist.addSoon(dropId);
    const reply = await gate.admit(drop, requests);
    if (!reply) return requests.map((request) => this.#afterTheEnd(request));

    if (reply.answers.some((answer) => answer.is === 'refused' && answer.code === 'price_changed')) {
      // This server and the gate disagree on the price, so one of them is out of date.
      catalog.forget(dropId);
      sync.catchUp(dropId).catch(() => {});
    }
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
    // An envelope finishes as soon as it is empty, which may be long before its end.
    return {
      is: 'refused',
      code: stateOf(withoutQueue(request.drop), Date.now()) === 'sold_out' ? 'sold_out' : 'ended',
    };
  }

  async #read(dropId: string, holders: Holder[]): Promise<Answer[]> {
    const least = (await this.#leastVersionOf(dropId)) ?? 0;
    const reply = await this.#engine.gate.read(
      dropId,
      holders.map(({ userId }) => userId),
    );
    if (!reply) return holders.map((holder) => this.#archive.add(holder));
    if (reply.version >= least) return reply.answers;
    return reply.answers.map((answer) => (answer.is === 'pending' ? answer : UNAVAILABLE));
  }
}
