import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { createConnection } from 'mysql2/promise';
import { newSecret } from '../../../scripts/secrets.ts';
import { prepareMysql } from '../../../scripts/services/mysql.ts';
import { LOOPBACK } from '../../../scripts/services/ports.ts';
import { findPrograms, subfolder } from './site.ts';

/** Its user may do anything, such as make other users. Each `query` has a connection of its own. */
export async function startMysql(folder, password = newSecret()) {
  const { url, daemon } = await prepareMysql({ folder, password, programs: await findPrograms() });
  appendFileSync(
    join(folder, 'accounts.sql'),
    `GRANT ALL ON *.* TO seckill@'${LOOPBACK}' WITH GRANT OPTION;\n`,
  );
  await daemon.start();
  async function query(sql, ...values) {
    const connection = await createConnection({
      uri: url.replace('/seckill?', '/?'),
      multipleStatements: true,
      ssl: { rejectUnauthorized: false },
    });
    return (await connection.query(sql, values).finally(() => connection.end()))[0];
  }
  return Object.assign(daemon, { url, query });
}

/** A primary and its replica, which can change places any number of times. */
export async function startMysqlPair(folder) {
  const password = newSecret();
  const nodes = await Promise.all(
    ['first', 'second'].map((name) => startMysql(subfolder(folder, name), password)),
  );
  await nodes[1].query('SET GLOBAL server_id = 2');
  const endOfLog = async (node) => (await node.query('SHOW BINARY LOG STATUS'))[0];

  const pair = {
    nodes,
    url: nodes[0].url,
    demote: (node) => node.query('SET GLOBAL super_read_only = ON'),
    /** As a planned failover does, it first waits for the replica to have everything. */
    async promote(replica, primary) {
      const { File, Position } = await endOfLog(primary);
      const [{ events }] = await replica.query('SELECT SOURCE_POS_WAIT(?, ?, 60) AS events', File, Position);
      expect(events).to.be.at.least(0);
      await replica.query('STOP REPLICA; RESET REPLICA ALL');
      replica.promotedAt = await endOfLog(replica);
      await replica.query('SET GLOBAL read_only = OFF');
    },
    follow: (replica, primary) =>
      replica.query(
        `CHANGE REPLICATION SOURCE TO SOURCE_HOST = ?, SOURCE_PORT = ?, SOURCE_USER = 'replica',
          SOURCE_PASSWORD = 'replica', SOURCE_LOG_FILE = ?, SOURCE_LOG_POS = ?, SOURCE_SSL = 1;
        START REPLICA`,
        LOOPBACK,
        primary.port,
        primary.promotedAt.File,
        primary.promotedAt.Position,
      ),
  };
  // A replica's password may have 32 characters at most.
  for (const node of nodes)
    await node.query(
      `CREATE USER replica IDENTIFIED BY 'replica'; GRANT REPLICATION SLAVE ON *.* TO replica`,
    );
  nodes[0].promotedAt = await endOfLog(nodes[0]);
  await pair.demote(nodes[1]);
  await pair.follow(nodes[1], nodes[0]);
  return pair;
}
