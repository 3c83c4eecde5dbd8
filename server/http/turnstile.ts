/** About a millisecond of work, after which the stores' replies and the buyers further on get their turn. */
const PER_TURN = 50;
/** While connections are being accepted the line stands still, since they came earlier. But for this long at most. */
const ACCEPT_MS = 200;
/** A burst of this many may stand in line. More, or a longer wait, shows that the server is overloaded. */
const LONGEST_LINE = 5000;
const LONGEST_WAIT_MS = 1000;
/** While the server is overloaded the line is kept this short: a long one would only make everyone wait. */
const OVERLOADED_LINE = 300;
const OVERLOADED_FOR_MS = 1000;

/**
 * Lets a crowd's first requests in, in arrival order and a few at a time.
 *
 * Left to itself, Node serves every ready socket before it reads one reply from Redis, and accepts one
 * connection in each such turn. With thousands of sockets ready, the winners, whose journey has the most
 * steps, would be the last to hear, and a new connection would wait behind later requests on old ones.
 */
export class Turnstile<Arrival extends { startedAt: number }> {
  readonly #serve: (arrival: Arrival, overloaded: boolean) => void;
  readonly #isBusy: () => boolean;
  readonly #line: Arrival[] = [];
  #scheduled = false;
  #accepted = false;
  #movedAt = 0;
  #overloadedUntil = 0;
  /** How many stood in line when it last began to move. They go through even if more connections come. */
  #due = 0;

  /** `isBusy` tells whether any call is waiting for a store. */
  constructor(serve: (arrival: Arrival, overloaded: boolean) => void, isBusy: () => boolean) {
    this.#serve = serve;
    this.#isBusy = isBusy;
  }

  /** Call for each new connection. More are likely behind it, and they came before the requests read next. */
  accepted(): void {
    this.#accepted = true;
  }

  enter(arrival: Arrival): void {
    const now = arrival.startedAt;
    if (this.#line.length >= (now < this.#overloadedUntil ? OVERLOADED_LINE : LONGEST_LINE)) {
      this.#overloadedUntil = now + OVERLOADED_FOR_MS;
      return this.#serve(arrival, true);
    }
    if (this.#line.push(arrival) === 1) this.#movedAt = now;
    // With nobody to make way for, a line would only keep its requests in memory.
    while (this.#line.length > 0 && !this.#accepted && !this.#isBusy()) this.#letIn(PER_TURN, now);
    this.#schedule();
  }

  #schedule(): void {
    if (this.#scheduled || (this.#line.length === 0 && !this.#accepted)) return;
    this.#scheduled = true;
    setImmediate(this.#turn);
  }

  readonly #turn = (): void => {
    const now = performance.now();
    const holds = this.#accepted && now - this.#movedAt < ACCEPT_MS;
    this.#scheduled = this.#accepted = false;
    if (this.#due === 0 && !holds) this.#due = this.#line.length;
    if (this.#due > 0) this.#letIn(Math.min(this.#due, PER_TURN), now);
    this.#schedule();
  };

  #letIn(count: number, now: number): void {
    const arrivals = this.#line.splice(0, count);
    this.#due = Math.max(this.#due - arrivals.length, 0);
    this.#movedAt = now;
    for (const arrival of arrivals) this.#serve(arrival, now - arrival.startedAt > LONGEST_WAIT_MS);
  }
}
