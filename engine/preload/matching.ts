import type { PreloadOptions } from '../../core/api/preload.ts';
import { type Column, columnOf, type Field, keyOf } from '../../core/sheet-columns.ts';
import { unreadable } from './cause.ts';

export type MatchingOptions = Pick<PreloadOptions, 'map' | 'set' | 'ignoreUnknown'>;

function halves(pair: string, at: number): [string, string] {
  if (at < 0) throw unreadable('not_a_pair', { value: pair });
  return [pair.slice(0, at).trim(), pair.slice(at + 1).trim()];
}

/** What an operator has said about a file's columns. It overrules what their headers would mean. */
export class Matching {
  readonly mapped: { header: string; column: Column }[] = [];
  readonly fixed: { column: Column; value: string }[] = [];
  readonly ignoreUnknown: boolean;
  readonly #fields = new Set<Field>();
  readonly #named = new Map<string, string>();
  readonly #skipped = new Set<string>();

  constructor({ map = [], set = [], ignoreUnknown = false }: MatchingOptions) {
    this.ignoreUnknown = ignoreUnknown;
    // Their header or the value may hold a "=" itself. Our names never do.
    for (const [header, ours] of [map].flat().map((pair) => halves(pair, pair.lastIndexOf('=')))) {
      const column = ours === '' && header !== '' ? undefined : this.#take(ours);
      if (header === '') continue;
      this.#named.set(keyOf(header), header);
      if (column) this.mapped.push({ header, column });
      else this.#skipped.add(keyOf(header));
    }
    for (const [ours, value] of [set].flat().map((pair) => halves(pair, pair.indexOf('='))))
      this.fixed.push({ column: this.#take(ours), value });
  }

  /** Whether it is mapped, set or left out. */
  decides(field: Field): boolean {
    return this.#fields.has(field);
  }

  names(header: string): boolean {
    return this.#named.has(keyOf(header));
  }

  skips(header: string): boolean {
    return this.#skipped.has(keyOf(header));
  }

  /** The first header that the operator has named and the file lacks. */
  missingFrom(headers: string[]): string | undefined {
    const keys = headers.map(keyOf);
    return [...this.#named].find(([key]) => !keys.includes(key))?.[1];
  }

  #take(name: string): Column {
    const column = columnOf(name);
    if (!column) throw unreadable('not_our_column', { value: name });
    if (this.#fields.has(column.field)) throw unreadable('given_twice', { value: name });
    this.#fields.add(column.field);
    return column;
  }
}
