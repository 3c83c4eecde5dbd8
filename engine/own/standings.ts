import type { Result } from '../../core/api/claims.ts';
import type { OwnClaim, Standing } from '../../core/api/own.ts';
import { Batcher } from '../../core/batcher.ts';
import { type Buyer, holdingStatuses } from '../../core/claim.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { type Drop, type Snapshot, withoutKind } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { idsTakingTickets } from '../../db/backlog.ts';
import { type GroupClaim, liveClaimsInGroups, salesAwaitedBy, type Shopper } from '../../db/own.ts';
import type { Admission } from '../admission/admission.ts';
import type { Claims } from '../claims/claims.ts';
import type { Engine } from '../engine.ts';
import { ifAnsweredIn } from '../outages.ts';

/** A result needs no MySQL, and is not held up for what only adds to it. */
const PATIENCE_MS = 500;
/** Only its gate knows of a queued ticket, so the gates are searched: at most this many. */
const MAX_GATES = 200;
const LOSSES_KEPT_MS = 30 * 86_400_000;

const AWAITED: Result['status'][] = ['queued', 'entered', 'waiting'];

const keyOf = ({ groupId, userId }: Shopper): string => `${groupId} ${userId}`;

/** Where a buyer stands, so that a page can say it before they try. */
export class Standings {
  readonly #engine: Engine;
  readonly #claims: Claims;
  readonly #admission: Admission;
  readonly #inGroups: Batcher<Shopper, GroupClaim[]>;

  constructor(engine: Engine, claims: Claims, admission: Admission) {
    this.#engine = engine;
    this.#claims = claims;
    this.#admission = admission;
    this.#inGroups = new Batcher(async (shoppers) => {
      const found = groupBy(await liveClaimsInGroups(engine.db, shoppers), keyOf);
      return shoppers.map((shopper) => found.get(keyOf(shopper)) ?? []);
    });
  }

  async of({ drop }: Snapshot, buyer: Buyer, waitMs: number): Promise<Standing | Refusal> {
    const result = await this.#claims.result(drop, buyer.userId, waitMs);
    if (result instanceof Refusal) return result;
    // Someone who waits has nothing to try, so a whole queue can ask without a query.
    if (AWAITED.includes(result.status)) return { result };
    const more = await ifAnsweredIn(
      PATIENCE_MS,
      Promise.all([this.#admission.ask(drop, buyer), this.#elsewhere(drop, buyer.userId)]),
    );
    return more ? { result, ...more[0], elsewhere: more[1] } : { result, partial: true };
  }

  /** All that the buyer has asked for in sales and that is no order. */
  async claimsOf(userId: string): Promise<OwnClaim[] | Refusal> {
    const { db, catalog } = this.#engine;
    // The gates come first: a ticket that leaves one is in the ledger by then.
    const backlogged = await this.#salesWithBacklog();
    const stored = await salesAwaitedBy(db, userId, Date.now() - LOSSES_KEPT_MS);
    const found = await Promise.all(
      unique([...backlogged, ...stored]).map(async (dropId): Promise<OwnClaim | Refusal | undefined> => {
        const saleId = withoutKind(dropId);
        const sale = await catalog.find('sale', saleId);
        if (sale instanceof Refusal || sale.drop.terms.rehearsal) return undefined;
        const result = await this.#claims.result(sale.drop, userId);
        if (result instanceof Refusal) return result;
        const isLoss = result.status === 'rejected' && stored.includes(dropId);
        return isLoss || AWAITED.includes(result.status) ? { saleId, result } : undefined;
      }),
    );
    return found.find((one) => one instanceof Refusal) ?? (found.filter(Boolean) as OwnClaim[]);
  }

  async #elsewhere({ kind, id, groupId }: Drop, userId: string): Promise<Standing['elsewhere']> {
    if (kind !== 'sale' || !groupId) return undefined;
    const live = await this.#inGroups.add({ groupId, userId });
    const others = live.filter(({ dropId }) => dropId !== id);
    const other = others.find(({ status }) => holdingStatuses.includes(status)) ?? others[0];
    return other && ({ saleId: withoutKind(other.dropId), status: other.status } as Standing['elsewhere']);
  }

  #salesWithBacklog(): Promise<string[]> {
    const { db, gate, reads } = this.#engine;
    return reads.get('sales with a backlog', async () => {
      const ids = (await idsTakingTickets(db, Date.now(), MAX_GATES)).filter((id) => id.startsWith('sale:'));
      const gates = await Promise.all(ids.map((id) => gate.state(id)));
      return ids.filter((_id, index) => gates[index]?.queuedTickets);
    });
  }
}
