import {
  createRemoteJWKSet,
  type CryptoKey,
  errors,
  type JWSHeaderParameters,
  type RemoteJWKSet,
} from 'jose';
import { within } from '../../core/deadline.ts';
import { splitLogin } from '../../core/login.ts';
import { Outage } from '../../core/outage.ts';
import type { Log } from '../../engine/log.ts';

const REFRESH_MS = 5 * 60_000;
/** Outlasts a provider's outage, yet cutting a server off cannot keep a withdrawn key alive for ever. */
const KEEP_MS = 24 * 3_600_000;
const FETCH_WITHIN_MS = 5000;
/** The least time between two fetches, however many tokens name a key that is not known. */
const MIN_PAUSE_MS = 1000;
/** A provider that is back is found within ten seconds. */
const MAX_PAUSE_MS = 8000;
/** Leaves a call that waits for a new key enough of its deadline to do its work. */
const PATIENCE_MS = 1000;

/** A provider's key set. It is fetched in the background, so a token with a known key never waits for it. */
export class PublishedKeys {
  readonly #set: RemoteJWKSet;
  readonly #log: Log;
  readonly #timer: NodeJS.Timeout;
  #fetching: Promise<void> | undefined;
  #fetchedAt = -Infinity;
  #dueAt = 0;
  #failures = 0;

  constructor(address: string, log: Log) {
    const { url, headers } = splitLogin(address);
    // With these two durations jose fetches only when it is told to.
    const never = { cacheMaxAge: Infinity, cooldownDuration: Infinity };
    this.#set = createRemoteJWKSet(url, { ...never, headers, timeoutDuration: FETCH_WITHIN_MS });
    this.#log = log;
    this.#timer = setInterval(() => Date.now() >= this.#dueAt && void this.#fetch(), MIN_PAUSE_MS).unref();
    void this.#fetch();
  }

  /** Undefined if the provider has no one key for this header. An outage if that cannot be known just now. */
  async find(header: JWSHeaderParameters): Promise<CryptoKey | undefined> {
    const known = await this.#lookUp(header);
    if (known) return known;
    const isCurrent = (): boolean => Date.now() < this.#fetchedAt + MIN_PAUSE_MS;
    if (this.#failures === 0 && !isCurrent()) await within(PATIENCE_MS, this.#fetch(), undefined);
    if (!isCurrent()) throw new Outage('The keys at SECKILL_JWKS_URL cannot be fetched');
    return this.#lookUp(header);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  async #lookUp(header: JWSHeaderParameters): Promise<CryptoKey | undefined> {
    if (Date.now() >= this.#fetchedAt + KEEP_MS) return undefined;
    return this.#set(header).catch((cause: unknown) => {
      if (cause instanceof errors.JWKSNoMatchingKey || cause instanceof errors.JWKSMultipleMatchingKeys)
        return undefined;
      throw new Outage('A key at SECKILL_JWKS_URL is not a usable public key', { cause });
    });
  }

  #fetch(): Promise<void> {
    return (this.#fetching ??= this.#reload().finally(() => (this.#fetching = undefined)));
  }

  async #reload(): Promise<void> {
    const startedAt = Date.now();
    try {
      await this.#set.reload();
      if (this.#failures > 0) this.#log.info('The keys at SECKILL_JWKS_URL are fetched again');
      this.#failures = 0;
      this.#fetchedAt = Date.now();
      this.#dueAt = startedAt + REFRESH_MS;
    } catch (error) {
      // A failed fetch says only "fetch failed", and has the reason as its cause.
      const err = (error as Error).cause ?? error;
      if (this.#failures === 0)
        this.#log.warn({ err }, 'The keys at SECKILL_JWKS_URL cannot be fetched. Known ones last for a day');
      this.#dueAt = startedAt + Math.min(MIN_PAUSE_MS * 2 ** this.#failures++, MAX_PAUSE_MS);
    }
  }
}
