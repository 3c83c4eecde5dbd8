import { appendFileSync, readFileSync } from 'node:fs';
import type { Answer, Report } from './seckill.ts';
import { type Phrase, phrase } from './text.ts';

/** Money that a visitor was credited, or with a negative amount, that they paid. */
export type Entry = {
  id: string;
  userId: string;
  amountMinor: number;
  currency: string;
  note: Phrase;
  /** What Seckill must hear of it. It is stored in the same write as the money, so no crash can part the two. */
  report?: Report;
  answer?: Answer;
};

function entryOf(line: string): Entry {
  const { note, ...entry } = JSON.parse(line) as Omit<Entry, 'note'> & { note: Phrase | string };
  // Version 0.1.0 wrote its notes in English alone.
  return { ...entry, note: typeof note === 'string' ? phrase(() => note) : note };
}

/** The shop's books, as lines of JSON of which an id's last one counts. A real shop has a table with a unique key. */
export class Accounts {
  readonly #file: string;
  readonly #entries: Map<string, Entry>;

  constructor(file: string) {
    this.#file = file;
    const lines = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n').filter(Boolean);
    this.#entries = new Map(lines.map(entryOf).map((entry) => [entry.id, entry]));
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
