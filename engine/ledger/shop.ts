import { within } from '../../core/deadline.ts';
import type { EngineSettings } from '../../core/settings.ts';
import type { Db } from '../../db/connect.ts';
import { readShopLinks, type ShopLinks, saveShopLinks } from '../../db/shop.ts';
import type { Log } from '../log.ts';

const FRESH_MS = 1000;
/** A MySQL that is down does not hold up the start. */
const DECLARE_MS = 1000;

/**
 * Whether the shop has a checkout and takes events. Servers declare the first and workers the second, and a
 * process that lacks a setting follows them. Otherwise a preload from a laptop would make sales that nobody
 * has to pay for, and a server would keep payments from the shop.
 */
export class Shop {
  readonly #db: Db;
  readonly #log: Log;
  readonly #own: ShopLinks;
  #links: ShopLinks;
  #freshUntil = 0;

  constructor(db: Db, settings: EngineSettings, log: Log) {
    this.#db = db;
    this.#log = log;
    this.#links = this.#own = {
      checkoutUrl: settings.SECKILL_CHECKOUT_URL ?? null,
      sendsEvents: Boolean(settings.SECKILL_WEBHOOK_URL),
    };
  }

  async declare(link: keyof ShopLinks): Promise<void> {
    const saved = saveShopLinks(this.#db, { [link]: this.#own[link] }).catch((err: unknown) =>
      this.#log.warn({ err, link }, 'A setting was not declared to the other processes'),
    );
    await within(DECLARE_MS, saved, undefined);
  }

  get sendsEvents(): boolean {
    return this.#links.sendsEvents;
  }

  get hasCheckout(): boolean {
    return this.#links.checkoutUrl !== null;
  }

  /** Where a buyer pays for an order or an envelope, if the shop has a checkout. */
  checkoutFor(name: 'order' | 'envelope', id: string): string | undefined {
    if (!this.#links.checkoutUrl) return undefined;
    const url = new URL(this.#links.checkoutUrl);
    url.searchParams.set(name, id);
    return url.href;
  }

  /** Every transaction begins with this. */
  async refresh(trx: Db): Promise<void> {
    if (performance.now() < this.#freshUntil) return;
    const declared = await readShopLinks(trx);
    this.#links = {
      checkoutUrl: this.#own.checkoutUrl ?? declared.checkoutUrl,
      sendsEvents: this.#own.sendsEvents || declared.sendsEvents,
    };
    this.#freshUntil = performance.now() + FRESH_MS;
  }
}
