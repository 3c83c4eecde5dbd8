// Copies sales to other times, such as the same products in each slot of a week.
import { hash } from 'node:crypto';
import { checked } from '../../core/api/faults.ts';
import { type Copy, MAX_COPIES, type RepeatInput } from '../../core/api/repeats.ts';
import { SaleInput } from '../../core/api/sales.ts';
import { unique } from '../../core/collections.ts';
import { type SaleDrop, withKind, withoutKind } from '../../core/drop.ts';
import { noSuch, Refusal, refuse } from '../../core/refusal.ts';
import { iso } from '../../core/time.ts';
import { readDrops } from '../../db/drops.ts';
import type { Engine } from '../engine.ts';
import { type SaleOutcome, saveSales } from './sales.ts';
import { inputOf } from './terms.ts';

const TIME_IN_ID = /-\d{8}-\d{4}$/;
/** With a time after it, an id may have 64 characters. */
const MAX_STEM = 50;

type Namer = (id: string, at: number) => string;

/** `tea` and its copies all become `tea-20300301-1400`, so a start never gets two copies of one sale. */
function namerIn(timeZone: string): Namer {
  const wall = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  return (id, at) => {
    const whole = withoutKind(id).replace(TIME_IN_ID, '');
    const stem =
      whole.length > MAX_STEM ? whole.slice(0, MAX_STEM - 8) + hash('sha256', whole).slice(0, 8) : whole;
    return `${stem}-${wall.format(at).replace(/[-:]/g, '').replace(' ', '-')}`;
  };
}

function moved(sale: SaleDrop, byMs: number): SaleInput {
  const input = inputOf(sale);
  const move = (time: string): string => iso(Date.parse(time) + byMs);
  return {
    ...input,
    startsAt: move(input.startsAt),
    endsAt: move(input.endsAt),
    visibleAt: input.visibleAt && move(input.visibleAt),
    queueOpensAt: input.queueOpensAt && move(input.queueOpensAt),
    earlyAccess: input.earlyAccess.map((early) => ({ ...early, startsAt: move(early.startsAt) })),
  };
}

/** `sales` are in the order of their starts. */
function copiesOf(sales: SaleDrop[], starts: number[], name: Namer): Map<string, SaleInput> {
  const originals = new Set(sales.map((sale) => name(sale.id, sale.startsAt)));
  const groupStarts = new Map(sales.toReversed().map((sale) => [sale.groupId, sale.startsAt]));
  const copies = new Map<string, SaleInput>();
  for (const start of starts) {
    const byMs = start - (sales[0] as SaleDrop).startsAt;
    for (const sale of sales) {
      const id = name(sale.id, sale.startsAt + byMs);
      // In the original's group, buying at ten would shut a buyer out at two.
      const groupId = sale.groupId && name(sale.groupId, (groupStarts.get(sale.groupId) as number) + byMs);
      if (!originals.has(id)) copies.set(id, { ...moved(sale, byMs), groupId });
    }
  }
  return copies;
}

/** Makes all of the copies or none. Safe to repeat. */
export async function repeatSales(
  engine: Engine,
  operator: string,
  { saleIds, starts, timeZone, dryRun }: RepeatInput,
): Promise<{ copies: Copy[] } | Refusal> {
  const ids = unique(saleIds).map((id) => withKind('sale', id));
  if (ids.length * starts.length > MAX_COPIES)
    return refuse('invalid', null, 'too_many_copies', { limit: MAX_COPIES });
  const sales = ((await readDrops(engine.db, ids)) as SaleDrop[]).filter(({ phase }) => phase !== 'deleted');
  if (sales.length < ids.length) return noSuch('sale');
  // Its end was brought forward to that moment, so it no longer tells how long a copy should last.
  if (sales.some(({ terms }) => terms.calledOff)) return refuse('conflict', null, 'called_off');

  sales.sort((a, b) => a.startsAt - b.startsAt);
  const copies = [...copiesOf(sales, starts.map(Date.parse), namerIn(timeZone))];
  if (copies.length === 0) return { copies: [] };
  const edits = copies.map(([id, input]) => ({
    id,
    apply: (stored?: SaleInput) => stored ?? checked(SaleInput, input),
  }));
  const outcomes = await saveSales(engine, operator, edits, () => !dryRun);
  return (
    outcomes.find((outcome) => outcome instanceof Refusal) ?? {
      copies: copies.map(([id, { title, stock, startsAt, endsAt }], index) => {
        const isNew = (outcomes[index] as SaleOutcome).action === 'create';
        return { id, title, stock, startsAt, endsAt, isNew };
      }),
    }
  );
}
