import { type EventType, isEventLike } from '../../core/api/operations.ts';
import type { Brand } from '../../core/api/site.ts';
import { brandOf } from '../../core/brand.ts';
import { type EngineSettings, OFF } from '../../core/settings.ts';
import type { Db } from '../../db/connect.ts';
import {
  readShop,
  saveHeartbeat,
  saveNoWebhook,
  saveShopLinks,
  type ShopLinks,
  type ShopRow,
} from '../../db/shop.ts';
import { Blocklist } from './blocklist.ts';

export const BEAT_MS = 500;
/** Servers beat three times as often, so a longer silence means that none could take the shop's notices. */
const SILENCE_MS = 1500;
const RECENT_MS = 250;
export const GRACE_MS = { least: 5000, most: 300_000 };

/** One draw can make a million of the other types. */
const DEFAULT_EVENT_TYPES = 'order.*,payment.*,envelope.*';

/** How long the shop's retries are waited for. One that backs off by doubling comes within the outage's own length. */
export const graceAfter = (outageMs: number): number =>
  Math.min(Math.max(outageMs, GRACE_MS.least), GRACE_MS.most);

/** What all processes must agree on, as MySQL had it at one moment. */
export class ShopState {
  readonly #row: ShopRow;

  readonly #blocklist: Blocklist;
  readonly #eventPatterns: string[];

  constructor(row: ShopRow, blocklist: Blocklist) {
    this.#row = row;
    this.#blocklist = blocklist;
    // Until a worker has said that there is no webhook, events are kept for one that may yet start.
    this.#eventPatterns = row.sendsEvents === false ? [] : (row.eventTypes ?? DEFAULT_EVENT_TYPES).split(',');
  }

  /** MySQL's clock. Deadlines go by it, so no process's own can move them. */
  get now(): number {
    return this.#row.now;
  }

  takes(type: EventType): boolean {
    return this.#eventPatterns.some((pattern) => isEventLike(type, pattern));
  }

  get brand(): Brand {
    return brandOf(this.#row.brand);
  }

  get hasHadBlocks(): boolean {
    return this.#row.blocksVersion > 0;
  }

  isBlocked(userId: string): boolean {
    return this.#blocklist.has(userId);
  }

  get hasCheckout(): boolean {
    return this.#row.checkoutUrl !== null;
  }

  /** An order may expire only if a server could have taken its payment when it fell due. */
  get servedUntil(): number {
    return this.#row.servedAt ?? this.now;
  }

  get graceUntil(): number {
    return this.#row.graceUntil ?? 0;
  }

  /** Whether there is an outage, or one has just ended. */
  get isRecovering(): boolean {
    return this.now - this.servedUntil > SILENCE_MS || this.now < this.graceUntil;
  }

  /** Where a buyer pays for an order or an envelope, if the shop has a checkout. */
  checkoutFor(name: 'order' | 'envelope', id: string): string | undefined {
    if (!this.#row.checkoutUrl) return undefined;
    const url = new URL(this.#row.checkoutUrl);
    url.searchParams.set(name, id);
    return url.href;
  }
}

/**
 * The checkout and the webhook belong to the deployment, not to a process. A server or worker that has the setting
 * declares it to the others, and one that lacks it follows them. Only the setting `off` takes one away.
 */
export class Shop {
  /** As of the last read. */
  state: ShopState;
  readonly #db: Db;
  readonly #own: Partial<ShopLinks>;
  readonly #blocklist = new Blocklist();
  #hasDeclared = false;
  #clockOffsetMs = 0;
  /** Its times are on the clock of `performance.now()`. */
  #last: { row: ShopRow; askedAt: number; answeredAt: number } | undefined;

  constructor(
    db: Db,
    {
      SECKILL_CHECKOUT_URL: checkoutUrl,
      SECKILL_WEBHOOK_URL: webhookUrl,
      SECKILL_WEBHOOK_EVENTS: eventTypes,
    }: EngineSettings,
  ) {
    this.#db = db;
    this.#own = {
      ...(checkoutUrl && { checkoutUrl: checkoutUrl === OFF ? null : checkoutUrl }),
      ...(webhookUrl && { sendsEvents: webhookUrl !== OFF }),
      ...(eventTypes && { eventTypes: eventTypes.join() }),
    };
    this.state = this.#stateOf({
      now: Date.now(),
      checkoutUrl: null,
      sendsEvents: null,
      eventTypes: null,
      brand: null,
      blocksVersion: 0,
      servedAt: null,
      graceUntil: null,
    });
  }

  /** MySQL's time, as near as this process can tell without asking. */
  now(): number {
    return Date.now() + this.#clockOffsetMs;
  }

  /** For a transaction. In a rush most can do without a trip of their own. */
  async recent(trx: Db): Promise<ShopState> {
    const last = this.#last;
    // Before the first server has been heard of, its settings may come at any moment.
    if (!last?.row.servedAt || performance.now() - last.askedAt > RECENT_MS) return this.read(trx);
    return this.#stateOf({
      ...last.row,
      now: last.row.now + Math.floor(performance.now() - last.answeredAt),
    });
  }

  async read(db = this.#db): Promise<ShopState> {
    return this.#stateOf(await this.#readRow(db));
  }

  /**
   * A server or worker calls this from its start and then twice a second. It declares the process's settings, once
   * MySQL lets it. A server also shows by it that it can take notices, and starts the grace after an outage.
   */
  async beat(role: 'server' | 'worker'): Promise<void> {
    if (!this.#hasDeclared) await this.#declare();
    if (role === 'server') await saveHeartbeat(this.#db, SILENCE_MS, GRACE_MS);
    const { sendsEvents } = await this.#readRow(this.#db);
    // A restore can take a declaration away, which leaves the row as if there had never been one.
    if (sendsEvents === null && this.#own.sendsEvents !== undefined) await this.#declare();
    if (role === 'worker' && sendsEvents === null) await saveNoWebhook(this.#db);
  }

  async #declare(): Promise<void> {
    if (Object.keys(this.#own).length > 0) await saveShopLinks(this.#db, this.#own);
    this.#hasDeclared = true;
  }

  async #readRow(db: Db): Promise<ShopRow> {
    const [askedAt, askedTick] = [Date.now(), performance.now()];
    const row = await readShop(db);
    const answeredAt = performance.now();
    // Any time between the question and the answer fits a clock that is right.
    this.#clockOffsetMs = Math.min(row.now - askedAt, 0) + Math.max(row.now - Date.now(), 0);
    await this.#blocklist.catchUp(db, row.blocksVersion);
    this.#last = { row, askedAt: askedTick, answeredAt };
    this.state = this.#stateOf(row);
    return row;
  }

  #stateOf(row: ShopRow): ShopState {
    return new ShopState({ ...row, ...this.#own }, this.#blocklist);
  }
}
