// Only additions, each with a default, so that the release before can go on running beside this one.
import { alterOnline } from '../alter.ts';
import type { Db } from '../connect.ts';
import { addColumns, ascii, createTables, dropColumns, dropTables, setCount } from './steps.ts';

const columns = {
  claims: {
    chances: 'TINYINT NOT NULL DEFAULT 1',
    vouched: 'TINYINT NOT NULL DEFAULT 0',
    waited: 'TINYINT NOT NULL DEFAULT 0',
  },
  deferred_tickets: { vouched: 'TINYINT NOT NULL DEFAULT 0' },
  shop: { event_types: 'TEXT', blocks_version: 'BIGINT NOT NULL DEFAULT 0' },
};

const tables = {
  audiences: `
    id ${ascii(80)} NOT NULL PRIMARY KEY,
    title VARCHAR(200) NOT NULL`,

  codes: `
    id ${ascii(64)} NOT NULL PRIMARY KEY,
    audience_id ${ascii(80)} NOT NULL,
    uses_left INT NOT NULL,
    CONSTRAINT never_overused CHECK (uses_left >= 0),
    INDEX by_audience (audience_id, uses_left)`,

  blocks: `
    user_id VARCHAR(128) NOT NULL PRIMARY KEY,
    version BIGINT NOT NULL,
    -- NULL once it is lifted. The row stays, so that processes which follow the versions learn of that.
    blocked_at BIGINT,
    operator VARCHAR(64) NOT NULL,
    reason VARCHAR(200),
    cancel_orders TINYINT NOT NULL,
    sweep_at BIGINT,
    UNIQUE INDEX by_version (version),
    INDEX by_sweep (sweep_at)`,
};

export async function up(db: Db): Promise<void> {
  await addColumns(db, columns);
  await createTables(db, tables);
  // The history now names buyers, whose ids are longer than any other subject's.
  await alterOnline(db, 'ALTER TABLE changes MODIFY subject VARCHAR(140) NOT NULL');
  for (const [name, status, total] of [
    ['entered', 'entered', 'COUNT(*)'],
    ['wantedUnits', 'waiting', 'SUM(quantity)'],
  ] as const) {
    const [rows] = await db.raw(
      `SELECT drop_id AS id, ${total} AS total FROM claims FORCE INDEX (by_status) WHERE status = ? GROUP BY drop_id`,
      [status],
    );
    await setCount(db, name, rows);
  }
}

export async function down(db: Db): Promise<void> {
  await dropTables(db, tables);
  await dropColumns(db, columns);
}
