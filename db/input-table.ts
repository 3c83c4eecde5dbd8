import type { Knex } from 'knex';
import type { Db } from './connect.ts';

/**
 * How a value is declared in JSON_TABLE, and how it is bound alone. JSON_TABLE raises no error for a value
 * that does not fit, so each type is wider than its columns. An id in another collation would miss its index.
 */
const sqlTypes = {
  number: { column: 'BIGINT', value: '?' },
  id: {
    column: 'VARCHAR(81) CHARACTER SET ascii COLLATE ascii_bin',
    value: 'CONVERT(? USING ascii) COLLATE ascii_bin',
  },
  text: { column: 'VARCHAR(501) CHARACTER SET utf8mb4', value: '?' },
  json: { column: 'LONGTEXT CHARACTER SET utf8mb4', value: '?' },
};
export type Fields<Row> = { [Name in keyof Row]: keyof typeof sqlTypes };

export const columnOf = (field: string): string =>
  field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/**
 * Rows passed to MySQL as a table named `input`, so that one statement can join any number of them. What they all
 * agree on is sent once. The rest travels as JSON, which both ends handle faster than a list of SQL values.
 */
export function inputTable<Row>(db: Db, types: Partial<Fields<Row>>, rows: Row[]): Knex.Raw {
  const selected: string[] = [];
  const declared: string[] = [];
  const varying: (keyof Row)[] = [];
  const bindings: unknown[] = [];
  for (const [field, type] of Object.entries(types) as [keyof Row & string, keyof typeof sqlTypes][]) {
    const name = `\`${columnOf(field)}\``;
    const first = rows[0]?.[field];
    // The first field counts the rows, even if they are all alike.
    const counts = selected.length === 0 && rows.length !== 1;
    if (counts || rows.some((row) => row[field] !== first)) {
      selected.push(name);
      declared.push(`${name} ${sqlTypes[type].column} PATH '$[${varying.length}]'`);
      varying.push(field);
    } else {
      selected.push(`${sqlTypes[type].value} AS ${name}`);
      bindings.push(first ?? null);
    }
  }
  let source = '';
  if (varying.length > 0) {
    source = `FROM JSON_TABLE(?, '$[*]' COLUMNS (${declared.join(', ')})) AS listed`;
    bindings.push(JSON.stringify(rows.map((row) => varying.map((field) => row[field]))));
  }
  return db.raw(`(SELECT ${selected.join(', ')} ${source}) AS input`, bindings as Knex.Value[]);
}
