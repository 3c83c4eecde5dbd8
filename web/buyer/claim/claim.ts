import type { Path, Result } from '../../../core/api/claims.ts';
import type { Standing } from '../../../core/api/own.ts';
import type { Sale } from '../../../core/api/sales.ts';
import { Refusal, type RefusalCode } from '../../../core/refusal.ts';
import type { Api } from '../../shared/api.ts';
import { backOffMs, isPassing, jittered, MIN_GAP_MS, sleep } from '../retry.ts';

/** After this a tap no longer stands for the wish to buy, and the buyer is asked again. */
const KEEP_TRYING_MS = 45_000;
/** These cure themselves: a clock a moment apart, a path or a proof that has grown old. */
const WORTH_ANOTHER_PATH: RefusalCode[] = ['not_started', 'bad_path', 'challenge_required'];
const MAX_OTHER_PATHS = 2;
/** The longest pause between a latecomer's reads. A million entries take minutes to get their places. */
const SHUFFLE_GAP_MS = 15_000;

export type Step = 'checking' | 'proving' | 'sending' | 'queued' | 'reconnecting' | 'slowed' | 'asking';

export type Progress = Standing & {
  /** What is going on. Nothing is, once the answer is in. */
  step?: Step;
  /** Why the last tap came to nothing. */
  refusal?: Refusal;
};

/** Gives the solution of a challenge, for one use. */
export type Prove = () => Promise<string | Refusal>;

export type ShownPrice = Pick<Sale, 'priceMinor' | 'currency'>;

/** What the buyer saw and chose at the tap. Every retry asks for just that. An envelope needs none of it. */
type Wish = { quantity?: number; price?: ShownPrice; prove?: Prove };

export type Attempt = { path: string; quantity?: number };

type Store = {
  progressed: () => void;
  acted: () => void;
  /** Told of each post before it is sent, and of none once the outcome is known. */
  posting: (attempt?: Attempt) => void;
};

/** Whether the buyer has something, or is in line for it, so that there is nothing to claim. */
export function holds(result: Result): boolean {
  if (result.status === 'ordered') return !['expired', 'cancelled'].includes(result.order.status);
  return result.status !== 'none' && result.status !== 'rejected';
}

const stepAfter = ({ code }: Refusal, otherwise: Step): Step =>
  code === 'rate_limited' ? 'slowed' : otherwise;

/** One buyer's dealings with one sale or envelope, from the tap to the true result. */
export class Claim {
  readonly drop: string;
  progress: Progress = { result: { status: 'none' } };
  /** Whether any answer has come yet. */
  isKnown = false;
  /** Whether the progress may be out of date, because a read has failed or could not be made. */
  isBehind = false;
  readonly #api: Api;
  readonly #store: Store;
  #pages = 0;
  /** From a tap until the buyer has been shown what came of it. */
  #isAwaited = false;
  #giveUpAt = 0;
  #nextAttemptAt = 0;
  #reads = 0;
  #stopped = false;

  /** `drop` is the address of the sale or envelope in the API. */
  constructor(api: Api, drop: string, store: Store) {
    this.#api = api;
    this.drop = drop;
    this.#store = store;
  }

  /** Whether there is news of a tap that no page shows. */
  get isOutOfSight(): boolean {
    return this.#isAwaited && this.#pages === 0;
  }

  /** For a page that shows this claim. It finds out where the buyer stands, and returns the function for leaving. */
  show(afterMs: number): () => void {
    this.#pages++;
    if (!this.progress.step) {
      const unseen = this.#isAwaited ? this.progress.refusal : undefined;
      this.#isAwaited = false;
      this.#report('checking');
      void sleep(afterMs).then(() => this.#conclude(unseen));
    }
    this.#store.progressed();
    return () => {
      this.#pages--;
      this.#store.progressed();
    };
  }

  dismiss(): void {
    this.#isAwaited = false;
    this.#store.progressed();
  }

  /** Sends nothing more for the last tap. What has been sent is still seen through. */
  giveUp(): void {
    this.#giveUpAt = 0;
  }

  stop(): void {
    this.giveUp();
    this.#stopped = true;
  }

  async resume(attempt: Attempt): Promise<void> {
    this.#begin();
    await this.#post(attempt);
    await this.#conclude();
  }

  /** Gives the last refusal, if there was one. */
  async claim(wish: Wish = {}): Promise<Refusal | undefined> {
    if (this.progress.step) return undefined;
    this.#begin();
    this.#giveUpAt = Date.now() + KEEP_TRYING_MS;
    let attempt: Attempt | undefined;
    let refusal = new Refusal('unavailable');

    for (let failures = 0, otherPaths = 0; otherPaths <= MAX_OTHER_PATHS; failures++) {
      await this.#pace();
      if (Date.now() > this.#giveUpAt) break;
      // A path names its ticket, so posting it again after a lost reply is still one claim.
      const next = attempt ?? (await this.#askForPath(wish));
      if (Date.now() > this.#giveUpAt) break;
      const answer = next instanceof Refusal ? next : await this.#post(next);
      if (!(answer instanceof Refusal)) {
        await this.#accept({ result: answer });
        return undefined;
      }

      refusal = answer;
      attempt = isPassing(refusal) && !(next instanceof Refusal) ? next : undefined;
      if (isPassing(refusal)) {
        this.#report(stepAfter(refusal, 'reconnecting'));
        const waitMs = Math.min(jittered(backOffMs(failures, refusal)), this.#giveUpAt - Date.now());
        this.#nextAttemptAt = performance.now() + waitMs;
      } else if (WORTH_ANOTHER_PATH.includes(refusal.code)) otherPaths++;
      else break;
    }
    await this.#conclude(refusal);
    return refusal;
  }

  /** Makes another call that changes where the buyer stands, such as joining the waiting list. */
  async change(call: () => Promise<unknown>): Promise<Refusal | undefined> {
    if (this.progress.step) return undefined;
    this.#begin();
    await this.#pace();
    const answer = await call();
    const refusal = answer instanceof Refusal ? answer : undefined;
    await this.#conclude(refusal);
    return refusal;
  }

  /** Looks again without showing it. */
  async refresh(): Promise<void> {
    // The read that is under way may have been answered just before the change.
    this.isBehind = this.progress.step !== undefined;
    if (this.isBehind) return;
    const read = ++this.#reads;
    const standing = await this.#read();
    if (read !== this.#reads) return;
    if (standing instanceof Refusal) {
      this.isBehind = isPassing(standing);
      this.#store.progressed();
    } else {
      const isSame = JSON.stringify(standing.result) === JSON.stringify(this.progress.result);
      await this.#accept(standing, isSame ? this.progress.refusal : undefined);
    }
  }

  #read(waitSeconds = 0): Promise<Standing | Refusal> {
    const headers = waitSeconds > 0 ? { Prefer: `wait=${waitSeconds}` } : undefined;
    return this.#api.get<Standing>(`${this.drop}/standing`, { headers });
  }

  #begin(): void {
    this.#isAwaited = true;
    this.#report('sending');
  }

  async #pace(): Promise<void> {
    const waitMs = this.#nextAttemptAt - performance.now();
    if (waitMs > 0) await sleep(waitMs);
    this.#nextAttemptAt = performance.now() + MIN_GAP_MS;
  }

  async #askForPath({ quantity, price, prove }: Wish): Promise<Attempt | Refusal> {
    if (prove) this.#report('proving');
    const altcha = await prove?.();
    if (altcha instanceof Refusal) return altcha;
    if (prove) this.#report('sending');
    const body = { ...price, altcha };
    const answer = await this.#api.call<Path>('POST', `${this.drop}/path`, { body });
    return answer instanceof Refusal ? answer : { path: answer.path, quantity };
  }

  #post(attempt: Attempt): Promise<Result | Refusal> {
    this.#store.posting(attempt);
    const body = attempt.quantity && { quantity: attempt.quantity };
    return this.#api.call<Result>('POST', attempt.path, { body, headers: { Prefer: 'wait=1' } });
  }

  async #accept(standing: Standing, refusal?: Refusal): Promise<void> {
    if (standing.result.status !== 'queued') return this.#finish(standing, refusal);
    this.#report('queued');
    if (this.#isAwaited) this.#store.acted();
    return this.#conclude();
  }

  /** Waits for the final result, which outranks a refusal: another tap or device may have won. */
  async #conclude(refusal?: Refusal): Promise<void> {
    let wasQueued = this.progress.step === 'queued';
    for (let failures = 0; !this.#stopped && (this.#isAwaited || this.#pages > 0); ) {
      const askedAt = performance.now();
      const answer = await this.#read(wasQueued ? 8 : 0);
      if (answer instanceof Refusal) {
        if (!isPassing(answer)) return this.#finish(this.progress, answer);
        this.#report(stepAfter(answer, 'asking'));
        await sleep(jittered(backOffMs(failures++, answer)));
      } else if (answer.result.status === 'queued') {
        this.#report('queued');
        // The answer is not held for a latecomer to a queue, who waits for the whole shuffle.
        const wasHeld = performance.now() - askedAt > 1000;
        if (wasQueued)
          await sleep(
            jittered(wasHeld ? MIN_GAP_MS : Math.min(MIN_GAP_MS * 2 ** failures++, SHUFFLE_GAP_MS)),
          );
        wasQueued = true;
      } else {
        // A ticket that vanished was lost in an outage, and the buyer has to claim again.
        const wasLost = wasQueued && answer.result.status === 'none';
        return this.#finish(answer, wasLost ? new Refusal('unavailable') : refusal);
      }
    }
    this.#report(undefined);
  }

  #report(step: Step | undefined): void {
    this.#reads++;
    this.progress = { ...this.progress, step, refusal: undefined };
    this.#store.progressed();
  }

  #finish(standing: Standing, refusal?: Refusal): void {
    const { result, partial } = standing;
    const { step, result: before } = this.progress;
    const wasTapped = step !== undefined && this.#isAwaited;
    // A rejection is news only to someone who was waiting for the answer.
    const isRejection = (wasTapped || step === 'queued') && result.status === 'rejected';
    const why = refusal ?? (isRejection ? new Refusal(result.reason) : undefined);
    this.isKnown = true;
    if (partial) this.isBehind = true;
    this.progress = {
      // What a partial answer leaves out is more likely unchanged than gone.
      ...(partial ? { ...this.progress, result } : standing),
      step: undefined,
      refusal: holds(result) && !holds(before) ? undefined : why,
    };
    if (this.#pages > 0) this.#isAwaited = false;
    this.#store.progressed();
    if (!wasTapped) return;
    this.#store.posting();
    this.#store.acted();
  }
}
