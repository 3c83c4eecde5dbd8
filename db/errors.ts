/** A wait for a lock that ran out, and MySQL's answer to NOWAIT. */
const LOCKED = [1205, 3572];

/**
 * A deadlock, MariaDB's changed record, and a duplicate key. The last means that the work did not know of a
 * row, and it will on the next try.
 */
const CONFLICTS = new Set([1213, 1020, 1062]);

/** The server, the session or InnoDB is read-only, as on a primary that has been replaced. */
const READ_ONLY = [1290, 1792, 1836, 1036, 1874];

/**
 * The password, the host or the account will not do. With 1524, MySQL 8.4 turns some unknown accounts away by naming
 * a sign-in plugin that is not loaded.
 */
const LOGIN_REFUSED = [1045, 1130, 1524, 1698, 1820, 1862, 3118, 4151];

const PASSING = new Set(
  Object.values({
    contended: [...LOCKED, 1213, 1020],
    outOfConnectionsMemoryOrDisk: [1040, 1203, 1226, 1037, 1041, 1135, 1021, 1114],
    shuttingDownOrInterrupted: [1053, 1317, 1927, 3024, 4031, 1152, 1158, 1159, 1160, 1161, 1180, 1184],
    offlineOrCutOffFromItsGroup: [3032, 1047, 3100, 3101],
    aProxyHasNoServer: [2002, 2003, 2006, 2013, 9001, 9002],
    readOnly: READ_ONLY,
    // A start stops at these. Later they come from a password being rotated, or a successor that lacks the account.
    turnedAway: [...LOGIN_REFUSED, 1044, 1129, 3159],
  }).flat(),
);

type MysqlError = { errno?: number; fatal?: boolean; name?: string };

export const isConflict = (error: unknown): boolean => CONFLICTS.has((error as MysqlError).errno ?? 0);

export const isLockTimeout = (error: unknown): boolean => LOCKED.includes((error as MysqlError).errno ?? 0);

export const isReadOnly = (error: unknown): boolean => READ_ONLY.includes((error as MysqlError).errno ?? 0);

export const isLoginRefused = (error: unknown): boolean =>
  LOGIN_REFUSED.includes((error as MysqlError).errno ?? 0);

/** mysql2 calls an error `fatal` when it cost the connection, and Knex times out when it can get none. */
export function isMysqlOutage(error: unknown): boolean {
  const { errno = 0, fatal, name } = Object(error) as MysqlError;
  return fatal === true || name === 'KnexTimeoutError' || PASSING.has(errno);
}
