import type { Db } from './connect.ts';

/** The settings that shape what a transaction writes. The table has this one row. */
export type ShopLinks = { checkoutUrl: string | null; sendsEvents: boolean };

export async function readShopLinks(db: Db): Promise<ShopLinks> {
  const [[row]] = await db.raw('SELECT checkout_url, sends_events FROM shop');
  return { checkoutUrl: row?.checkout_url ?? null, sendsEvents: row?.sends_events === 1 };
}

/** What is left out stays as it is. */
export async function saveShopLinks(db: Db, { checkoutUrl, sendsEvents }: Partial<ShopLinks>): Promise<void> {
  const changes = { checkout_url: checkoutUrl, sends_events: sendsEvents };
  await db('shop')
    .insert({ id: 1, ...changes })
    .onConflict('id')
    .merge(changes);
}
