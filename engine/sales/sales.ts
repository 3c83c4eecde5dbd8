import type { Change } from '../../core/api/operations.ts';
import type { SaleInput } from '../../core/api/sales.ts';
import { changedFields } from '../../core/changes.ts';
import { chunks, unique } from '../../core/collections.ts';
import { newPool, noCounts, type SaleDrop, type Snapshot, withKind, withoutKind } from '../../core/drop.ts';
import { hasGate, mayTransition } from '../../core/phases.ts';
import { Refusal, refuse } from '../../core/refusal.ts';
import { iso, isoOrNull } from '../../core/time.ts';
import { saveGroups } from '../../db/groups.ts';
import { hasDrawBegun } from '../draws/raffle.ts';
import { newSeed } from '../draws/rank.ts';
import { changeDrop, withQueue } from '../drops.ts';
import type { Engine } from '../engine.ts';
import type { Book } from '../ledger/book.ts';
import { ifAnsweredIn } from '../outages.ts';

const DEFAULT_PAY_WITHIN_SECONDS = 900;
/** About ten milliseconds of work. */
const PLANS_PER_TURN = 200;
/** Buyers have claimed on the strength of these. */
const FIXED_BY_CLAIMS = ['priceMinor', 'currency', 'mode', 'startsAt', 'groupId', 'rehearsal'];
/** Its seed is public by then, so a raffle is never drawn again. */
const FIXED_BY_DRAW = ['mode', 'endsAt'];

export type SaleEdit = { id: string; apply(stored: SaleInput | undefined): SaleInput | Refusal };
export type SaleOutcome = { action: 'create' | 'update' | 'unchanged'; fields: Change['fields'] };
type Plan = SaleOutcome & { sale: SaleDrop };

function inputOf({ terms: { seed: _seed, ...terms }, ...sale }: SaleDrop): SaleInput {
  return {
    ...terms,
    stock: sale.stock,
    startsAt: iso(sale.startsAt),
    endsAt: iso(sale.endsAt),
    visibleAt: isoOrNull(terms.visibleAt),
    groupId: sale.groupId && withoutKind(sale.groupId),
  };
}

/** The sale as `input` would have it. What has been sold stays sold. */
function revised(book: Book, id: string, stored: SaleDrop | undefined, input: SaleInput): SaleDrop {
  const { stock, startsAt, endsAt, groupId, ...terms } = input;
  const base = stored ?? {
    ...newPool(id, book.now),
    paused: false,
    payDueAt: null,
    counts: { ...noCounts.sale },
  };
  const usualWindow = input.priceMinor > 0 && book.shop.hasCheckout ? DEFAULT_PAY_WITHIN_SECONDS : null;
  return {
    ...base,
    kind: 'sale',
    stock,
    remaining: base.remaining + stock - base.stock,
    startsAt: Date.parse(startsAt),
    endsAt: Date.parse(endsAt),
    groupId: groupId ? withKind('sale', groupId) : null,
    terms: {
      ...terms,
      description: terms.description ?? null,
      imageUrl: terms.imageUrl ?? null,
      sku: terms.sku ?? null,
      listPriceMinor: terms.listPriceMinor ?? null,
      admitPerSecond: terms.admitPerSecond ?? null,
      visibleAt: terms.visibleAt ? Date.parse(terms.visibleAt) : null,
      payWithinSeconds: terms.payWithinSeconds === undefined ? usualWindow : terms.payWithinSeconds,
      seed: stored?.terms.seed ?? newSeed(),
    },
  };
}

const hasClaims = ({ drop, queuedTickets }: Snapshot): boolean => drop.counts.claims > 0 || queuedTickets > 0;

/** A gate that is lost, or was just rebuilt, does not know of the tickets that are still in the queue. */
async function unlessQueueKnown({ gate }: Engine, sale: SaleDrop, now: number): Promise<Refusal | undefined> {
  if (!hasGate(sale) || now < sale.startsAt) return undefined;
  const state = await ifAnsweredIn(500, gate.state(sale.id));
  if (state && state.version !== null && !state.held) return undefined;
  return refuse('unavailable', null, 'queue_unknown');
}

function conflict(stored: Snapshot<SaleDrop>, stock: number, fields: Change['fields']): Refusal | undefined {
  const { drop } = stored;
  const least = drop.stock - drop.remaining + stored.queuedUnits;
  if ('stock' in fields && stock < least) {
    return refuse('conflict', 'stock', 'below_taken', { minimum: least });
  }
  const claimed = hasClaims(stored) && FIXED_BY_CLAIMS.find((field) => field in fields);
  if (claimed) return refuse('conflict', claimed, 'fixed_by_claims');
  const drawn = hasDrawBegun(drop) && FIXED_BY_DRAW.find((field) => field in fields);
  return drawn ? refuse('conflict', drawn, 'fixed_by_draw') : undefined;
}

async function plan(engine: Engine, book: Book, edit: SaleEdit): Promise<Plan | Refusal> {
  const id = withKind('sale', edit.id);
  const row = book.drops.get(id) as SaleDrop | undefined;
  if (row?.phase === 'deleted' && row.counts.claims > 0) {
    return refuse('conflict', 'id', 'being_removed');
  }
  const stored = row?.phase === 'deleted' ? undefined : row;
  const before = stored && inputOf(stored);
  const input = edit.apply(before);
  if (input instanceof Refusal) return input;

  const sale = revised(book, id, stored, input);
  const fields = changedFields(before, inputOf(sale));
  if (!stored) return { action: 'create', fields, sale };
  if (Object.keys(fields).length === 0) return { action: 'unchanged', fields, sale };
  const needsNoClaims = FIXED_BY_CLAIMS.some((field) => field in fields);
  const refusal =
    conflict(await withQueue(engine, stored), sale.stock, fields) ??
    (needsNoClaims ? await unlessQueueKnown(engine, stored, book.now) : undefined);
  return refusal ?? { action: 'update', fields, sale };
}

function store(book: Book, { sale, fields }: Plan): void {
  const row = book.drops.get(sale.id);
  if (!row) return book.addDrop(sale);
  book.markChanged(row);
  if (row.phase === 'deleted') book.transition(row, 'recreate');
  else if ('endsAt' in fields && sale.endsAt > book.now && mayTransition(row, 'reopen'))
    book.transition(row, 'reopen');
  Object.assign(row, sale, { version: row.version, phase: row.phase, updatedAt: row.updatedAt });
}

/** Creates or changes sales in one transaction. If any is refused, none is written. */
export function saveSales(
  engine: Engine,
  operator: string,
  edits: SaleEdit[],
  { dryRun = false } = {},
): Promise<(SaleOutcome | Refusal)[]> {
  const ids = edits.map(({ id }) => withKind('sale', id));
  return engine.ledger
    .change(ids, async (book) => {
      const plans: (Plan | Refusal)[] = [];
      for (const some of chunks(edits, PLANS_PER_TURN)) {
        // The trip gives buyers a turn, and keeps MySQL from taking a long file for a frozen process.
        if (plans.length > 0) await book.trx.raw('DO 0');
        plans.push(...(await Promise.all(some.map((edit) => plan(engine, book, edit)))));
      }
      const outcomes = plans.map((planned) =>
        planned instanceof Refusal ? planned : { action: planned.action, fields: planned.fields },
      );
      if (dryRun || plans.some((planned) => planned instanceof Refusal)) return outcomes;

      const groupIds: string[] = [];
      for (const planned of plans as Plan[]) {
        const { action, fields, sale } = planned;
        if (action === 'unchanged') continue;
        store(book, planned);
        book.addHistory({ operator, action, subject: sale.id, fields });
        if ('groupId' in fields && sale.groupId) groupIds.push(sale.groupId);
      }
      await saveGroups(
        book.trx,
        unique(groupIds)
          .sort()
          .map((id) => ({ id, cap: 1, membersOnly: false, campaign: null })),
      );
      return outcomes;
    })
    .finally(() => engine.reads.clear());
}

export function setPaused(
  engine: Engine,
  operator: string,
  id: string,
  paused: boolean,
): Promise<SaleDrop | Refusal> {
  return changeDrop(engine, 'sale', id, (book, sale) => {
    if (sale.paused === paused) return sale;
    book.markChanged(sale);
    sale.paused = paused;
    const fields = { paused: { from: !paused, to: paused } };
    book.addHistory({ operator, action: paused ? 'pause' : 'resume', subject: sale.id, fields });
    return sale;
  }).finally(() => engine.reads.clear());
}

/** The row stays for a while, so that a ticket which was just admitted meets a refusal and not a new sale. */
export function deleteSale(engine: Engine, operator: string, id: string): Promise<Refusal | undefined> {
  return changeDrop(engine, 'sale', id, async (book, sale) => {
    if (!sale.terms.rehearsal) {
      const refusal = hasClaims(await withQueue(engine, sale))
        ? refuse('conflict', null, 'has_claims')
        : await unlessQueueKnown(engine, sale, book.now);
      if (refusal) return refusal;
    }
    book.transition(sale, 'delete');
    sale.payDueAt = null;
    book.addHistory({ operator, action: 'delete', subject: sale.id, fields: {} });
    return undefined;
  }).finally(() => engine.reads.clear());
}
