// Only additions, each with a default, so that the release before can go on running beside this one.
import { chunks } from '../../core/collections.ts';
import { alterOnline } from '../alter.ts';
import { type Db, transact } from '../connect.ts';
import { valueIn } from '../table.ts';
import { addColumns, ascii, createTables, dropColumns, dropTables } from './steps.ts';

const columns = {
  drops: { sku: 'VARCHAR(128)', list_position: 'INT NOT NULL DEFAULT 9999999', remind_at: 'BIGINT' },
  shop: { brand: 'TEXT' },
};

const tables = {
  reminders: `
    user_id VARCHAR(128) NOT NULL,
    drop_id ${ascii(80)} NOT NULL,
    -- The row stays when its buyer thinks again, so that asking once more sends no second event.
    wanted TINYINT NOT NULL,
    sent TINYINT NOT NULL,
    PRIMARY KEY (user_id, drop_id),
    INDEX by_drop (drop_id, wanted, sent)`,
};

/** Few enough that no lock is held for long under a running sale. */
const SALES_AT_ONCE = 100;

export async function up(db: Db): Promise<void> {
  await addColumns(db, columns);
  await createTables(db, tables);
  await alterOnline(
    db,
    `ALTER TABLE drops ADD INDEX by_position (kind, starts_at, list_position), ADD INDEX by_sku (sku),
      ADD INDEX by_reminder (remind_at), ALGORITHM = INPLACE, LOCK = NONE`,
  );
  const ids = await db('drops').where('kind', 'sale').where('terms', 'like', '%"sku":"%').pluck('id');
  for (const some of chunks(ids, SALES_AT_ONCE)) {
    await transact(db, (trx) =>
      trx.raw(`UPDATE drops FORCE INDEX (PRIMARY) SET sku = ${valueIn('terms', 'sku')} WHERE id IN (?)`, [
        some,
      ]),
    );
  }
}

export async function down(db: Db): Promise<void> {
  await alterOnline(
    db,
    'ALTER TABLE drops DROP INDEX by_position, DROP INDEX by_sku, DROP INDEX by_reminder',
  );
  await dropTables(db, tables);
  await dropColumns(db, columns);
}
