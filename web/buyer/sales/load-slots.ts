import type { Page } from '../../../core/api/fields.ts';
import type { Sale } from '../../../core/api/sales.ts';
import type { Slots } from '../../../core/api/site.ts';
import { Refusal } from '../../../core/refusal.ts';
import { Api } from '../../shared/api.ts';

/** As many as are quicker to scroll through than to look for under tabs. */
const PLAIN_LIST_PRODUCTS = 12;
/** An answer that was asked for ahead and is not wanted by then would be stale. */
const KEEP_AHEAD_MS = 3000;

const api = new Api();
const ahead = new Map<string, Promise<unknown>>();

function taken<Answer>(key: string): Promise<Answer> | undefined {
  const answer = ahead.get(key);
  ahead.delete(key);
  return answer as Promise<Answer> | undefined;
}

export const loadSlots = (): Promise<Slots | Refusal> => taken('slots') ?? api.get('/api/slots');

export const loadSlot = (startsAt: string, pages = 1): Promise<Page<Sale> | Refusal> =>
  taken(startsAt) ?? api.list(`/api/sales?from=${startsAt}&to=${startsAt}`, pages);

/** Tabs are for a shop with many products that share their start times. Those that are over are in nobody's way. */
export function needsTabs({ items }: Slots, now: number): boolean {
  const left = items.filter(({ endsAt }) => Date.parse(endsAt) > now);
  const products = left.reduce((sum, slot) => sum + slot.products, 0);
  return left.length > 1 && products > PLAIN_LIST_PRODUCTS && products >= 2 * left.length;
}

/** Saves the front page two round trips, by asking while the clock is being set. */
export async function askAhead(): Promise<void> {
  const asked = loadSlots();
  ahead.set('slots', asked);
  const slots = await asked;
  if (!(slots instanceof Refusal) && slots.current && needsTabs(slots, Date.now()))
    ahead.set(slots.current, loadSlot(slots.current));
  setTimeout(() => ahead.clear(), KEEP_AHEAD_MS);
}
