import { appendFileSync, readFileSync } from 'node:fs';

/** Money that a visitor was credited, or with a negative amount, that they paid. */
export type Entry = { id: string; userId: string; amountMinor: number; currency: string; note: string };

/** The shop's books: one line of JSON for each entry. A real shop has a table with a unique key instead. */
export class Accounts {
  readonly #file: string;
  readonly #entries: Map<string, Entry>;

  constructor(file: string) {
    this.#file = file;
    const lines = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n').filter(Boolean);
    const entries = lines.map((line) => JSON.parse(line) as Entry);
    this.#entries = new Map(entries.map((entry) => [entry.id, entry]));
  }

  /** Events and forms may both arrive twice, so an id counts once. */
  record(entry: Entry): void {
    if (this.#entries.has(entry.id)) return;
    appendFileSync(this.#file, `${JSON.stringify(entry)}\n`);
    this.#entries.set(entry.id, entry);
  }

  /** Newest first. */
  of(userId: string): Entry[] {
    return [...this.#entries.values()].filter((entry) => entry.userId === userId).reverse();
  }
}
