// What migrations are made of. Each step may run twice: DDL commits at once, so a run that was killed must be able to go on.
import { alterOnline } from '../alter.ts';
import type { Db } from '../connect.ts';

/** By table, each column's name and type. */
type Columns = Record<string, Record<string, string>>;

export const ascii = (length: number): string => `VARCHAR(${length}) CHARACTER SET ascii COLLATE ascii_bin`;

export async function addColumns(db: Db, columns: Columns): Promise<void> {
  for (const [name, added] of Object.entries(columns)) {
    const clauses = Object.entries(added).map(([column, type]) => `ADD COLUMN ${column} ${type}`);
    await alterOnline(db, `ALTER TABLE ${name} ${clauses.join(', ')}`);
  }
}

export async function dropColumns(db: Db, columns: Columns): Promise<void> {
  for (const [name, added] of Object.entries(columns))
    await db.schema.alterTable(name, (table) => table.dropColumns(...Object.keys(added)));
}

export async function createTables(db: Db, tables: Record<string, string>): Promise<void> {
  const [[{ version }]] = await db.raw('SELECT VERSION() AS version');
  const collation = version.includes('MariaDB') ? 'utf8mb4_nopad_bin' : 'utf8mb4_0900_bin';
  for (const [name, definition] of Object.entries(tables)) {
    await db.raw(
      `CREATE TABLE IF NOT EXISTS ${name} (${definition}) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE ${collation}`,
    );
  }
}

export async function dropTables(db: Db, tables: Record<string, string>): Promise<void> {
  for (const name of Object.keys(tables)) await db.schema.dropTableIfExists(name);
}

/** One row at a time, so that no lock is held for long under a running sale. */
export async function setCount(db: Db, name: string, rows: { id: string; total: number }[]): Promise<void> {
  for (const { id, total } of rows) {
    await db.raw(`UPDATE drops SET counts = JSON_SET(counts, '$.${name}', ?) WHERE id = ?`, [total, id]);
  }
}
