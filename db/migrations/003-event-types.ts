import { alterOnline } from '../alter.ts';
import type { Db } from '../connect.ts';

// Release 0.1.0 runs beside this schema during an upgrade. It writes no type, and needs `by_next_attempt`.
export async function up(db: Db): Promise<void> {
  await alterOnline(
    db,
    `ALTER TABLE events ADD COLUMN type VARCHAR(40) CHARACTER SET ascii COLLATE ascii_bin NOT NULL DEFAULT '',
      ADD COLUMN order_id VARCHAR(21) CHARACTER SET ascii COLLATE ascii_bin, ALGORITHM = INSTANT`,
  );
  await alterOnline(
    db,
    `ALTER TABLE events ADD INDEX by_type (type, next_attempt_at), ADD INDEX by_order (order_id),
      ALGORITHM = INPLACE, LOCK = NONE`,
  );
}

export async function down(db: Db): Promise<void> {
  await alterOnline(
    db,
    'ALTER TABLE events DROP INDEX by_type, DROP INDEX by_order, DROP COLUMN type, DROP COLUMN order_id',
  );
}
