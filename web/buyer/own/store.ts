import type { Api } from '../../shared/api.ts';
import { recall, remember } from '../../shared/storage.ts';
import { type Attempt, Claim } from '../claim/claim.ts';
import { randomKey } from '../random-key.ts';

/** The key by which tabs tell each other to read again. It holds nothing of the buyer. */
const SIGNAL = 'acted';
const ATTEMPT = 'attempt';

type Unanswered = Attempt & { buyerId: string; drop: string };

const wasReloaded = (): boolean =>
  (performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming | undefined)?.type ===
  'reload';

/**
 * The signed-in buyer's own state. It outlives the pages, so a claim goes on while the buyer looks at another, and
 * whatever the buyer does in one tab makes every page of every tab read again.
 */
export class OwnStore {
  readonly #api: Api;
  readonly #buyerId: string;
  readonly #claims = new Map<string, Claim>();
  readonly #renderers = new Set<() => void>();
  readonly #readers = new Set<(by?: Claim) => unknown>();

  constructor(api: Api, buyerId: string) {
    this.#api = api;
    this.#buyerId = buyerId;
  }

  get claims(): Claim[] {
    return [...this.#claims.values()];
  }

  /** Returns the function that closes the store, after which nothing more is asked in the buyer's name. */
  open(): () => void {
    const onStorage = ({ key }: StorageEvent): void => {
      if (key?.endsWith(`.${SIGNAL}`) && !document.hidden) void this.#outdate();
    };
    // A page that Back has restored must not order what was tapped before the buyer left.
    const onShow = ({ persisted }: PageTransitionEvent): void => {
      if (persisted) for (const claim of this.claims) claim.giveUp();
    };
    addEventListener('storage', onStorage);
    addEventListener('pageshow', onShow);
    this.#resume();
    return () => {
      removeEventListener('storage', onStorage);
      removeEventListener('pageshow', onShow);
      for (const claim of this.claims) claim.stop();
    };
  }

  /** `drop` is the address of a sale or an envelope in the API. */
  claimOn(drop: string): Claim {
    const known = this.#claims.get(drop);
    if (known) return known;
    const claim: Claim = new Claim(this.#api, drop, {
      progressed: () => this.#renderers.forEach((render) => render()),
      acted: () => void this.acted(claim),
      posting: (attempt) => {
        const unanswered = attempt && JSON.stringify({ ...attempt, buyerId: this.#buyerId, drop });
        remember(ATTEMPT, unanswered, 'sessionStorage');
      },
    });
    this.#claims.set(drop, claim);
    return claim;
  }

  /** Call after whatever the buyer has done that may change what they have. It resolves once this tab has read again. */
  acted(by?: Claim): Promise<unknown> {
    remember(SIGNAL, randomKey());
    return this.#outdate(by);
  }

  /** These two return the function that ends the subscription. */
  onProgress(render: () => void): () => void {
    this.#renderers.add(render);
    return () => this.#renderers.delete(render);
  }

  onOutdated(read: (by?: Claim) => unknown): () => void {
    this.#readers.add(read);
    return () => this.#readers.delete(read);
  }

  #outdate(by?: Claim): Promise<unknown> {
    return Promise.all([...this.#readers].map(async (read) => read(by)));
  }

  /** A post that a reload cut short may still arrive, so it is seen through. Coming back any other way orders nothing. */
  #resume(): void {
    const stored = recall(ATTEMPT, 'sessionStorage');
    remember(ATTEMPT, undefined, 'sessionStorage');
    if (!stored || !wasReloaded()) return;
    const { buyerId, drop, ...attempt } = JSON.parse(stored) as Unanswered;
    if (buyerId === this.#buyerId) void this.claimOn(drop).resume(attempt);
  }
}
