import type { Db } from '../connect.ts';

const ascii = (length: number): string => `VARCHAR(${length}) CHARACTER SET ascii COLLATE ascii_bin`;
const ROW_ID = ascii(21);
const DROP_ID = ascii(80);

// Times are milliseconds since 1970 in UTC, so no setting of either side can shift them.
const tables = {
  drops: `
    id ${DROP_ID} NOT NULL PRIMARY KEY,
    kind ${ascii(16)} NOT NULL,
    version BIGINT NOT NULL,
    phase ${ascii(16)} NOT NULL,
    stock INT NOT NULL,
    remaining INT NOT NULL,
    paused TINYINT NOT NULL,
    starts_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    listed_at BIGINT,
    due_at BIGINT,
    pay_due_at BIGINT,
    group_id ${DROP_ID},
    group_period ${ascii(16)} NOT NULL,
    sender_id VARCHAR(128),
    terms TEXT NOT NULL,
    counts VARCHAR(500) NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    CONSTRAINT never_oversold CHECK (remaining BETWEEN 0 AND stock),
    INDEX by_start (kind, starts_at),
    INDEX by_end (kind, ends_at),
    INDEX by_listing (listed_at),
    INDEX by_phase (phase, due_at),
    INDEX by_pay_due (pay_due_at),
    INDEX by_group (group_id, ends_at),
    INDEX by_sender (sender_id),
    INDEX by_update (updated_at)`,

  claims: `
    id ${ROW_ID} NOT NULL PRIMARY KEY,
    drop_id ${DROP_ID} NOT NULL,
    user_id VARCHAR(128) NOT NULL,
    name VARCHAR(64),
    quantity INT NOT NULL,
    status ENUM('unpaid', 'paid', 'confirmed', 'claimed', 'entered', 'waiting',
      'expired', 'cancelled', 'left', 'rejected') NOT NULL,
    reason ${ascii(32)},
    amount_minor BIGINT NOT NULL,
    position INT NOT NULL,
    pay_by BIGINT,
    extensions TINYINT NOT NULL,
    paid_at BIGINT,
    reference VARCHAR(128),
    version BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    -- NULL never collides, so the unique index binds live rows alone.
    live TINYINT AS (IF(status IN ('unpaid', 'paid', 'confirmed', 'claimed', 'entered', 'waiting'), 1, NULL)) STORED,
    -- Who is next within a status. One index serves deadlines, the line, the shares and the orders by age.
    turn BIGINT AS (CASE WHEN status = 'unpaid' THEN pay_by
      WHEN status IN ('waiting', 'claimed') THEN position ELSE 0 END) STORED,
    UNIQUE INDEX one_per_buyer (user_id, drop_id, live),
    INDEX by_version (drop_id, version),
    INDEX by_drop (drop_id),
    INDEX by_status (status),
    INDEX by_turn (drop_id, status, turn)`,

  drop_groups: `
    id ${DROP_ID} NOT NULL PRIMARY KEY,
    cap INT NOT NULL,
    -- What was won before a cap was lowered is no fault, so the audit checks against this.
    highest_cap INT NOT NULL,
    members_only TINYINT NOT NULL,
    campaign TEXT`,

  members: `
    group_id ${DROP_ID} NOT NULL,
    user_id VARCHAR(128) NOT NULL,
    PRIMARY KEY (group_id, user_id)`,

  movements: `
    id ${ROW_ID} NOT NULL PRIMARY KEY,
    type ENUM('payment', 'refund_due', 'share', 'envelope_refund') NOT NULL,
    drop_id ${DROP_ID} NOT NULL,
    claim_id ${ascii(21)} NOT NULL,
    user_id VARCHAR(128) NOT NULL,
    amount_minor BIGINT NOT NULL,
    currency ${ascii(3)} NOT NULL,
    reference VARCHAR(128),
    reason ${ascii(16)},
    INDEX by_subject (drop_id, claim_id),
    INDEX by_type (type)`,

  events: `
    id ${ROW_ID} NOT NULL PRIMARY KEY,
    body TEXT NOT NULL,
    status ${ascii(16)} NOT NULL,
    attempts INT NOT NULL,
    next_attempt_at BIGINT,
    last_error VARCHAR(200),
    INDEX by_next_attempt (next_attempt_at),
    INDEX by_status (status)`,

  changes: `
    serial BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    at BIGINT NOT NULL,
    operator VARCHAR(64) NOT NULL,
    action ${ascii(16)} NOT NULL,
    subject VARCHAR(80) NOT NULL,
    fields MEDIUMTEXT NOT NULL,
    INDEX by_subject (subject)`,

  shop: `
    id TINYINT NOT NULL PRIMARY KEY,
    checkout_url TEXT,
    sends_events TINYINT`,

  operator_keys: `
    name VARCHAR(64) NOT NULL PRIMARY KEY,
    role ${ascii(16)} NOT NULL,
    hash ${ascii(64)} NOT NULL UNIQUE,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT`,
};

export async function up(db: Db): Promise<void> {
  // User ids are compared exactly. The two servers share no collation that heeds trailing spaces.
  const [[{ version }]] = await db.raw('SELECT VERSION() AS version');
  const collation = version.includes('MariaDB') ? 'utf8mb4_nopad_bin' : 'utf8mb4_0900_bin';
  for (const [name, columns] of Object.entries(tables)) {
    // DDL commits at once, so a run that was killed halfway must be able to go on.
    await db.raw(
      `CREATE TABLE IF NOT EXISTS ${name} (${columns}) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE ${collation}`,
    );
  }
}

export async function down(db: Db): Promise<void> {
  for (const name of Object.keys(tables)) await db.schema.dropTableIfExists(name);
}
