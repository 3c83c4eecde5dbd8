import type { EventType } from '../../core/api/operations.ts';
import { type Claim, type ClaimStatus, holdsUnits } from '../../core/claim.ts';
import { type Drop, hasGate } from '../../core/drop.ts';
import { newId } from '../../core/ids.ts';
import { iso } from '../../core/views.ts';
import { insertChanges, type NewChange } from '../../db/changes.ts';
import { insertClaims, updateClaims } from '../../db/claims.ts';
import type { Db } from '../../db/connect.ts';
import { insertDrops, updateDrops } from '../../db/drops.ts';
import { type EventRow, insertEvents } from '../../db/events.ts';
import type { Group } from '../../db/groups.ts';
import { insertMovements, type MovementRow, toMovement } from '../../db/movements.ts';
import type { ShopLinks } from '../../db/shop.ts';

/** What one transaction did to one drop. `from` is the version before, or 0 where there was no drop. */
export type Entry = {
  drop: Drop;
  from: number;
  remainingBefore: number;
  hadGate: boolean;
  claims: Map<string, Claim>;
};

/** Adds a claim to its drop's totals, or with -1 takes it out. */
function count(drop: Drop, claim: Claim, sign: 1 | -1): void {
  const units = sign * claim.quantity;
  if (holdsUnits(claim)) drop.remaining -= units;
  if (claim.status === 'unpaid') drop.counts.unpaidUnits += units;
  else if (claim.status === 'paid') drop.counts.paidUnits += units;
  else if (claim.status === 'waiting') drop.counts.waiting += sign;
  else if (claim.status === 'claimed') drop.counts.claimedMinor += sign * claim.amountMinor;
}

/**
 * The open page of one transaction: its locked drops and groups, and all that it means to write.
 * Rules change things here, in memory. The writes then take a few statements, however many drops they span.
 */
export class Book {
  readonly trx: Db;
  readonly now = Date.now();
  readonly drops: Map<string, Drop>;
  readonly groups: Map<string, Group>;
  readonly entries = new Map<string, Entry>();
  readonly checkoutUrl: string | undefined;
  readonly #sendsEvents: boolean;
  /** Claims not yet written, each with the status that is stored for it, if any is. */
  readonly #unwritten = new Map<Claim, ClaimStatus | undefined>();
  readonly #events: EventRow[] = [];
  readonly #movements: MovementRow[] = [];
  readonly #changes: NewChange[] = [];

  constructor(trx: Db, shop: ShopLinks, drops: Map<string, Drop>, groups: Map<string, Group>) {
    this.trx = trx;
    this.drops = drops;
    this.groups = groups;
    this.checkoutUrl = shop.checkoutUrl ?? undefined;
    this.#sendsEvents = shop.sendsEvents;
  }

  /** Call before changing a drop. Its version rises once a transaction. */
  edit(drop: Drop): Entry {
    let entry = this.entries.get(drop.id);
    if (!entry) {
      entry = {
        drop,
        from: drop.version,
        remainingBefore: drop.remaining,
        hadGate: hasGate(drop),
        claims: new Map(),
      };
      this.entries.set(drop.id, entry);
      this.drops.set(drop.id, drop);
      drop.version++;
      drop.updatedAt = this.now;
    }
    return entry;
  }

  /** Gives a claim its first status or its next one, and keeps the drop's totals in step. */
  put(drop: Drop, claim: Claim, changes: Partial<Claim>): void {
    this.edit(drop).claims.set(claim.id, claim);
    const isNew = claim.version === 0;
    if (!this.#unwritten.has(claim)) this.#unwritten.set(claim, isNew ? undefined : claim.status);
    if (isNew) drop.counts.claims++;
    else count(drop, claim, -1);
    Object.assign(claim, changes).version = drop.version;
    count(drop, claim, 1);
    if (claim.status === 'unpaid') drop.payDueAt = Math.min(drop.payDueAt ?? Infinity, claim.payBy as number);
  }

  announce(drop: Drop, type: EventType, data: () => object): void {
    if (!this.#sendsEvents || drop.terms.rehearsal) return;
    const body = JSON.stringify({ type, timestamp: iso(this.now), data: data() });
    this.#events.push({
      id: newId(this.now),
      body,
      status: 'pending',
      attempts: 0,
      nextAttemptAt: this.now,
      lastError: null,
    });
  }

  /** Puts a line on the statement, and announces it as `event` if there is one. */
  move(
    drop: Drop,
    movement: Pick<MovementRow, 'type' | 'claimId' | 'userId' | 'amountMinor'> & Partial<MovementRow>,
    event?: EventType,
  ): MovementRow {
    const row = {
      id: newId(this.now),
      dropId: drop.id,
      currency: drop.terms.currency,
      reference: null,
      reason: null,
      ...movement,
    };
    if (!drop.terms.rehearsal) this.#movements.push(row);
    if (event) this.announce(drop, event, () => toMovement(row));
    return row;
  }

  record(change: NewChange): void {
    this.#changes.push(change);
  }

  /** Call before a query that must see this transaction's own claims. */
  async writeClaims(): Promise<void> {
    const created: Claim[] = [];
    const changed: (Claim & { was: ClaimStatus })[] = [];
    for (const [claim, was] of this.#unwritten) {
      if (was) changed.push({ ...claim, was });
      else created.push(claim);
    }
    this.#unwritten.clear();
    await updateClaims(this.trx, changed);
    await insertClaims(this.trx, created);
  }

  async write(): Promise<void> {
    const entries = [...this.entries.values()];
    await insertDrops(
      this.trx,
      entries.filter(({ from }) => from === 0).map(({ drop }) => drop),
    );
    await updateDrops(
      this.trx,
      entries
        .filter(({ from }) => from > 0)
        .map(({ drop, remainingBefore }) => ({ drop, taken: remainingBefore - drop.remaining })),
    );
    await this.writeClaims();
    await insertMovements(this.trx, this.#movements);
    await insertEvents(this.trx, this.#events);
    await insertChanges(this.trx, this.#changes, this.now);
  }
}
