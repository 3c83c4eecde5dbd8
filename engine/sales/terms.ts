// Between a sale as operators write it and as the ledger stores it.
import type { SaleInput } from '../../core/api/sales.ts';
import {
  newPool,
  noCounts,
  payWindowOf,
  type SaleDrop,
  usualPayWindow,
  withKind,
  withoutKind,
} from '../../core/drop.ts';
import { iso, isoOrNull } from '../../core/time.ts';
import { newSeed } from '../draws/rank.ts';
import type { Book } from '../ledger/book.ts';
import type { ShopState } from '../ledger/shop.ts';
import { etagOf } from '../operators/edits.ts';

export const earlyAccessOf = ({ terms }: SaleDrop): SaleInput['earlyAccess'] =>
  terms.earlyAccess.map(({ audience, startsAt }) => ({ audience, startsAt: iso(startsAt) }));

/** As a PUT would have it. A window that nobody chose is left out. */
export function inputOf(sale: SaleDrop): SaleInput {
  const {
    seed: _seed,
    draw: _draw,
    calledOff: _off,
    repricings: _repricings,
    payWithinByDefault,
    ...terms
  } = sale.terms;
  return {
    ...terms,
    payWithinSeconds: payWithinByDefault ? undefined : terms.payWithinSeconds,
    stock: sale.stock,
    startsAt: iso(sale.startsAt),
    endsAt: iso(sale.endsAt),
    visibleAt: isoOrNull(terms.visibleAt),
    queueOpensAt: isoOrNull(terms.queueOpensAt),
    earlyAccess: earlyAccessOf(sale),
    groupId: sale.groupId && withoutKind(sale.groupId),
  };
}

export const saleTag = (sale: SaleDrop): string => etagOf(inputOf(sale));

/** As the history and a preview show it. */
export const shownTermsOf = (sale: SaleDrop, { hasCheckout }: ShopState): object => ({
  ...inputOf(sale),
  payWithinSeconds: payWindowOf(sale, hasCheckout),
  payWithinByDefault: sale.terms.payWithinByDefault,
});

/** The window that the operator has chosen, or undefined if they leave it to the default. */
function chosenWindow(
  { payWithinSeconds, payWithinByDefault }: SaleInput,
  shown: number | null,
): number | null | undefined {
  // Sending back what a GET gave is no choice, or a free sale's "no window" would outlast its price.
  if (payWithinByDefault && payWithinSeconds === shown) return undefined;
  return payWithinByDefault === false && payWithinSeconds === undefined ? shown : payWithinSeconds;
}

/** The sale as `input` would have it. What has been sold stays sold. */
export function revised(book: Book, id: string, stored: SaleDrop | undefined, input: SaleInput): SaleDrop {
  const { stock, startsAt, endsAt, groupId, ...terms } = input;
  const base = stored ?? {
    ...newPool(id, book.now),
    paused: false,
    payDueAt: null,
    workDueAt: null,
    counts: { ...noCounts.sale },
  };
  // Paths of a deleted sale may still be about when another takes its id.
  const last = (book.drops.get(id) as SaleDrop | undefined)?.terms;
  const isRepriced =
    last !== undefined && (last.priceMinor !== input.priceMinor || last.currency !== input.currency);
  const usual = usualPayWindow(input.priceMinor, book.shop.hasCheckout);
  const chosen = chosenWindow(input, stored ? payWindowOf(stored, book.shop.hasCheckout) : usual);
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
      option: terms.option ?? null,
      position: terms.position ?? null,
      audience: terms.audience ?? null,
      earlyAccess: terms.earlyAccess.map(({ audience, startsAt: at }) => ({
        audience,
        startsAt: Date.parse(at),
      })),
      waitlist: terms.waitlist ?? terms.mode === 'raffle',
      queueOpensAt: terms.queueOpensAt ? Date.parse(terms.queueOpensAt) : null,
      ordersPerSecond: terms.ordersPerSecond ?? null,
      listPriceMinor: terms.listPriceMinor ?? null,
      admitPerSecond: terms.admitPerSecond ?? null,
      visibleAt: terms.visibleAt ? Date.parse(terms.visibleAt) : null,
      payWithinSeconds: chosen === undefined ? usual : chosen,
      payWithinByDefault: chosen === undefined,
      calledOff: stored?.terms.calledOff ?? null,
      repricings: (last?.repricings ?? 0) + Number(isRepriced),
      seed: stored?.terms.seed ?? newSeed(),
      draw: stored?.terms.draw ?? null,
    },
  };
}
