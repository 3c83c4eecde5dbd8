import { type Fault, faultIn } from './fault.ts';

/** What a sale's warnings depend on. Its times are in milliseconds. */
export type Outline = {
  stock: number;
  startsAt: number;
  endsAt: number;
  terms: { priceMinor: number; listPriceMinor: number | null };
};

const isMarkedUp = (sale: Outline | undefined): boolean =>
  sale !== undefined && (sale.terms.listPriceMinor ?? Infinity) < sale.terms.priceMinor;

/** What is allowed, but so often a slip that an operator should see it before a sheet or a form does it. */
export function warningsFor(stored: Outline | undefined, sale: Outline, now: number): Fault[] {
  const isOn = stored !== undefined && stored.startsAt <= now && now < stored.endsAt;
  const warnings = [
    isOn &&
      sale.stock < stored.stock &&
      faultIn('stock', 'lowers_live_stock', { units: stored.stock - sale.stock }),
    isOn && sale.startsAt > now && faultIn('startsAt', 'shortens_live_sale'),
    isOn && sale.endsAt < stored.endsAt && faultIn('endsAt', 'shortens_live_sale'),
    ...(['startsAt', 'endsAt'] as const).map(
      (field) => sale[field] !== stored?.[field] && sale[field] < now && faultIn(field, 'in_the_past'),
    ),
    isMarkedUp(sale) && !isMarkedUp(stored) && faultIn('listPriceMinor', 'below_price'),
  ];
  return warnings.filter((warning) => warning !== false);
}
