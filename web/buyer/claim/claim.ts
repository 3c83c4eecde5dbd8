import type { Path, Result } from '../../../core/api/claims.ts';
import type { Sale } from '../../../core/api/sales.ts';
import { Refusal, type RefusalCode } from '../../../core/refusal.ts';
import type { Api } from '../../shared/api.ts';
import { recall, remember } from '../../shared/storage.ts';
import { backOffMs, isPassing, jittered, MIN_GAP_MS, sleep } from '../retry.ts';

/** After this a tap no longer stands for the wish to buy, and the buyer is asked again. */
const KEEP_TRYING_MS = 45_000;
/** These cure themselves: a clock a moment apart, a path or a proof that has grown old. */
const WORTH_ANOTHER_PATH: RefusalCode[] = ['not_started', 'bad_path', 'challenge_required'];
const MAX_OTHER_PATHS = 2;

export type Progress = {
  /** What is going on. Nothing is, once the answer is in. */
  step?: 'checking' | 'proving' | 'sending' | 'queued' | 'reconnecting';
  result: Result;
  /** Why the last tap came to nothing. */
  refusal?: RefusalCode;
};

/** Gives the solution of a challenge, for one use. */
export type Prove = () => Promise<string | Refusal>;

export type ShownPrice = Pick<Sale, 'priceMinor' | 'currency'>;

/** What the buyer saw and chose at the tap. Every retry asks for just that. An envelope needs none of it. */
type Wish = { quantity?: number; price?: ShownPrice; prove?: Prove };

type Attempt = { path: string; quantity?: number };

/** Whether the buyer has something, or is in line for it, so that there is nothing to claim. */
export function holds(result: Result): boolean {
  if (result.status === 'ordered') return !['expired', 'cancelled'].includes(result.order.status);
  return result.status !== 'none' && result.status !== 'rejected';
}

/** One buyer's dealings with one sale or envelope, from the tap to the true result. */
export class Claim {
  progress: Progress = { step: 'checking', result: { status: 'none' } };
  readonly #api: Api;
  readonly #drop: string;
  readonly #storageKey: string;
  readonly #onChange: () => void;
  #nextAttemptAt = 0;
  #stopped = false;

  /** `drop` is the address of the sale or envelope in the API. */
  constructor(api: Api, drop: string, buyerId: string, onChange: () => void) {
    this.#api = api;
    this.#drop = drop;
    this.#storageKey = `attempt:${drop}:${buyerId}`;
    this.#onChange = onChange;
  }

  /** Finds out where the buyer stands. A post that a reload cut short may still arrive, so it is seen through. */
  async start(): Promise<void> {
    const attempt = recall(this.#storageKey);
    if (attempt) await this.#post(JSON.parse(attempt) as Attempt);
    await this.#conclude();
  }

  stop(): void {
    this.#stopped = true;
  }

  /** Gives the last refusal, if there was one. */
  async claim(wish: Wish = {}): Promise<Refusal | undefined> {
    if (this.progress.step) return undefined;
    this.#report('sending');
    const giveUpAt = Date.now() + KEEP_TRYING_MS;
    let attempt: Attempt | undefined;
    let refusal = new Refusal('unavailable');

    for (let failures = 0, otherPaths = 0; otherPaths <= MAX_OTHER_PATHS; failures++) {
      await this.#pace();
      if (this.#stopped || Date.now() > giveUpAt) break;
      // A path names its ticket, so posting it again after a lost reply is still one claim.
      const next = attempt ?? (await this.#askForPath(wish));
      const answer = next instanceof Refusal ? next : await this.#post(next);
      if (!(answer instanceof Refusal)) {
        await this.#accept(answer);
        return undefined;
      }

      refusal = answer;
      attempt = isPassing(refusal) && !(next instanceof Refusal) ? next : undefined;
      if (isPassing(refusal)) {
        this.#report('reconnecting');
        this.#nextAttemptAt = performance.now() + jittered(backOffMs(failures, refusal));
      } else if (WORTH_ANOTHER_PATH.includes(refusal.code)) otherPaths++;
      else break;
    }
    await this.#conclude(refusal.code);
    return refusal;
  }

  /** Makes another call that changes where the buyer stands, such as joining the waiting list. */
  async change(call: () => Promise<unknown>): Promise<Refusal | undefined> {
    if (this.progress.step) return undefined;
    this.#report('sending');
    await this.#pace();
    const answer = await call();
    const refusal = answer instanceof Refusal ? answer : undefined;
    await this.#conclude(refusal?.code);
    return refusal;
  }

  /** Looks again without showing it. */
  async refresh(): Promise<void> {
    const before = this.progress;
    if (before.step) return;
    const result = await this.#api.get<Result>(`${this.#drop}/result`);
    if (result instanceof Refusal || this.progress !== before) return;
    if (result.status === 'queued') await this.#accept(result);
    else if (JSON.stringify(result) !== JSON.stringify(before.result)) this.#finish(result);
  }

  forgetRefusal(): void {
    if (this.progress.refusal) this.#finish(this.progress.result);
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
    const answer = await this.#api.call<Path>('POST', `${this.#drop}/path`, { body });
    return answer instanceof Refusal ? answer : { path: answer.path, quantity };
  }

  #post(attempt: Attempt): Promise<Result | Refusal> {
    remember(this.#storageKey, JSON.stringify(attempt));
    const body = attempt.quantity && { quantity: attempt.quantity };
    return this.#api.call<Result>('POST', attempt.path, { body, headers: { Prefer: 'wait=1' } });
  }

  async #accept(result: Result): Promise<void> {
    if (result.status !== 'queued') return this.#finish(result);
    this.#report('queued');
    return this.#conclude();
  }

  /** Waits for the final result, which outranks a refusal: another tap or device may have won. */
  async #conclude(refusal?: RefusalCode): Promise<void> {
    let wasQueued = this.progress.step === 'queued';
    for (let failures = 0; !this.#stopped; ) {
      const headers = wasQueued ? { Prefer: 'wait=8' } : undefined;
      const answer = await this.#api.get<Result>(`${this.#drop}/result`, { headers });
      if (answer instanceof Refusal) {
        if (!isPassing(answer)) return this.#finish(this.progress.result, answer.code);
        this.#report('reconnecting');
        await sleep(jittered(backOffMs(failures++, answer)));
      } else if (answer.status === 'queued') {
        this.#report('queued');
        if (wasQueued) await sleep(jittered(MIN_GAP_MS));
        wasQueued = true;
      } else {
        // A ticket that vanished was lost in an outage, and the buyer has to claim again.
        return this.#finish(answer, wasQueued && answer.status === 'none' ? 'unavailable' : refusal);
      }
    }
  }

  #report(step: Progress['step']): void {
    this.progress = { step, result: this.progress.result };
    this.#onChange();
  }

  #finish(result: Result, refusal?: RefusalCode): void {
    remember(this.#storageKey, undefined);
    const gained = holds(result) && !holds(this.progress.result);
    // A rejection is news only to someone who was waiting for the answer.
    const awaited = this.progress.step && this.progress.step !== 'checking';
    const rejection = awaited && result.status === 'rejected' ? result.reason : undefined;
    this.progress = { result, refusal: gained ? undefined : (refusal ?? rejection) };
    this.#onChange();
  }
}
