import type { Change } from '../../core/api/operations.ts';
import type { SaleInput } from '../../core/api/sales.ts';
import { changedFields } from '../../core/changes.ts';
import { byId, chunks, unique } from '../../core/collections.ts';
import { type SaleDrop, type Snapshot, withKind, withoutQueue } from '../../core/drop.ts';
import type { Fault } from '../../core/fault.ts';
import { hasDrawBegun, hasLine, isQueue, isResting } from '../../core/line.ts';
import { mayTransition } from '../../core/phases.ts';
import { Refusal, refuse } from '../../core/refusal.ts';
import { warningsFor } from '../../core/warnings.ts';
import { readAudiences } from '../../db/audiences.ts';
import { saveSizeGroups } from '../../db/groups.ts';
import { forgetLostClaims } from '../../db/lost.ts';
import { changeAlone, changeDrop } from '../drops.ts';
import type { Engine } from '../engine.ts';
import { ALL_UNITS } from '../gate/gate.ts';
import type { Book } from '../ledger/book.ts';
import { stopWithholding, WITHHOLD_MS, withholding, withQueue } from '../ledger/queued.ts';
import { type Precondition, unlessAsSeen } from '../operators/edits.ts';
import { inputOf, revised, saleTag, shownTermsOf } from './terms.ts';

/** About ten milliseconds of work. */
const PLANS_PER_TURN = 200;
/** Buyers have claimed on the strength of these. */
const FIXED_BY_CLAIMS = ['priceMinor', 'currency', 'mode', 'startsAt', 'groupId', 'rehearsal'];
/** Its seed is public by then, so a sale is never drawn again. */
const FIXED_BY_DRAW = {
  raffle: ['mode', 'rewardLosses', 'endsAt'],
  queue: ['mode', 'rewardLosses', 'startsAt'],
};

export type SaleEdit = {
  id: string;
  precondition?: Precondition;
  apply(stored: SaleInput | undefined): SaleInput | Refusal;
};
export type SaleOutcome = {
  action: 'create' | 'update' | 'unchanged';
  fields: Change['fields'];
  warnings: Fault[];
};
type Plan = SaleOutcome & { sale: SaleDrop; stored: SaleDrop | undefined };

const hasClaims = ({ drop, queuedTickets }: Snapshot): boolean => drop.counts.claims > 0 || queuedTickets > 0;
const queueUnknown = (): Refusal => refuse('unavailable', null, 'queue_unknown');

function conflict(stored: Snapshot<SaleDrop>, { sale, fields }: Plan): Refusal | undefined {
  const { drop } = stored;
  if (drop.terms.calledOff) return refuse('conflict', null, 'called_off');
  const minimum = drop.stock - drop.remaining + stored.queuedUnits;
  if (sale.stock < Math.min(minimum, drop.stock))
    return refuse('conflict', 'stock', 'below_taken', { minimum });
  // Those who have entered a queue lose nothing if it starts later.
  const isPutOff = isQueue(drop) && sale.startsAt > drop.startsAt;
  const claimed =
    hasClaims(stored) &&
    FIXED_BY_CLAIMS.find((field) => field in fields && !(field === 'startsAt' && isPutOff));
  if (claimed) return refuse('conflict', claimed, 'fixed_by_claims');
  const drawn =
    hasDrawBegun(drop) && FIXED_BY_DRAW[isQueue(drop) ? 'queue' : 'raffle'].find((field) => field in fields);
  if (drawn) return refuse('conflict', drawn, 'fixed_by_draw');
  const { waiting } = drop.counts;
  return 'waitlist' in fields && !hasLine(sale) && waiting > 0 && !isResting(drop)
    ? refuse('conflict', 'waitlist', 'people_wait', { waiting })
    : undefined;
}

/** The units that nobody may be admitted to while this change is being made. */
const unitsAtStake = (stored: SaleDrop, { sale, fields }: Plan): number =>
  FIXED_BY_CLAIMS.some((field) => field in fields) ? ALL_UNITS : Math.max(stored.stock - sale.stock, 0);

const conflictWithLedger = (planned: Plan): Refusal | undefined =>
  planned.stored && planned.action === 'update' ? conflict(withoutQueue(planned.stored), planned) : undefined;

/** Holds a change against the claims and the queue. With `forReal`, no ticket can come between this and the commit. */
async function conflictWithQueue(
  { gate }: Engine,
  book: Book,
  planned: Plan,
  forReal: boolean,
): Promise<Refusal | undefined> {
  const { stored } = planned;
  const units = stored ? unitsAtStake(stored, planned) : 0;
  if (!stored || units === 0) return conflictWithLedger(planned);
  const queue = await (forReal
    ? withholding(gate, book, stored, units, WITHHOLD_MS.edit)
    : withQueue(gate, stored));
  return queue ? conflict(queue, planned) : queueUnknown();
}

/** A slip in an audience's id would shut everyone out. */
async function withKnownAudiences(book: Book, plans: (Plan | Refusal)[]): Promise<(Plan | Refusal)[]> {
  const namedBy = (planned: Plan | Refusal): { field: string; id: string }[] => {
    if (planned instanceof Refusal) return [];
    const { audience, earlyAccess } = planned.sale.terms;
    return [
      ...(audience ? [{ field: 'audience', id: audience }] : []),
      ...earlyAccess.map((tier) => ({ field: 'earlyAccess', id: tier.audience })),
    ].filter(({ field }) => field in planned.fields);
  };
  const ids = unique(plans.flatMap(namedBy).map(({ id }) => id));
  const known = byId(ids.length > 0 ? await readAudiences(book.trx, ids) : []);
  return plans.map((planned) => {
    const unknown = namedBy(planned).find(({ id }) => !known.has(id));
    return unknown ? refuse('invalid', unknown.field, 'no_such', { kind: 'audience' }) : planned;
  });
}

function plan(book: Book, { id: publicId, precondition = {}, ...edit }: SaleEdit): Plan | Refusal {
  const id = withKind('sale', publicId);
  const row = book.drops.get(id) as SaleDrop | undefined;
  if (row?.phase === 'deleted' && row.counts.claims + row.counts.reminders > 0)
    return refuse('conflict', 'id', 'being_removed');
  const stored = row?.phase === 'deleted' ? undefined : row;
  const input =
    unlessAsSeen(precondition, () => stored && saleTag(stored)) ?? edit.apply(stored && inputOf(stored));
  if (input instanceof Refusal) return input;

  const sale = revised(book, id, stored, input);
  const fields = changedFields(stored && shownTermsOf(stored, book.shop), shownTermsOf(sale, book.shop));
  const action = !stored ? 'create' : Object.keys(fields).length > 0 ? 'update' : 'unchanged';
  return { action, fields, warnings: warningsFor(stored, sale, book.now), sale, stored };
}

function store(book: Book, { sale, fields }: Plan): void {
  const row = book.drops.get(sale.id);
  if (!row) return book.addDrop(sale);
  book.markChanged(row);
  if (row.phase === 'deleted') book.transition(row, 'recreate');
  else if ('endsAt' in fields && sale.endsAt > book.now && mayTransition(row, 'reopen'))
    book.transition(row, 'reopen');
  Object.assign(row, sale, {
    version: row.version,
    stamps: row.stamps,
    phase: row.phase,
    updatedAt: row.updatedAt,
  });
}

/** Runs `step` for each, a few at a time. */
async function inTurns<Item, Out>(
  book: Book,
  items: Item[],
  step: (item: Item) => Out | Promise<Out>,
): Promise<Out[]> {
  const outs: Out[] = [];
  for (const some of chunks(items, PLANS_PER_TURN)) {
    // The trip gives buyers a turn, and keeps MySQL from taking a long file for a frozen process.
    if (outs.length > 0) await book.trx.raw('DO 0');
    outs.push(...(await Promise.all(some.map(async (item) => step(item)))));
  }
  return outs;
}

const isPlan = (planned: Plan | Refusal): planned is Plan => !(planned instanceof Refusal);

/**
 * Creates or changes sales in one transaction. If any is refused, none is written. Nor is any unless `confirm`, which
 * is shown what would change, agrees.
 */
export function saveSales(
  engine: Engine,
  operator: string,
  edits: SaleEdit[],
  confirm: (outcomes: (SaleOutcome | Refusal)[]) => boolean = () => true,
): Promise<(SaleOutcome | Refusal)[]> {
  const outcomesOf = (plans: (Plan | Refusal)[]): (SaleOutcome | Refusal)[] =>
    plans.map((one) =>
      isPlan(one) ? { action: one.action, fields: one.fields, warnings: one.warnings } : one,
    );

  async function work(book: Book): Promise<(SaleOutcome | Refusal)[]> {
    const drafts = await withKnownAudiences(book, await inTurns(book, edits, (edit) => plan(book, edit)));
    const forReal = confirm(outcomesOf(drafts)) && drafts.every(isPlan) && !drafts.some(conflictWithLedger);
    const plans = await inTurns(
      book,
      drafts,
      async (one) => (isPlan(one) && (await conflictWithQueue(engine, book, one, forReal))) || one,
    );
    if (!forReal) return outcomesOf(plans);
    if (!plans.every(isPlan)) {
      for (const { stored } of drafts) if (stored) stopWithholding(engine.gate, stored);
      return outcomesOf(plans);
    }

    const changing = plans.filter(({ action }) => action !== 'unchanged');
    for (const planned of changing) {
      store(book, planned);
      book.addHistory({ operator, action: planned.action, subject: planned.sale.id, fields: planned.fields });
    }
    await saveSizeGroups(
      book.trx,
      changing.flatMap(({ sale, fields }) => ('groupId' in fields && sale.groupId) || []),
    );
    return outcomesOf(plans);
  }

  const ids = edits.map(({ id }) => withKind('sale', id));
  const saved =
    ids.length === 1 ? changeAlone(engine, ids[0] as string, work) : engine.ledger.change(ids, work);
  return saved.finally(() => engine.reads.clear());
}

/** Runs an operator's `change` under the sale's lock, if it is still as they saw it. */
export function changeSale<Value>(
  engine: Engine,
  id: string,
  precondition: Precondition,
  change: (book: Book, sale: SaleDrop) => Promise<Value>,
): Promise<Value | Refusal> {
  return changeDrop(
    engine,
    'sale',
    id,
    async (book, sale) => unlessAsSeen(precondition, () => saleTag(sale)) ?? change(book, sale),
  ).finally(() => engine.reads.clear());
}

export function setPaused(
  engine: Engine,
  operator: string,
  id: string,
  paused: boolean,
  precondition: Precondition,
): Promise<SaleDrop | Refusal> {
  return changeSale(engine, id, precondition, async (book, sale) => {
    // A sale that was paused for its lost orders is resumed by an operator who has seen to them.
    if (!paused) await forgetLostClaims(book.trx, sale.id);
    if (sale.paused === paused) return sale;
    book.markChanged(sale);
    sale.paused = paused;
    book.addHistory({
      operator,
      action: paused ? 'pause' : 'resume',
      subject: sale.id,
      fields: { paused: { from: !paused, to: paused } },
    });
    return sale;
  });
}

/** The row stays for a while, so that a ticket which was just admitted meets a refusal and not a new sale. */
export function deleteSale(
  engine: Engine,
  operator: string,
  id: string,
  precondition: Precondition,
): Promise<Refusal | undefined> {
  return changeSale(engine, id, precondition, async (book, sale) => {
    if (!sale.terms.rehearsal) {
      const queue =
        sale.counts.claims > 0 ? withoutQueue(sale) : await withholding(engine.gate, book, sale, ALL_UNITS);
      if (!queue || hasClaims(queue)) {
        stopWithholding(engine.gate, sale);
        return queue ? refuse('conflict', null, 'has_claims') : queueUnknown();
      }
    }
    book.transition(sale, 'delete');
    Object.assign(sale, { payDueAt: null, workDueAt: null });
    book.addHistory({ operator, action: 'delete', subject: sale.id, fields: {} });
    return undefined;
  });
}
