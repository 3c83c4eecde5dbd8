import { blocksSince } from '../../db/blocks.ts';
import type { Db } from '../../db/connect.ts';

const ROWS_PER_QUERY = 20_000;

/** Every process keeps the blocked buyers in memory and follows the changes, so that asking costs a claim nothing. */
export class Blocklist {
  #userIds = new Set<string>();
  #version = 0;
  #loading: Promise<void> | undefined;

  has(userId: string): boolean {
    return this.#userIds.size > 0 && this.#userIds.has(userId);
  }

  /** `version` is the ledger's, as it has just been read. */
  async catchUp(db: Db, version: number): Promise<void> {
    if (this.#loading) await this.#loading;
    if (version !== this.#version)
      await (this.#loading ??= this.#load(db, version).finally(() => (this.#loading = undefined)));
  }

  async #load(db: Db, version: number): Promise<void> {
    // A read may only have been overtaken. If the last change that is known here is gone too, the ledger went back.
    const wentBack = version < this.#version && (await blocksSince(db, this.#version - 1, 1)).length === 0;
    const userIds = wentBack ? new Set<string>() : this.#userIds;
    let last = wentBack ? 0 : this.#version;
    while (last < version) {
      const rows = await blocksSince(db, last, ROWS_PER_QUERY);
      for (const { userId, blockedAt } of rows) userIds[blockedAt === null ? 'delete' : 'add'](userId);
      last = rows.at(-1)?.version ?? version;
    }
    [this.#userIds, this.#version] = [userIds, last];
  }
}
