import { appendFileSync, readFileSync } from 'node:fs';
import type { Answer, Report } from './seckill.ts';

/** Money that a visitor was credited, or with a negative amount, that they paid. */
export type Entry = {
  id: string;
  userId: string;
  amountMinor: number;
  currency: string;
  note: string;
  /** What Seckill must hear of it. It is stored in the same write as the money, so no crash can part the two. */
  report?: Report;
  answer?: Answer;
};

/** The shop's books, as lines of JSON of which an id's last one counts. A real shop has a table with a unique key. */
export class Accounts {
  readonly #file: string;
  readonly #entries: Map<string, Entry>;

  constructor(file: string) {
    this.#file = file;
    const lines = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n').filter(Boolean);
    const entries = lines.map((line) => JSON.parse(line) as Entry);
    this.#entries = new Map(entries.map((entry) => [entry.id, entry]));
  }

  /** Events and forms may both arrive twice, so an id counts once. Tells whether the entry is new. */
  record(entry: Entry): boolean {
    if (this.#entries.has(entry.id)) return false;
    this.#write(entry);
    return true;
  }

  recordAnswer(entry: Entry, answer: Answer): void {
    this.#write({ ...entry, answer });
  }

  find(id: string): Entry | undefined {
    return this.#entries.get(id);
  }

  /** Newest first. */
  of(userId: string): Entry[] {
    return [...this.#entries.values()].filter((entry) => entry.userId === userId).reverse();
  }

  unanswered(): Entry[] {
    return [...this.#entries.values()].filter(({ report, answer }) => report && !answer);
  }

  #write(entry: Entry): void {
    appendFileSync(this.#file, `${JSON.stringify(entry)}\n`, { flush: true });
    this.#entries.set(entry.id, entry);
  }
}
