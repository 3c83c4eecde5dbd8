import type { Slots } from '../../core/api/site.ts';
import { iso, isoOrNull } from '../../core/time.ts';
import { publicSlots } from '../../db/drop-lists.ts';
import type { Engine } from '../engine.ts';

/** The day's earlier slots stay in view. */
const KEEP_ENDED_MS = 24 * 3600 * 1000;
/** A month of six slots a day. */
const SLOTS_EACH_WAY = 200;

/** A slot is nothing but a start that sales share. */
export async function listSlots({ db }: Engine): Promise<Slots> {
  const now = Date.now();
  const slots = await publicSlots(db, now - KEEP_ENDED_MS, now, SLOTS_EACH_WAY);
  const unended = slots.filter(({ endsAt }) => endsAt > now);
  const current = unended.findLast(({ startsAt }) => startsAt <= now) ?? unended[0] ?? slots.at(-1);
  return {
    items: slots.map((slot) => ({ ...slot, startsAt: iso(slot.startsAt), endsAt: iso(slot.endsAt) })),
    current: isoOrNull(current?.startsAt ?? null),
  };
}
