/** Hands out each token once, so that no cache or limiter has met a buyer before. */
export class Tokens {
  readonly #sign: (claims: object) => string;
  readonly #ready: string[] = [];
  #buyers = 0;

  constructor(sign: (claims: object) => string) {
    this.#sign = sign;
  }

  /** The number in the last buyer's id. */
  get signed(): number {
    return this.#buyers;
  }

  /** Signs ahead, so that a timed run does not have to. */
  prepare(count: number): void {
    while (this.#ready.length < count) this.#ready.push(this.#signNext());
  }

  take(): string {
    return this.#ready.pop() ?? this.#signNext();
  }

  /** For a buyer who is known already. */
  of(userId: string): string {
    return this.#sign({ sub: userId });
  }

  #signNext(): string {
    this.#buyers += 1;
    return this.#sign({ sub: `buyer-${this.#buyers}`, name: `Buyer ${this.#buyers}` });
  }
}
