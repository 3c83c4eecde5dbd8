// Statements that try MySQL out. Those that write match no row, so they change nothing and wait for no row's lock.
import type { Db } from './connect.ts';
import { NOW_MS } from './shop.ts';

const COMMAND_DENIED = 1142;

/** Fails wherever a real write would: on a replica, without the privilege, or with a log that cannot take it. */
export async function probeWrite(db: Db): Promise<true> {
  await db.raw('UPDATE shop SET id = id WHERE FALSE');
  return true;
}

/** The other kinds of statement that no sale can do without. */
export async function probeQueries(db: Db): Promise<void> {
  await db.raw('SELECT id FROM drops WHERE FALSE FOR UPDATE SKIP LOCKED');
  await db.raw('INSERT INTO members (group_id, user_id) SELECT id, id FROM drop_groups WHERE FALSE');
}

export const mayDelete = (db: Db): Promise<boolean> =>
  db.raw('DELETE FROM events WHERE FALSE').then(
    () => true,
    (error: { errno?: number }) => {
      if (error.errno === COMMAND_DENIED) return false;
      throw error;
    },
  );

/** Unlike a SELECT of them, this passes over those that only one of MySQL and MariaDB has. */
export async function readVariables(db: Db): Promise<Record<string, string>> {
  const [rows] = (await db.raw('SHOW VARIABLES')) as [{ Variable_name: string; Value: string }[]];
  return Object.fromEntries(rows.map((row) => [row.Variable_name, row.Value]));
}

export async function readClockMs(db: Db): Promise<number> {
  const [[{ now }]] = await db.raw(`SELECT ${NOW_MS} AS now`);
  return now;
}
