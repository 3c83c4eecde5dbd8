// Only additions, each with a default, so that the release before can go on running beside this one.
import { alterOnline } from '../alter.ts';
import type { Db } from '../connect.ts';

import { addColumns, ascii, createTables, dropColumns, dropTables, setCount } from './steps.ts';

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
  await addColumns(db, columns);
  await alterOnline(db, 'ALTER TABLE drops ADD INDEX by_work_due (work_due_at)');
  await createTables(db, tables);
  await db.raw('INSERT INTO shop (id) VALUES (1) ON DUPLICATE KEY UPDATE id = id');
  await fillTotals(db);
}

export async function down(db: Db): Promise<void> {
  await dropTables(db, tables);
  await dropColumns(db, columns);
}
