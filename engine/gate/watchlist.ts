import { failed } from '../redis/calls.ts';
import type { RedisClient } from '../redis/connect.ts';

/** Servers add to the list a few times a second at most. */
const FLUSH_MS = 200;

/**
 * The drops that buyers are using, so that the repair loops can look at those every second however many
 * others there are. It is only a hint: the loops reach every drop in turn without it.
 */
export class Watchlist {
  readonly #redis: RedisClient;
  readonly #key: string;
  readonly #gatedKey: string;
  readonly #unsent = new Set<string>();

  constructor(redis: RedisClient, namespace: string) {
    this.#redis = redis;
    this.#key = `${namespace}:watchlist`;
    this.#gatedKey = `${namespace}:gated`;
  }

  addNow(dropIds: string[]): void {
    if (dropIds.length > 0) this.#redis.sadd(this.#key, dropIds).catch(() => {});
  }

  addSoon(dropId: string): void {
    if (this.#unsent.size === 0) setTimeout(() => this.#flush(), FLUSH_MS).unref();
    this.#unsent.add(dropId);
  }

  #flush(): void {
    this.addNow([...this.#unsent]);
    this.#unsent.clear();
  }

  /** Notes drops as having a gate. A ledger that loses a whole drop could not name it any more. */
  async addGated(dropIds: string[]): Promise<void> {
    if (dropIds.length > 0) await this.#redis.sadd(this.#gatedKey, dropIds).catch(failed);
  }

  async removeGated(dropIds: string[]): Promise<void> {
    if (dropIds.length > 0) await this.#redis.srem(this.#gatedKey, dropIds).catch(failed);
  }

  gated(): Promise<string[]> {
    return this.#redis.smembers(this.#gatedKey).catch(failed);
  }

  /** Unlike `take`, this leaves them on the list. */
  sample(limit: number): Promise<string[]> {
    return this.#redis.srandmember(this.#key, limit).catch(failed);
  }

  take(limit: number): Promise<string[]> {
    return this.#redis.spop(this.#key, limit).catch(failed);
  }
}
