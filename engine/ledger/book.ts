import type { EventType } from '../../core/api/operations.ts';
import { type Claim, type ClaimStatus, holdsUnits } from '../../core/claim.ts';
import { type Drop, isRehearsal, type SaleDrop } from '../../core/drop.ts';
import { derivedId, newId } from '../../core/ids.ts';
import { mayTransition, type Transition, transitions } from '../../core/phases.ts';
import { iso } from '../../core/time.ts';
import { addAttempts, type Attempts, scopeOf } from '../../db/attempts.ts';
import { insertChanges, type NewChange } from '../../db/changes.ts';
import { insertClaims, updateClaims } from '../../db/claims.ts';
import type { Db } from '../../db/connect.ts';
import { insertDrops, updateDrops } from '../../db/drops.ts';
import { insertEvents, type TypedEventRow } from '../../db/events.ts';
import type { Group } from '../../db/groups.ts';
import { insertMovements, type MovementRow, toMovement } from '../../db/movements.ts';
import type { ShopState } from './shop.ts';

/** What one transaction did to one drop. */
export type DropChange = {
  drop: Drop;
  /** Null for a drop that this transaction made. */
  before: Pick<Drop, 'version' | 'stamps' | 'remaining' | 'phase'> | null;
  claims: Map<string, Claim>;
};

/** A claim before the book has stamped it with its drop's version. */
export type Unstamped<Of extends Claim> = Of extends Claim ? Omit<Of, 'version'> : never;

export type StatementLine = Pick<MovementRow, 'type' | 'claimId' | 'userId' | 'amountMinor'> &
  Partial<MovementRow>;

/** Adds a claim to its drop's totals, or with -1 takes it out. */
function addToTotals(drop: Drop, claim: Claim, sign: 1 | -1): void {
  const units = sign * claim.quantity;
  if (holdsUnits(claim)) drop.remaining -= units;
  if (drop.kind === 'envelope') {
    if (claim.status === 'claimed') drop.counts.claimedMinor += sign * claim.amountMinor;
  } else if (claim.status === 'unpaid') drop.counts.unpaidUnits += units;
  else if (claim.status === 'paid') drop.counts.paidUnits += units;
  else if (claim.status === 'waiting') {
    drop.counts.waiting += sign;
    drop.counts.wantedUnits += units;
  } else if (claim.status === 'entered') {
    drop.counts.entered += sign;
    if ((claim.chances ?? 1) !== 1) drop.counts.unevenSince ||= claim.version;
  }
}

/**
 * One transaction's locked drops and groups, and all that it means to write. Rules change things here, in
 * memory. The writes then take a few statements, however many drops they span.
 */
export class Book {
  readonly trx: Db;
  readonly now: number;
  readonly drops: Map<string, Drop>;
  readonly groups: Map<string, Group>;
  readonly changes = new Map<string, DropChange>();
  readonly shop: ShopState;
  /** Claims not yet written, by id, each with the status that is stored for it, if any is. */
  readonly #unwritten = new Map<string, { claim: Claim; was: ClaimStatus | undefined }>();
  readonly #events: TypedEventRow[] = [];
  readonly #movements: MovementRow[] = [];
  readonly #history: NewChange[] = [];
  readonly #attempts: Attempts[] = [];

  constructor(trx: Db, shop: ShopState, drops: Map<string, Drop>, groups: Map<string, Group>) {
    this.now = shop.now;
    this.trx = trx;
    this.shop = shop;
    this.drops = drops;
    this.groups = groups;
  }

  addDrop(drop: Drop): void {
    this.drops.set(drop.id, drop);
    this.markChanged(drop).before = null;
  }

  /** Call before changing a drop's fields, so that it is written. Its version rises once a transaction. */
  markChanged(drop: Drop): DropChange {
    let change = this.changes.get(drop.id);
    if (!change) {
      const { version, stamps, remaining, phase } = drop;
      change = { drop, before: { version, stamps, remaining, phase }, claims: new Map() };
      this.changes.set(drop.id, change);
      drop.version++;
      drop.updatedAt = Math.max(drop.updatedAt, this.now);
    }
    return change;
  }

  /** How a drop's phase changes. */
  transition(drop: Drop, name: Transition): void {
    if (!mayTransition(drop, name)) throw new Error(`${drop.id} cannot ${name} while it is ${drop.phase}`);
    this.markChanged(drop);
    drop.phase = transitions[name].to;
  }

  /** Stores a new claim, or one in place of what it was `before`, and keeps the drop's totals in step. */
  saveClaim<Of extends Claim>(drop: Drop, next: Unstamped<Of>, before?: Claim): Of {
    const { claims } = this.markChanged(drop);
    const claim = Object.assign(next, { version: drop.version }) as unknown as Of;
    const pending = this.#unwritten.get(claim.id);
    this.#unwritten.set(claim.id, { claim, was: pending ? pending.was : before?.status });
    claims.set(claim.id, claim);
    if (before) addToTotals(drop, before, -1);
    else drop.counts.claims++;
    addToTotals(drop, claim, 1);
    return claim;
  }

  /**
   * An event for the shop. `data` is called only if the shop takes such events. One that makes the shop hand over goods or
   * money names its `fact`, which gives it the same id if it is made again after the ledger has lost it.
   */
  addEvent(drop: Drop, type: EventType, data: () => object, fact?: { id: string; at: number }): void {
    if (!this.shop.takes(type) || isRehearsal(drop)) return;
    const told: { id?: string; orderId?: string | null } = data();
    const body = JSON.stringify({ type, timestamp: iso(this.now), data: told });
    this.#events.push({
      id: fact ? derivedId(fact.at, `${type} ${fact.id}`) : newId(this.now),
      type,
      orderId: (type.startsWith('order.') ? told.id : told.orderId) ?? null,
      body,
      status: 'pending',
      attempts: 0,
      nextAttemptAt: this.now,
      lastError: null,
    });
  }

  /** With `event`, the shop is told of the line too. */
  addStatementLine(drop: Drop, line: StatementLine, event?: EventType): MovementRow {
    const row = {
      id: newId(this.now),
      dropId: drop.id,
      currency: drop.terms.currency,
      reference: null,
      reason: null,
      billedMinor: null,
      refundedAt: null,
      refundReference: null,
      ...line,
    };
    if (!isRehearsal(drop)) this.#movements.push(row);
    if (event) this.addEvent(drop, event, () => toMovement(row));
    return row;
  }

  /** Counts an order that its buyer has let go of, or with -1 takes that back. */
  countLetGo(sale: SaleDrop, userId: string, letGo: 1 | -1): void {
    sale.counts.letGo += letGo;
    this.#attempts.push({ scope: scopeOf(sale), userId, letGo });
  }

  /** Who changed what, for the operators' history. */
  addHistory(change: NewChange): void {
    this.#history.push(change);
  }

  /** Call before a query that must see this transaction's own claims. */
  async writeClaims(): Promise<void> {
    const created: Claim[] = [];
    const changed: { claim: Claim; was: ClaimStatus }[] = [];
    for (const { claim, was } of this.#unwritten.values()) {
      if (was) changed.push({ claim, was });
      else created.push(claim);
    }
    this.#unwritten.clear();
    await updateClaims(this.trx, changed);
    await insertClaims(this.trx, created);
    await addAttempts(this.trx, this.#attempts.splice(0));
  }

  async write(): Promise<void> {
    const changes = [...this.changes.values()];
    await insertDrops(
      this.trx,
      changes.flatMap(({ drop, before }) => (before ? [] : drop)),
    );
    await updateDrops(
      this.trx,
      changes.flatMap(({ drop, before }) =>
        before ? { drop, taken: before.remaining - drop.remaining, was: before.version } : [],
      ),
    );
    await this.writeClaims();
    await insertMovements(this.trx, this.#movements);
    await insertEvents(this.trx, this.#events);
    await insertChanges(this.trx, this.#history, this.now);
  }
}
