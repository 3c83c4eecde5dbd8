// Takes from blocked buyers their entries, places and unpaid orders. The line then gets the units, as after any change.
import { awaitsTurn, type Claim, holderKey, isOrder } from '../../core/claim.ts';
import { groupBy } from '../../core/collections.ts';
import type { SaleDrop } from '../../core/drop.ts';
import type { BlockRow } from '../../db/blocks.ts';
import { liveClaimsOf, liveClaimsOfUsers } from '../../db/claims.ts';
import { isBeingRanked } from '../draws/entering.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';
import { Lanes } from '../ledger/lanes.ts';
import { turnAway } from '../lines/line.ts';
import { cancelOrder } from '../orders/orders.ts';

/**
 * A transaction that began before its process had heard of a block may still give the buyer something. So workers
 * sweep again: when every process has heard, and when the slowest such transaction has ended.
 */
export const FIRST_SWEEP_MS = 500;
export const LAST_SWEEP_MS = 6000;

type Item = { dropId: string; userId: string; block: BlockRow };

/** A share has been paid out. An order that was made after the block slipped through, and goes whatever its status. */
const isForfeit = (claim: Claim, { cancelOrders, blockedAt }: BlockRow): boolean =>
  awaitsTurn(claim) ||
  (isOrder(claim) &&
    (claim.status === 'unpaid' || cancelOrders === 1 || claim.createdAt > (blockedAt as number)));

async function takeAway(book: Book, items: Item[]): Promise<undefined[]> {
  const blocks = new Map(items.map((item) => [holderKey(item), item.block]));
  for (const claim of await liveClaimsOf(book.trx, items)) {
    const sale = book.drops.get(claim.dropId) as SaleDrop | undefined;
    if (
      !sale ||
      !book.shop.isBlocked(claim.userId) ||
      !isForfeit(claim, blocks.get(holderKey(claim)) as BlockRow)
    )
      continue;
    if (isOrder(claim)) cancelOrder(book, sale, claim);
    // The draw turns such an entry away when it gets to it.
    else if (awaitsTurn(claim) && !isBeingRanked(sale, claim)) turnAway(book, sale, claim, 'blocked');
  }
  return items.map(() => undefined);
}

export class Sweeper {
  readonly #engine: Engine;
  readonly #lanes: Lanes<Item, undefined>;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#lanes = new Lanes(engine.ledger, 'blocks', takeAway);
  }

  /** For each buyer who had anything to lose, a promise that it is gone. A stuck drop fails only its own buyers'. */
  async sweep(blocks: BlockRow[]): Promise<Map<string, Promise<unknown>>> {
    const byUser = new Map(blocks.map((block) => [block.userId, block]));
    const claims = blocks.length > 0 ? await liveClaimsOfUsers(this.#engine.db, blocks) : [];
    const items = claims.flatMap((claim) => {
      const block = byUser.get(claim.userId) as BlockRow;
      return isForfeit(claim, block) ? { dropId: claim.dropId, userId: claim.userId, block } : [];
    });
    const outcomes = await this.#lanes.run(items);
    const indexes = groupBy(items.keys(), (index) => (items[index] as Item).userId);
    return new Map(
      [...indexes].map(([userId, own]) => [userId, Promise.all(own.map(async (index) => outcomes[index]))]),
    );
  }
}
