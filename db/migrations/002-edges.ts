// Only additions, each with a default, so that the release before can go on running beside this one.
import { alterOnline } from '../alter.ts';
import type { Db } from '../connect.ts';

const ascii = (length: number): string => `VARCHAR(${length}) CHARACTER SET ascii COLLATE ascii_bin`;

const columns = {
  drops: { stamps: `${ascii(200)} NOT NULL DEFAULT ''`, work_due_at: 'BIGINT' },
  claims: {
    min_quantity: 'SMALLINT NOT NULL DEFAULT 1',
    charged_minor: 'BIGINT',
    refund_due_minor: 'BIGINT NOT NULL DEFAULT 0',
    refund_done_minor: 'BIGINT NOT NULL DEFAULT 0',
    metadata: 'TEXT',
  },
  movements: { billed_minor: 'BIGINT', refunded_at: 'BIGINT', refund_reference: 'VARCHAR(128)' },
  shop: { served_at: 'BIGINT', grace_until: 'BIGINT', went_back_at: 'BIGINT' },
};

const tables = {
  attempts: `
    scope ${ascii(80)} NOT NULL,
    user_id VARCHAR(128) NOT NULL,
    let_go INT NOT NULL,
    PRIMARY KEY (scope, user_id)`,

  deferred_tickets: `
    id ${ascii(21)} NOT NULL PRIMARY KEY,
    drop_id ${ascii(80)} NOT NULL,
    user_id VARCHAR(128) NOT NULL,
    name VARCHAR(64),
    quantity INT NOT NULL,
    INDEX by_drop (drop_id)`,

  consumers: `
    id ${ascii(36)} NOT NULL PRIMARY KEY,
    done_until BIGINT NOT NULL,
    seen_at BIGINT NOT NULL`,

  lost_claims: `
    id ${ascii(21)} NOT NULL PRIMARY KEY,
    drop_id ${ascii(80)} NOT NULL,
    user_id VARCHAR(128) NOT NULL,
    status ${ascii(16)} NOT NULL,
    INDEX by_drop (drop_id)`,
};

/** An order that an operator cancelled is in the history, and is not held against its buyer. */
const LET_GO = `(claims.status = 'expired' OR (claims.status = 'cancelled'
  AND NOT EXISTS (SELECT 1 FROM changes WHERE subject = CONCAT('order:', claims.id) AND action = 'cancel')))`;
const OVER = `claims FORCE INDEX (by_status) WHERE claims.status IN ('expired', 'cancelled') AND ${LET_GO}`;
const REFUNDS = `SELECT drop_id, claim_id, SUM(amount_minor) AS due FROM movements
  WHERE type = 'refund_due' AND refunded_at IS NULL GROUP BY drop_id, claim_id`;

/** One row at a time, so that no lock is held for long under a running sale. */
async function setCount(db: Db, name: string, rows: { id: string; total: number }[]): Promise<void> {
  for (const { id, total } of rows) {
    await db.raw(`UPDATE drops SET counts = JSON_SET(counts, '$.${name}', ?) WHERE id = ?`, [total, id]);
  }
}

/** What the new totals would be if they had always been kept. Each step may run twice. */
async function fillTotals(db: Db): Promise<void> {
  await db.raw(`INSERT INTO attempts (scope, user_id, let_go)
    SELECT COALESCE(CONCAT('group:', drops.group_id), drops.id), over_ones.user_id, COUNT(*)
    FROM (SELECT drop_id, user_id FROM ${OVER}) AS over_ones JOIN drops ON drops.id = over_ones.drop_id GROUP BY 1, 2
    ON DUPLICATE KEY UPDATE let_go = VALUES(let_go)`);
  const [letGo] = await db.raw(`SELECT drop_id AS id, COUNT(*) AS total FROM ${OVER} GROUP BY drop_id`);
  await setCount(db, 'letGo', letGo);

  await db.raw(`UPDATE (${REFUNDS}) AS refunds STRAIGHT_JOIN claims ON claims.id = refunds.claim_id
    SET claims.refund_due_minor = refunds.due`);
  const [envelopes] = await db.raw(
    `SELECT drop_id AS id, due AS total FROM (${REFUNDS}) AS refunds WHERE claim_id = ''`,
  );
  await setCount(db, 'refundDueMinor', envelopes);
}

export async function up(db: Db): Promise<void> {
  const [[{ version }]] = await db.raw('SELECT VERSION() AS version');
  const collation = version.includes('MariaDB') ? 'utf8mb4_nopad_bin' : 'utf8mb4_0900_bin';
  // DDL commits at once, so a run that was killed halfway must be able to go on.
  for (const [name, added] of Object.entries(columns)) {
    const clauses = Object.entries(added).map(([column, type]) => `ADD COLUMN ${column} ${type}`);
    await alterOnline(db, `ALTER TABLE ${name} ${clauses.join(', ')}`);
  }
  await alterOnline(db, 'ALTER TABLE drops ADD INDEX by_work_due (work_due_at)');
  for (const [name, definition] of Object.entries(tables)) {
    await db.raw(
      `CREATE TABLE IF NOT EXISTS ${name} (${definition}) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE ${collation}`,
    );
  }
  await db.raw('INSERT INTO shop (id) VALUES (1) ON DUPLICATE KEY UPDATE id = id');
  await fillTotals(db);
}

export async function down(db: Db): Promise<void> {
  for (const name of Object.keys(tables)) await db.schema.dropTableIfExists(name);
  for (const [name, added] of Object.entries(columns)) {
    await db.schema.alterTable(name, (table) => table.dropColumns(...Object.keys(added)));
  }
}
