import { type ConfirmChannel, connect } from 'amqplib';
import { Redis } from 'ioredis';
import knex, { type Knex } from 'knex';

export const QUEUE = 'baseline.orders';

/** How many orders the worker has under way, each with a connection of its own. */
export const PREFETCH = 32;

export type Stores = { db: Knex; redis: Redis; channel: ConfirmChannel };

export type OrderMessage = {
  id: string;
  saleId: string;
  userId: string;
  priceMinor: number;
  currency: string;
};

export const resultKey = (saleId: string, userId: string): string => `result:${saleId}:${userId}`;

export async function openStores(): Promise<Stores> {
  const { MYSQL_URL = '', REDIS_URL = '', AMQP_URL = '' } = process.env;
  const broker = await connect(AMQP_URL, { noDelay: true });
  const channel = await broker.createConfirmChannel();
  await channel.assertQueue(QUEUE, { arguments: { 'x-queue-type': 'quorum' } });
  // Through `exit`, so that a CPU profile gets written.
  process.once('SIGTERM', () => process.exit());
  return {
    db: knex({ client: 'mysql2', connection: { uri: MYSQL_URL }, pool: { min: 2, max: PREFETCH } }),
    redis: new Redis(REDIS_URL, { keyPrefix: 'baseline:' }),
    channel,
  };
}

/** Named as the product's are, so that the same queries verify both. */
export async function createTables(db: Knex): Promise<void> {
  if (await db.schema.hasTable('drops')) return;
  await db.schema.createTable('drops', (table) => {
    table.string('id', 80).primary();
    table.integer('stock').notNullable();
    table.integer('remaining').notNullable();
  });
  await db.schema.createTable('claims', (table) => {
    table.bigIncrements('number');
    table.string('id', 36).notNullable().unique();
    table.string('drop_id', 80).notNullable();
    table.string('user_id', 128).notNullable();
    table.string('status', 16).notNullable();
    table.integer('quantity').notNullable();
    table.bigInteger('amount_minor').notNullable();
    table.datetime('created_at', { precision: 3 }).notNullable();
    table.unique(['drop_id', 'user_id']);
  });
}
