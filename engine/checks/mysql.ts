import { connectDb, type Db } from '../../db/connect.ts';
import { isLoginRefused, isReadOnly } from '../../db/errors.ts';
import { isMigrated } from '../../db/migrate.ts';
import { mayDelete, probeQueries, probeWrite, readClockMs, readVariables } from '../../db/probes.ts';
import { checkClock } from './clock.ts';
import { distinct, type Finding, fatal, outage, unreachable, warning } from './finding.ts';

/** Twelve each for the two servers and two workers of the smallest deployment that survives a fault. */
const MIN_CONNECTIONS = 48;

export const NOT_MIGRATED = fatal('The database in MYSQL_URL is not up to date', 'Run `seckill migrate`');
const GRANT = 'Grant it SELECT, INSERT, UPDATE and DELETE on the database';
const READ_ONLY = outage(
  'MySQL at MYSQL_URL is read-only',
  'Unless a failover is under way, point MYSQL_URL at the primary',
);

function findingFor(error: Error & { errno?: number; sqlMessage?: string }): Finding {
  switch (error.errno) {
    case 1044:
    case 1142:
    case 1143:
      return fatal(`The user in MYSQL_URL lacks a privilege: ${error.sqlMessage}`, GRANT);
    case 1064:
      return fatal('MySQL at MYSQL_URL is too old to skip locked rows', 'Use MySQL 8.4 or MariaDB 10.11');
    case 1665:
      return fatal('MySQL has binlog_format STATEMENT, which cannot log our transactions', 'Set it to ROW');
    case 3159:
      return fatal('MySQL takes no connection without TLS', 'Add ?ssl-mode=VERIFY_IDENTITY to MYSQL_URL');
    case 1040:
    case 1203:
    case 1226:
      return outage(`MySQL is at a limit: ${error.sqlMessage}`, 'Allow 12 connections for each process');
  }
  if (isReadOnly(error)) return READ_ONLY;
  if (!isLoginRefused(error)) return unreachable('MySQL', 'MYSQL_URL', error);
  return fatal(
    'MySQL refused the login in MYSQL_URL',
    'Check the user and the password, and that the account is open to this machine and needs no TLS',
  );
}

function* inVariables(variables: Record<string, string>): Generator<Finding> {
  // A user with SUPER can write all the same, even to a primary that has been replaced.
  if (variables.read_only === 'ON') yield READ_ONLY;
  const flush = variables.innodb_flush_log_at_trx_commit;
  if (flush === '0' || flush === '2') {
    yield warning(
      `MySQL has innodb_flush_log_at_trx_commit ${flush}, so a crash can lose orders that buyers were told of`,
      'Set it to 1',
    );
  }
  for (const name of ['max_connections', 'max_user_connections']) {
    const limit = Number(variables[name]);
    if (limit > 0 && limit < MIN_CONNECTIONS)
      yield warning(`MySQL has ${name} ${limit}`, 'Allow 12 connections for each process');
  }
}

async function* inDatabase(db: Db): AsyncGenerator<Finding> {
  if (!(await isMigrated(db))) {
    yield NOT_MIGRATED;
    return;
  }
  yield* inVariables(await readVariables(db));
  yield* await checkClock('MySQL', () => readClockMs(db));
  await probeWrite(db);
  await probeQueries(db);
  if (!(await mayDelete(db)))
    yield warning('The user in MYSQL_URL may not DELETE, so nothing is ever pruned', GRANT);
}

export async function checkMysql(url: string): Promise<Finding[]> {
  const db = connectDb(url);
  const findings: Finding[] = [];
  try {
    for await (const finding of inDatabase(db)) findings.push(finding);
  } catch (error) {
    findings.push(findingFor(error as Error));
  }
  // Closing waits for a link that has gone silent, which need not hold up a start.
  void db.destroy();
  return distinct(findings);
}
