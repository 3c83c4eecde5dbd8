import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import knex, { type Knex } from 'knex';
import { Outage } from '../core/outage.ts';
import { parseMysqlUrl } from '../core/urls/mysql.ts';
import { isConflict, isReadOnly } from './errors.ts';

/** A pool or a transaction. */
export type Db = Knex;

/**
 * Each end hangs up on the other after this much silence. So a frozen worker loses its locks, and a
 * link that has gone silent fails its query.
 */
const SILENCE_SECONDS = 5;
/** The least that MySQL allows. A transaction that waits holds its other locks meanwhile. */
const LOCK_WAIT_SECONDS = 1;
/**
 * Only a new connection finds where the address leads now. A replaced primary refuses the next heartbeat, which renews
 * the pool. For one that takes writes still, no connection is used for longer than this and its jitter. Renewing them
 * every few seconds would cost a tenth of the order rate.
 */
const LIFETIME_MS = 60_000;
/** While the address still leads to a read-only server, a connection is replaced no more often than this. */
const SHORTEST_LIFE_MS = 250;

/** Whatever our queries rely on, so that no default of the server's can change what they do. */
const SESSION = `NAMES utf8mb4 COLLATE utf8mb4_general_ci, autocommit = 1, completion_type = 'NO_CHAIN',
  sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00',
  sql_safe_updates = 0, sql_big_selects = 1, sql_select_limit = 18446744073709551615,
  group_concat_max_len = 1048576, innodb_lock_wait_timeout = ${LOCK_WAIT_SECONDS}`;

type Connection = EventEmitter & { stream: Socket; promise(): { query(sql: string): Promise<unknown> } };

async function prepare(connection: Connection, silenceSeconds: number): Promise<void> {
  // Knex takes its listeners off a connection that it discards. If the goodbye then meets a broken link,
  // nothing would hear the error, and that ends the process.
  connection.stream.prependOnceListener('error', () => connection.on('error', () => {}));
  connection.stream.setTimeout(silenceSeconds * 1000, () =>
    connection.stream.destroy(new Outage(`MySQL was silent for ${silenceSeconds} s`)),
  );
  await connection.promise().query('SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED');
  await connection
    .promise()
    .query(`SET ${SESSION}, wait_timeout = ${silenceSeconds}, net_write_timeout = ${silenceSeconds}`);
}

/** A `patient` pool is for work that may take minutes, such as an audit or a migration. */
export function connectDb(url: string, { patient = false } = {}): Db {
  const connection = {
    charset: 'utf8mb4',
    decimalNumbers: true,
    connectTimeout: 2000,
    // Without TLS, MySQL 8 needs this for the first sign-in after each restart.
    allowPublicKeyRetrieval: true,
    ...parseMysqlUrl(url),
  };
  const openedAt = new WeakMap<Connection, number>();
  let readOnlyAt = 0;
  const silent = (): void => {};
  const db = knex({
    client: 'mysql2',
    // Otherwise every connection awaits one query for it, which has no deadline if its link goes silent.
    version: 'latest',
    connection,
    compileSqlOnError: false,
    acquireConnectionTimeout: patient ? 60_000 : 3000,
    // Every failure also reaches the caller, who logs it once and in our format.
    log: { warn: silent, error: silent },
    pool: {
      min: 0,
      max: patient ? 2 : 10,
      idleTimeoutMillis: (SILENCE_SECONDS - 2) * 1000,
      createTimeoutMillis: 3000,
      maxConnectionLifetimeMillis: LIFETIME_MS,
      maxConnectionLifetimeJitterMillis: LIFETIME_MS / 4,
      // When one connection turns out to be read-only, all that were opened before lead to the same server.
      validate: (pooled: Connection): boolean =>
        (openedAt.get(pooled) as number) > Math.min(readOnlyAt, performance.now() - SHORTEST_LIFE_MS),
      afterCreate: (created: Connection, done: (error: unknown, created: Connection) => void): void => {
        openedAt.set(created, performance.now());
        prepare(created, patient ? 600 : SILENCE_SECONDS).then(
          () => done(null, created),
          (error: unknown) => done(error, created),
        );
      },
    },
  });
  db.on('query-error', (error: unknown) => {
    if (isReadOnly(error)) readOnlyAt = performance.now();
  });
  return db;
}

const MAX_ATTEMPTS = 4;

/** Runs `work` in a transaction, and again from the start after a conflict with another one. */
export async function transact<Value>(
  db: Db,
  work: (trx: Db, attempt: number) => Promise<Value>,
): Promise<Value> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await db.transaction((trx) => work(trx, attempt));
    } catch (error) {
      if (attempt === MAX_ATTEMPTS || !isConflict(error)) throw error;
    }
  }
}

/** Every read in `work` sees the ledger as of one moment. */
export const atOneMoment = <Value>(db: Db, work: (trx: Db) => Promise<Value>): Promise<Value> =>
  db.transaction(work, { isolationLevel: 'repeatable read' });
