import type { Knex } from 'knex';
import { PAGE_SIZE, type Page } from '../core/api/fields.ts';
import { chunks } from '../core/collections.ts';
import type { Db } from './connect.ts';
import { columnOf, type Fields, inputTable } from './input-table.ts';

/** Keeps one statement well below the smallest default packet limit, MariaDB's 16 MiB. */
const ROWS_PER_STATEMENT = { narrow: 5000, wide: 300 };

const compareIds = (a: { id: string }, b: { id: string }): number => (a.id < b.id ? -1 : 1);

/** A table whose rows are read and written many at a time. A field `payBy` is the column `pay_by`. */
export class Table<Row> {
  /** The select list that yields a `Row`. Given a list of names, Knex would quote each anew for every query. */
  readonly #columns: string;
  readonly #name: string;
  readonly #types: Fields<Row>;
  readonly #fields: (keyof Row & string)[];
  readonly #longFields: (keyof Row & string)[];

  constructor(name: string, types: Fields<Row>) {
    this.#name = name;
    this.#types = types;
    this.#fields = Object.keys(types) as (keyof Row & string)[];
    this.#longFields = this.#fields.filter((field) => types[field] === 'json');
    this.#columns = this.#fields.map((field) => `${name}.${columnOf(field)} AS \`${field}\``).join(', ');
  }

  #inChunks<Some extends Row>(rows: Some[]): Generator<Some[]> {
    const isWide = this.#longFields.some((field) => rows.some((row) => row[field] !== null));
    return chunks(rows, ROWS_PER_STATEMENT[isWide ? 'wide' : 'narrow']);
  }

  /** `index` settles the plan where the optimizer's choice depends on statistics that a rush outdates. */
  select(db: Db, index?: string): Knex.QueryBuilder<Record<string, unknown>, Row[]> {
    const from = index ? db.raw(`${this.#name} FORCE INDEX (${index})`) : this.#name;
    return db.select(db.raw(this.#columns)).from(from) as Knex.QueryBuilder;
  }

  /** The rows that agree with one of `keys` in all of `fields`, each looked up through `index`. */
  matching<Key extends Partial<Row>>(
    db: Db,
    index: string,
    fields: (keyof Key & keyof Row & string)[],
    keys: Key[],
  ): Knex.QueryBuilder<Record<string, unknown>, Row[]> {
    const on = fields.map(columnOf).map((column) => `${this.#name}.${column} = input.${column}`);

    const types = Object.fromEntries(fields.map((field) => [field, this.#types[field]])) as Partial<
      Fields<Key>
    >;
    const distinct = new Map(keys.map((key) => [JSON.stringify(fields.map((field) => key[field])), key]));
    return db
      .select(db.raw(this.#columns))
      .from(inputTable(db, types, [...distinct.values()]))
      .joinRaw(
        `STRAIGHT_JOIN ${this.#name} FORCE INDEX (${index}) ON ${on.join(' AND ')}`,
      ) as Knex.QueryBuilder;
  }

  /** In the order of their ids, if they have any: InnoDB takes a sixth less time for rows that come in order. */
  async insert(db: Db, rows: Row[]): Promise<void> {
    const columns = this.#fields.map((field) => `\`${columnOf(field)}\``).join(', ');
    const inOrder = 'id' in this.#types ? (rows as (Row & { id: string })[]).toSorted(compareIds) : rows;
    for (const chunk of this.#inChunks(inOrder)) {
      await db.raw(`INSERT INTO ${this.#name} (${columns}) SELECT * FROM ?`, [
        inputTable(db, this.#types, chunk),
      ]);
    }
  }

  /**
   * Writes `set` in each row by its id, and fails unless `where` held for all of them.
   * `extra` adds columns to `input` for `where` and `also` to use.
   */
  async update<Extra>(
    db: Db,
    rows: (Row & Extra)[],
    guard: { set: (keyof Row & string)[]; extra?: Fields<Extra>; also?: string; where?: string },
  ): Promise<void> {
    const name = this.#name;
    const types = Object.fromEntries(guard.set.map((field) => [field, this.#types[field]]));
    const fields = { id: 'id', ...types, ...guard.extra } as Partial<Fields<Row & Extra>>;
    const assignments = guard.set.map(columnOf).map((column) => `${name}.${column} = input.${column}`);
    if (guard.also) assignments.push(guard.also);
    for (const chunk of this.#inChunks(rows)) {
      const [{ affectedRows }] = await db.raw(
        `UPDATE ? STRAIGHT_JOIN ${name} FORCE INDEX (PRIMARY) ON ${name}.id = input.id
          SET ${assignments.join(', ')} WHERE ${guard.where ?? 'TRUE'}`,
        [inputTable(db, fields, chunk)],
      );
      if (affectedRows !== chunk.length) throw new Error(`A guarded update of ${name} did not match`);
    }
  }
}

/** Reads one row more than a page, to learn whether another page follows. */
export async function page<Row>(
  query: { limit(rows: number): PromiseLike<Row[]> },
  cursorOf: (row: Row) => string,
  size = PAGE_SIZE,
): Promise<Page<Row>> {
  const rows = await query.limit(size + 1);
  const items = rows.slice(0, size);
  return { items, next: rows.length > size ? cursorOf(items.at(-1) as Row) : null };
}

/** What to do about a row that another transaction has locked: wait for it, leave it out, or fail at once. */
export type Locking = 'wait' | 'skip' | 'fail';

export function locked<Query extends Knex.QueryBuilder>(query: Query, locking: Locking): Query {
  query.forUpdate();
  if (locking === 'skip') query.skipLocked();
  if (locking === 'fail') query.noWait();
  return query;
}

/** A field of a JSON column, or NULL. MySQL would fail the whole query for one row that is not JSON. */
export const valueIn = (column: string, field: string): string =>
  `JSON_VALUE(IF(JSON_VALID(${column}), ${column}, NULL), '$.${field}')`;
