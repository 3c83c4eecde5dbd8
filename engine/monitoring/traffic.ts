import { defineScript, failed, luaIn, type Script } from '../redis/calls.ts';
import type { RedisClient } from '../redis/connect.ts';

const FLUSH_MS = 500;
const KEEP_SECONDS = 86_400;

/** How the calls for each sale were answered, summed over all servers for the console. Not exact across a crash. */
export class Traffic {
  readonly #redis: RedisClient;
  readonly #namespace: string;
  readonly #add: Script<null>;
  readonly #unsent = new Map<string, Map<string, number>>();

  constructor(redis: RedisClient, namespace: string) {
    this.#redis = redis;
    this.#namespace = namespace;
    this.#add = defineScript(redis, 'add-traffic', luaIn('add-traffic.lua', import.meta.url));
  }

  #key(dropId: string): string {
    return `${this.#namespace}:{${dropId}}:traffic`;
  }

  count(dropId: string, outcome: string, calls = 1): void {
    // Nobody reads an envelope's figures, and each would leave a key behind for a day.
    if (!dropId.startsWith('sale:')) return;
    if (this.#unsent.size === 0) setTimeout(() => this.#flush(), FLUSH_MS).unref();
    let outcomes = this.#unsent.get(dropId);
    if (!outcomes) this.#unsent.set(dropId, (outcomes = new Map()));
    outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + calls);
  }

  #flush(): void {
    for (const [dropId, outcomes] of this.#unsent) {
      this.#add([this.#key(dropId)], [KEEP_SECONDS, ...[...outcomes].flat()]).catch(() => {});
    }
    this.#unsent.clear();
  }

  async read(dropId: string): Promise<Record<string, number>> {
    const counts = await this.#redis.hgetall(this.#key(dropId)).catch(failed);
    return Object.fromEntries(Object.entries(counts).map(([outcome, calls]) => [outcome, Number(calls)]));
  }

  async forget(dropId: string): Promise<void> {
    await this.#redis.unlink(this.#key(dropId)).catch(failed);
  }
}
