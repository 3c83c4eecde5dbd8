// The one row that all processes share.
import type { Db } from './connect.ts';

/** MySQL's clock, in milliseconds since 1970, whatever the session's time zone. */
export const NOW_MS = `(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)`;

/** What shapes a transaction's writes. `sendsEvents` is null until a worker has said whether there is a webhook. */
export type ShopLinks = {
  checkoutUrl: string | null;
  sendsEvents: boolean | null;
  /** Patterns with commas between them, or null for the default. */
  eventTypes: string | null;
};

export type ShopRow = ShopLinks & {
  now: number;
  /** As JSON, once an operator has set it. */
  brand: string | null;
  /** That of the last change to any block, or 0. */
  blocksVersion: number;
  /** When a server last showed that it could take the shop's notices. Null if none ever has. */
  servedAt: number | null;
  /** After an outage, until when the shop's retries are waited for. */
  graceUntil: number | null;
};

export async function readShop(db: Db): Promise<ShopRow> {
  const [[row]] = await db.raw(
    `SELECT ${NOW_MS} AS now, checkout_url AS checkoutUrl, sends_events AS sendsEvents, served_at AS servedAt,
      grace_until AS graceUntil, event_types AS eventTypes, blocks_version AS blocksVersion, brand FROM shop`,
  );
  return { ...row, sendsEvents: row.sendsEvents === null ? null : row.sendsEvents === 1 };
}

/** What is left out stays as it is. */
export async function saveShopLinks(
  db: Db,
  { checkoutUrl, sendsEvents, eventTypes }: Partial<ShopLinks>,
): Promise<void> {
  await db('shop').update({ checkout_url: checkoutUrl, sends_events: sendsEvents, event_types: eventTypes });
}

/** Gives what was stored before. */
export async function replaceBrand(trx: Db, brand: string): Promise<string | null> {
  const [before] = await trx('shop').forUpdate().pluck('brand');
  await trx('shop').update({ brand });
  return before;
}

/** It changes nothing if a worker with a webhook has got there first. */
export async function saveNoWebhook(db: Db): Promise<void> {
  await db('shop').whereNull('sends_events').update({ sends_events: false });
}

/**
 * A silence of over `silenceMs` was an outage, and starts a grace of its own length, within bounds. It is worked out
 * in the statement, since the outage may begin after any read. A longer grace that is still running stays.
 */
export async function saveHeartbeat(
  db: Db,
  silenceMs: number,
  graceMs: { least: number; most: number },
): Promise<void> {
  const silent = `(${NOW_MS} - served_at)`;
  await db.raw(
    `UPDATE shop SET grace_until = GREATEST(COALESCE(grace_until, 0),
        IF(${silent} > :silenceMs, ${NOW_MS} + LEAST(GREATEST(${silent}, :least), :most), 0)),
      served_at = ${NOW_MS}`,
    { silenceMs, ...graceMs },
  );
}

export async function saveWentBack(db: Db): Promise<void> {
  await db.raw(`UPDATE shop SET went_back_at = ${NOW_MS}`);
}
