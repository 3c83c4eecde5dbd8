// The textbook worker: one transaction per order.
import type { ConsumeMessage } from 'amqplib';
import { type OrderMessage, openStores, PREFETCH, QUEUE, resultKey } from './stores.ts';

const { db, redis, channel } = await openStores();

class SoldOut extends Error {}

async function storeOrder({ id, saleId, userId, priceMinor, currency }: OrderMessage): Promise<object> {
  const order = { id, saleId, userId, quantity: 1, amountMinor: priceMinor, currency, status: 'confirmed' };
  const createdAt = new Date();
  try {
    await db.transaction(async (trx) => {
      await trx('claims').insert({
        id,
        drop_id: `sale:${saleId}`,
        user_id: userId,
        status: order.status,
        quantity: 1,
        amount_minor: priceMinor,
        created_at: createdAt,
      });
      // Last, so that the row which every order needs is locked as briefly as possible.
      const taken = await trx('drops')
        .where('id', `sale:${saleId}`)
        .where('remaining', '>', 0)
        .decrement('remaining', 1);
      if (taken === 0) throw new SoldOut();
    });
  } catch (error) {
    if (error instanceof SoldOut) return { status: 'rejected', reason: 'sold_out' };
    // A duplicate is a message delivered twice, whose order is already there.
    if ((error as NodeJS.ErrnoException).code !== 'ER_DUP_ENTRY') throw error;
  }
  return { status: 'ordered', order: { ...order, createdAt } };
}

async function settle(message: ConsumeMessage): Promise<void> {
  const order = JSON.parse(message.content.toString()) as OrderMessage;
  await redis.set(resultKey(order.saleId, order.userId), JSON.stringify(await storeOrder(order)));
  channel.ack(message);
}

await channel.prefetch(PREFETCH);
await channel.consume(QUEUE, (message) => void (message && settle(message)));
