import type { Knex } from 'knex';
import { connectDb, type Db } from './connect.ts';
import * as ledger from './migrations/001-ledger.ts';
import * as edges from './migrations/002-edges.ts';
import * as eventTypes from './migrations/003-event-types.ts';
import * as audiences from './migrations/004-audiences.ts';
import * as storefront from './migrations/005-storefront.ts';

const migrations: Record<string, Knex.Migration> = {
  '001-ledger': ledger,
  '002-edges': edges,
  '003-event-types': eventTypes,
  '004-audiences': audiences,
  '005-storefront': storefront,
};

const config: Knex.MigratorConfig = {
  migrationSource: {
    getMigrations: async () => Object.keys(migrations),
    getMigrationName: (name) => name as string,
    getMigration: async (name) => migrations[name as string] as Knex.Migration,
  },
  disableTransactions: true,
  disableMigrationsListValidation: true,
};

const UNKNOWN_DATABASE = 1049;
const UNKNOWN_TABLE = 1146;

async function createDatabase(url: string): Promise<void> {
  const server = new URL(url);
  const name = server.pathname.slice(1);
  server.pathname = '/';
  const db = connectDb(server.href);
  await db.raw('CREATE DATABASE IF NOT EXISTS ??', [name]).finally(() => db.destroy());
}

/** Brings the schema up to date and names what it ran. Safe to run from several machines at once. */
export async function migrate(url: string): Promise<string[]> {
  const db = connectDb(url, { patient: true });
  try {
    await db.raw('SELECT 1').catch((error: { errno?: number }) => {
      if (error.errno !== UNKNOWN_DATABASE) throw error;
      return createDatabase(url);
    });
    // Knex's own lock is a row, which a killed run leaves set. This one goes with its connection.
    return await db.transaction(async (holder) => {
      const [[{ held }]] = await holder.raw('SELECT GET_LOCK(MD5(DATABASE()), 300) AS held');
      if (!held) throw new Error('Another migration has been running for five minutes');
      if (await db.schema.hasTable('knex_migrations_lock')) await db.migrate.forceFreeMigrationsLock(config);
      const [, names] = (await db.migrate.latest(config)) as [number, string[]];
      return names;
    });
  } finally {
    await db.destroy();
  }
}

export async function isMigrated(db: Db): Promise<boolean> {
  try {
    const done = await db('knex_migrations').pluck('name');
    return Object.keys(migrations).every((name) => done.includes(name));
  } catch (error) {
    if ([UNKNOWN_DATABASE, UNKNOWN_TABLE].includes((error as { errno: number }).errno)) return false;
    throw error;
  }
}
