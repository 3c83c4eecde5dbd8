/** About two milliseconds of work, after which the stores' replies and the buyers further on get their turn. */
const PER_TURN = 100;
/** How long new connections may keep the line standing still. */
const ACCEPT_MS = 200;

/**
 * Lets a crowd's first requests in, in arrival order and a few at a time.
 *
 * Left to itself, Node serves every ready socket before it reads one reply from Redis, and accepts one
 * connection in each such turn. With thousands of sockets ready, the winners, whose journey has the most
 * steps, would be the last to hear, and a new connection would wait behind later requests on old ones.
 */
export class Turnstile {
  readonly #line: (() => void)[] = [];
  #accepted = false;
  #movedAt = 0;
  /** Those who stood in line when it last began to move. They are not held up a second time. */
  #due = 0;

  /** Call for each new connection. More are likely behind it, and they came before the requests read next. */
  accepted(): void {
    this.#accepted = true;
  }

  enter(go: () => void): void {
    if (this.#line.push(go) > 1) return;
    this.#movedAt = performance.now();
    setImmediate(this.#turn);
  }

  readonly #turn = (): void => {
    const now = performance.now();
    const holds = this.#accepted && now - this.#movedAt < ACCEPT_MS;
    this.#accepted = false;
    if (this.#due === 0 && !holds) this.#due = this.#line.length;
    const through = this.#line.splice(0, Math.min(this.#due, PER_TURN));
    this.#due -= through.length;
    if (through.length > 0) this.#movedAt = now;
    if (this.#line.length > 0) setImmediate(this.#turn);
    for (const go of through) go();
  };
}
